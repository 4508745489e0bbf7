import { isDict, type Value } from '../../modules/values/value.ts';
import { Growth } from './growth.ts';
import type { TaskOutcome } from './outcome.ts';

/** Keeps a loop's outcomes from holding a growing fact in every size. */
export class SupersededFacts {
  /** By delegate and name, the position of the outcome that set a fact last, and how the fact has grown. */
  private readonly setters = new Map<string, { position: number; growth: Growth | undefined }>();

  /** A fact that a later item sets again is dropped, unless the loop `isRegistered`. */
  constructor(
    private readonly outcomes: TaskOutcome[],
    private readonly isRegistered: boolean,
  ) {}

  /** Call it when an outcome has been added. */
  shrink(): void {
    const newest = this.outcomes.at(-1);
    const facts = newest?.result.get('ansible_facts');
    for (const [name, value] of isDict(facts) ? facts : []) {
      const key = `${newest?.delegate ?? ''} ${String(name)}`;
      const { position = -1, growth } = this.setters.get(key) ?? {};
      const earlier = growth?.growTo(value);
      if (earlier || !this.isRegistered) this.replaceAt(position, name, earlier);
      const next = earlier || !this.isRegistered ? growth : new Growth(value);
      this.setters.set(key, { position: this.outcomes.length - 1, growth: next });
    }
  }

  private replaceAt(position: number, name: Value, value: Value | undefined): void {
    const outcome = this.outcomes[position];
    const facts = outcome?.result.get('ansible_facts');
    if (!outcome || !isDict(facts)) return;
    // The result has been reported, and whoever heard it may still hold it.
    const left = new Map(facts);
    if (value === undefined) left.delete(name);
    else left.set(name, value);
    this.outcomes[position] = { ...outcome, result: new Map(outcome.result).set('ansible_facts', left) };
  }
}
