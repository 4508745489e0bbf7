import { isDict, type Value } from '../../modules/values/value.ts';
import type { TaskOutcome } from './outcome.ts';

/** Drops from a loop's outcomes each fact that a later item sets again. A growing list would else be kept in every size. */
export class SupersededFacts {
  /** By delegate and name, the position of the outcome that set a fact last. */
  private readonly setters = new Map<string, number>();

  constructor(private readonly outcomes: TaskOutcome[]) {}

  /** Call it when an outcome has been added. */
  drop(): void {
    const newest = this.outcomes.at(-1);
    const facts = newest?.result.get('ansible_facts');
    for (const name of isDict(facts) ? facts.keys() : []) {
      const key = `${newest?.delegate ?? ''} ${String(name)}`;
      this.dropAt(this.setters.get(key) ?? -1, name);
      this.setters.set(key, this.outcomes.length - 1);
    }
  }

  private dropAt(position: number, name: Value): void {
    const outcome = this.outcomes[position];
    const facts = outcome?.result.get('ansible_facts');
    if (!outcome || !isDict(facts)) return;
    // The result has been reported, and whoever heard it may still hold it.
    const left = new Map(facts);
    left.delete(name);
    this.outcomes[position] = { ...outcome, result: new Map(outcome.result).set('ansible_facts', left) };
  }
}
