import type { Value } from '../../modules/values/value.ts';
import { DeferredDict } from '../template/authored.ts';

/** `hostvars`, one host of it, or `vars`: a dict whose entries are rendered only when they are read. */
export class VariableView extends DeferredDict {
  constructor(
    private readonly label: string,
    readonly keys: () => Iterable<string>,
    readonly get: (key: string) => Value | undefined | Promise<Value | undefined>,
  ) {
    super();
  }

  toString(): string {
    return this.label;
  }
}
