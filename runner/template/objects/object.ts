import { PythonObject, type Value } from '../../../modules/values/value.ts';
import type { Pending } from '../evaluate/pending.ts';
import type { Named, PluginContext } from '../plugins.ts';

/** An object that exists only while a template runs, such as a macro or `loop`. It cannot be a template's result. */
export abstract class RuntimeObject extends PythonObject {
  toString(): string {
    return `<${this.typeName}>`;
  }

  /** The only attributes that a template can reach. */
  attribute(_name: string): Value | undefined {
    return undefined;
  }
}

export type Call = (args: Value[], named: Named, context: PluginContext) => Pending<Value>;

/** A function or a bound method. An undefined argument makes its result undefined, unless it `takesUndefined`. */
export class Callable extends RuntimeObject {
  readonly typeName: string = 'function';

  constructor(
    /** The members of its arguments come unrendered. */
    readonly call: Call,
    readonly takesUndefined = false,
    /** Its arguments may be `MarkedText`. */
    readonly keepsMarks = false,
  ) {
    super();
  }
}

/** An object that is nothing but its attributes, such as an imported template. */
export class Holder extends RuntimeObject {
  constructor(
    readonly typeName: string,
    private readonly read: (name: string) => Value | undefined,
    private readonly text?: () => string,
  ) {
    super();
  }

  override attribute(name: string): Value | undefined {
    return this.read(name);
  }

  override toString(): string {
    return this.text?.() ?? super.toString();
  }
}

/** What `namespace()` gives: the one object whose attributes `set` can assign. */
export class Namespace extends RuntimeObject {
  readonly typeName = 'Namespace';

  constructor(readonly attributes: Map<Value, Value>) {
    super();
  }

  override attribute(name: string): Value | undefined {
    return this.attributes.get(name);
  }
}
