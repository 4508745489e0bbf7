import { equals } from '../../../modules/values/equality.ts';
import { InputError } from '../../../modules/values/place.ts';
import type { Value } from '../../../modules/values/value.ts';
import { after, type Pending } from '../evaluate/pending.ts';
import { bind, REQUIRED } from '../signature.ts';
import { Undefined } from '../undefined.ts';
import { Callable } from './object.ts';

/** The `loop` variable of a `for`. */
export class Loop extends Callable {
  override readonly typeName = 'LoopContext';
  index = 0;
  private lastSeen: Value | undefined;

  constructor(
    private readonly items: readonly Value[],
    private readonly depth: number,
    recurse: (items: Value) => Pending<Value>,
  ) {
    super((args, named) => recurse(bind({ iterable: REQUIRED }, args, named).iterable));
  }

  override attribute(name: string): Value | undefined {
    const { index, items, depth } = this;
    switch (name) {
      case 'index':
        return index + 1;
      case 'index0':
        return index;
      case 'revindex':
        return items.length - index;
      case 'revindex0':
        return items.length - index - 1;
      case 'first':
        return index === 0;
      case 'last':
        return index === items.length - 1;
      case 'length':
        return items.length;
      case 'depth':
        return depth + 1;
      case 'depth0':
        return depth;
      case 'previtem':
        return index > 0 ? items[index - 1] : new Undefined('there is no previous item');
      case 'nextitem':
        return index + 1 < items.length ? items[index + 1] : new Undefined('there is no next item');
      case 'cycle':
        return new Callable((args) => cycled(args, this.index));
      case 'changed':
        return new Callable((args, _, { values }) => after(values.force(args), (seen) => this.changed(seen)));
      default:
        return undefined;
    }
  }

  override toString(): string {
    return `<LoopContext ${this.index + 1}/${this.items.length}>`;
  }

  private changed(seen: Value): boolean {
    const same = this.lastSeen !== undefined && equals(this.lastSeen, seen);
    this.lastSeen = seen;
    return !same;
  }
}

export function cycled(items: readonly Value[], index: number): Value {
  if (items.length === 0) throw new InputError('no items for cycling given');
  return items[index % items.length] ?? null;
}
