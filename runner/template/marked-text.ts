import { type Dict, isDict, Range, Tuple, tuple, type Value } from '../../modules/values/value.ts';
import { Deferred } from './authored.ts';
import { Link } from './link.ts';

/**
 * Text that keeps a mark while it is only passed on. A string takes none, so this stands for it in variables, lists
 * and dicts. Whatever reads the text gets the string.
 */
export abstract class MarkedText extends Deferred {
  abstract override resolve(): string;

  override isTruthy(): boolean {
    return this.resolve() !== '';
  }
}

/** What Jinja's `safe` and `escape` give: text that is not escaped again. */
export class SafeText extends MarkedText {
  readonly typeName = 'Markup';

  constructor(private readonly text: string) {
    super();
  }

  resolve(): string {
    return this.text;
  }

  toString(): string {
    return this.text;
  }
}

/** For each list or dict that `plainCopy` has made, the one with the marks. A template reads that in its place. */
export const originals = new Link();

/** The settled lists and dicts that hold a `!vault` value, each with its plain copy once that has been made. */
export const plainCopies = new Link();

/** A rendered value with strings for its marked texts, at every depth. */
export function unmarked(value: Value): Value {
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof MarkedText) return value.resolve();
  const known = plainCopies.get(value);
  const plain = known ?? plainCopy(value, unmarked);
  if (known === null) plainCopies.set(value, plain);
  return plain;
}

/** As `unmarked`, but nothing leads back to the marks. */
export function withoutMarks(value: Value): Value {
  return withMembers(bare(value), withoutMarks);
}

/** As `withMembers`, and a template reads the original in place of the copy. */
export function plainCopy(value: Value, convert: (member: Value) => Value): Value {
  const plain = withMembers(value, convert);
  if (plain !== value && typeof plain === 'object' && plain) originals.set(plain, value);
  return plain;
}

/** The reverse of `unmarked`, for a list or dict. */
export function marked<Given extends Value>(value: Given): Given {
  // An original is of its copy's type.
  return ((typeof value === 'object' && value && originals.get(value)) || value) as Given;
}

export function hasMarks(value: Value): boolean {
  return marked(value) !== value;
}

/** A marked text as a string. Anything else stays as it is. */
export function bare(value: Value): Value {
  return value instanceof MarkedText ? value.resolve() : value;
}

/** A list or dict with its members converted. It is copied only if one of them changes. */
export function withMembers(value: Value, convert: (member: Value, key: Value) => Value): Value {
  if (Array.isArray(value) && !(value instanceof Range)) {
    const members = Array.from(value, convert);
    if (members.every((member, index) => member === value[index])) return value;
    return value instanceof Tuple ? tuple(members) : members;
  }
  if (!isDict(value)) return value;
  let changed: Dict | undefined;
  for (const [key, member] of value) {
    const converted = convert(member, key);
    if (converted !== member) changed = (changed ?? new Map(value)).set(key, converted);
  }
  return changed ?? value;
}
