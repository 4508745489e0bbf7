import type { Value } from '../../../modules/values/value.ts';
import { Deferred, type DeferredDict } from '../authored.ts';
import { missingMember } from '../undefined.ts';
import { after, type Pending } from './pending.ts';

/** One entry of a `DeferredDict`, not yet worked out. */
export class Entry extends Deferred {
  readonly typeName = 'entry';

  constructor(
    private readonly dict: DeferredDict,
    private readonly key: string,
  ) {
    super();
  }

  resolve(): Pending<Value> {
    return after(this.dict.get(this.key), (value) =>
      value === undefined ? missingMember(this.dict, this.key) : value,
    );
  }

  toString(): string {
    return `<entry ${this.key}>`;
  }
}
