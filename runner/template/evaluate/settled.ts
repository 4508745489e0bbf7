import { InputError } from '../../../modules/values/errors.ts';
import { TimeDelta } from '../../../modules/values/timedelta.ts';
import {
  type Dict,
  isDict,
  MAX_NESTING,
  PythonObject,
  Range,
  Tuple,
  type Value,
} from '../../../modules/values/value.ts';
import { Deferred, DeferredDict, TemplateText } from '../authored.ts';
import { MAX_VALUES } from '../limits.ts';
import { MarkedText, originals, plainCopies, unmarked } from '../marked-text.ts';
import { RuntimeObject } from '../objects/object.ts';
import { BLANK, OMIT, Undefined } from '../undefined.ts';
import { VaultText } from '../vault-text.ts';

export type Container = Value[] | Dict;

export function isContainer(value: Value): value is Container {
  return Array.isArray(value) || isDict(value);
}

/** What a template has changed or may yet change. */
export interface Changes {
  readonly owned: ReadonlySet<Container> | undefined;
  readonly copies: ReadonlyMap<Value, Container> | undefined;
  /** A container that may be remembered as settled has a changed copy. */
  readonly changedShared: boolean;
}

// Each settled container worth remembering, with the number of values in it at all depths.
const sizes = new WeakMap<Container, number>();
const WORTH_REMEMBERING = 8;

/** Guards one walk over a value that may hold itself, or hold the same parts over and over. */
export class Walk {
  /** How often it has come upon a marked text, or a settled list or dict with one. */
  marks = 0;
  private visited = 0;

  constructor(private readonly changes: Changes) {}

  /** Whether a value holds only plain data and `!vault` values, so that it can be stored as it is. */
  isSettled(value: Value, depth: number): boolean {
    const size = this.settledSize(value, depth);
    this.visited += Math.max(size, 1);
    checkSize(this.visited);
    return size > 0;
  }

  /** Zero if the value is not settled. */
  private settledSize(value: Value, depth: number): number {
    if (typeof value !== 'object' || value === null) return 1;
    if (!isContainer(value)) {
      if (value instanceof MarkedText) this.marks++;
      return value instanceof PythonObject && !(value instanceof VaultText) && isTransient(value) ? 0 : 1;
    }
    if (depth > MAX_NESTING) throw new InputError(`a value holds itself, or nests deeper than ${MAX_NESTING} levels`);
    const { owned, copies, changedShared } = this.changes;
    if (value instanceof Tuple || value instanceof Range || owned?.has(value) || copies?.has(value)) return 0;
    const known = changedShared ? undefined : sizes.get(value);
    if (known !== undefined) {
      if (plainCopies.has(value)) this.marks++;
      return known;
    }
    if (originals.has(value)) return 0;
    const { marks } = this;
    let size = 1;
    for (const member of value.values()) {
      const part = this.settledSize(member, depth + 1);
      if (part === 0) return 0;
      size += part;
      checkSize(size);
    }
    if (size >= WORTH_REMEMBERING || this.marks > marks) sizes.set(value, size);
    if (this.marks > marks && !plainCopies.has(value)) plainCopies.set(value, null);
    return size;
  }
}

/** Spares a list that grows by `acc + [item]` from being walked anew at each round. */
export function noteJoined(joined: Value[], left: Value[], right: Value[], changes: Changes): void {
  const known = sizes.get(left);
  if (known === undefined || changes.changedShared) return;
  const walk = new Walk(changes);
  if (!right.every((item) => walk.isSettled(item, 1))) return;
  sizes.set(joined, known + right.length);
  const plain = plainCopies.get(left);
  if (walk.marks > 0 || plain !== undefined) plainCopies.set(joined, null);
  if (!Array.isArray(plain)) return;
  const plainJoined = plain.concat(right.map(unmarked));
  plainCopies.set(joined, plainJoined);
  originals.set(plainJoined, joined);
}

/** Whether Ansible refuses the value as a template's result. */
export function isUnstorable(value: Value): value is PythonObject {
  return value instanceof RuntimeObject || value instanceof TimeDelta || value === BLANK;
}

function isTransient(value: PythonObject): boolean {
  return (
    value instanceof TemplateText ||
    value instanceof Undefined ||
    value instanceof Deferred ||
    value instanceof DeferredDict ||
    value === OMIT ||
    isUnstorable(value)
  );
}

function checkSize(size: number): void {
  if (size > MAX_VALUES) throw new InputError(`a value holds more than the limit of ${MAX_VALUES} values`);
}
