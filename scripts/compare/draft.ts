import type { Dice } from './dice.ts';
import type { Data, Fields } from './project.ts';

export const HOSTS = ['a', 'b', 'c'];

/** A project as it is being generated, and the pieces that all its parts use. */
export class Draft {
  readonly files: Fields = {};
  /** Finished roles, which may be used again. */
  readonly roles: string[] = [];
  /** How many more tasks it may have. Ansible forks for each task on each host. */
  budget: number;
  private count = 0;

  constructor(readonly dice: Dice) {
    this.budget = dice.between(5, 14);
  }

  name(prefix: string): string {
    return `${prefix}${++this.count}`;
  }

  /** A task that shows who ran it, the variables `x` and `y`, and further expressions. */
  mark(...shown: string[]): Fields {
    const values = ['x', 'y', ...shown].map((expression) => `{{ ${expression} | default('-') }}`);
    return { debug: { msg: `<<{{ inventory_hostname }} ${this.name('m')} ${values.join(' ')}>>` } };
  }

  readonly condition = (): string => `inventory_hostname ${this.dice.pick(['==', '==', '!='])} '${this.host()}'`;
  readonly host = (): string => this.dice.pick(HOSTS);
  readonly vars = (): Fields => ({ [this.dice.pick(['x', 'y'])]: this.name('v') });
  readonly tag = (): Data => this.dice.pick(['t1', 't1', 't2', 't2', 'always', 'never']);

  /** Keywords that tasks inherit. */
  inherited(): Fields {
    return this.dice.some({
      when: [15, this.condition],
      tags: [10, this.tag],
      vars: [15, this.vars],
      run_once: [6, () => true],
      ignore_errors: [4, () => true],
      any_errors_fatal: [5, () => this.dice.chance(85)],
    });
  }
}
