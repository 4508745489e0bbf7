import { createHash } from 'node:crypto';
import type { Data, Fields } from './project.ts';

/** Random choices that a seed fixes. */
export class Dice {
  private rolls = 0;

  constructor(private readonly seed: number) {}

  /** A whole number from `least` to `most`. */
  between(least: number, most: number): number {
    const roll = createHash('sha256')
      .update(`${this.seed} ${this.rolls++}`)
      .digest()
      .readUInt32BE();
    return least + (roll % (most - least + 1));
  }

  chance(percent: number): boolean {
    return this.between(1, 100) <= percent;
  }

  pick<Item>(items: readonly Item[]): Item {
    const item = items[this.between(0, items.length - 1)];
    if (item === undefined) throw new Error('there is nothing to pick from');
    return item;
  }

  weighted<Item>(choices: readonly (readonly [weight: number, item: Item])[]): Item {
    return this.pick(choices.flatMap(([weight, item]) => Array.from({ length: weight }, () => item)));
  }

  /** Each field, with its own chance in per cent. */
  some(fields: Record<string, readonly [percent: number, make: () => Data]>): Fields {
    const chosen = Object.entries(fields).filter(([, [percent]]) => this.chance(percent));
    return Object.fromEntries(chosen.map(([key, [, make]]) => [key, make()]));
  }
}
