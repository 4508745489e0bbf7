import { equals } from '../../../modules/values/equality.ts';
import { InputError } from '../../../modules/values/errors.ts';
import type { Value } from '../../../modules/values/value.ts';
import { Deferred } from '../authored.ts';
import { after, type Pending, repeat } from '../evaluate/pending.ts';
import { bind, REQUIRED } from '../signature.ts';
import { Undefined } from '../undefined.ts';
import { Callable } from './object.ts';

/** The `loop` variable of a `for`. It takes each item only when it is needed, since the body may change what comes. */
export class Loop extends Callable {
  override readonly typeName = 'LoopContext';
  index = -1;
  readonly taken: Value[] = [];
  private isExhausted = false;
  private lastSeen: Value | undefined;

  constructor(
    /** Adds the next item to `taken`, unless the loop's `if` drops it. False when there is none. */
    private readonly take: (taken: Value[]) => Pending<boolean>,
    readonly depth: number,
    recurse: (items: Value) => Pending<Value>,
  ) {
    super((args, named) => recurse(bind({ iterable: REQUIRED }, args, named).iterable));
  }

  /** The item at a position, or nothing if the loop ends before it. */
  itemAt(position: number): Pending<Value | undefined> {
    if (position < this.taken.length) return this.taken[position];
    const takeOne = (): Pending<boolean> =>
      !this.isExhausted &&
      after(this.take(this.taken), (found) => {
        this.isExhausted = !found;
        return this.taken.length <= position;
      });
    return after(repeat(takeOne), () => this.taken[position]);
  }

  override attribute(name: string): Value | undefined {
    return Object.hasOwn(ATTRIBUTES, name) ? ATTRIBUTES[name]?.(this) : undefined;
  }

  changed(seen: Value): boolean {
    const same = this.lastSeen !== undefined && equals(this.lastSeen, seen);
    this.lastSeen = seen;
    return !same;
  }
}

export function cycled(items: readonly Value[], index: number): Value {
  if (items.length === 0) throw new InputError('no items for cycling given');
  return items[index % items.length] ?? null;
}

const ATTRIBUTES: Readonly<Record<string, (loop: Loop) => Value | undefined>> = {
  index: ({ index }) => index + 1,
  index0: ({ index }) => index,
  first: ({ index }) => index === 0,
  depth: ({ depth }) => depth + 1,
  depth0: ({ depth }) => depth,
  previtem: ({ index, taken }) => (index > 0 ? taken[index - 1] : new Undefined('there is no previous item')),
  nextitem: (loop) => ahead(loop, 1, (item) => (item === undefined ? new Undefined('there is no next item') : item)),
  last: (loop) => ahead(loop, 1, (item) => item === undefined),
  length: (loop) => ahead(loop, Infinity, () => loop.taken.length),
  revindex: (loop) => ahead(loop, Infinity, () => loop.taken.length - loop.index),
  revindex0: (loop) => ahead(loop, Infinity, () => loop.taken.length - loop.index - 1),
  cycle: (loop) => new Callable((args) => cycled(args, loop.index)),
  changed: (loop) => new Callable((args, _, { values }) => after(values.force(args), (seen) => loop.changed(seen))),
};

/** An attribute that depends on later items. Taking them may have to wait. */
function ahead(loop: Loop, distance: number, read: (item: Value | undefined) => Value): Value {
  const value = after(loop.itemAt(loop.index + distance), read);
  return value instanceof Promise ? new Awaited(value) : value;
}

class Awaited extends Deferred {
  readonly typeName = 'pending';

  constructor(private readonly value: Promise<Value>) {
    super();
  }

  resolve(): Promise<Value> {
    return this.value;
  }

  toString(): string {
    return '<pending>';
  }
}
