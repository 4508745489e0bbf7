import { InputError } from '../../../modules/values/errors.ts';
import { isDict, Range, Tuple, tuple, type Value } from '../../../modules/values/value.ts';
import { Deferred, DeferredDict, TemplateText } from '../authored.ts';
import { bare, MarkedText, marked, SafeText, unmarked, withoutMarks } from '../marked-text.ts';
import { DICT_METHODS } from '../methods/dict.ts';
import { safeMember } from '../methods/safe.ts';
import { getAttribute, getItem } from '../operators/members.ts';
import { iterate } from '../operators/sequence.ts';
import { BLANK, defined, OMIT, toUndefined } from '../undefined.ts';
import { withKeysOf } from '../vault-keys.ts';
import { VaultText } from '../vault-text.ts';
import { Entry } from './entry.ts';
import { after, attempt, each, mapEach, type Pending } from './pending.ts';
import { type Changes, type Container, isContainer, isUnstorable, Walk } from './settled.ts';

/**
 * One template's view of values whose members may still be templates. A member is rendered when it is first read.
 * Variables are shared and never changed: the first change to a list or dict makes a copy, which stands in for it
 * until the template ends.
 */
export class LazyValues implements Changes {
  owned: Set<Container> | undefined;
  copies: Map<Value, Container> | undefined;
  changedShared = false;
  /** As in Python and Ansible 2.18, what is passed on is the very same list or dict. */
  sharesAll = false;
  /** The value that was resolved last, if it was a marked text. */
  private lastMarked: MarkedText | undefined;
  private literals: Set<Container> | undefined;
  /** The `DeferredDict` behind each opened one. It may answer to keys that it does not list, as `hostvars` does. */
  private origins: Map<Value, DeferredDict> | undefined;
  private rendered: Map<Value, Value> | undefined;

  constructor(private readonly render: (text: TemplateText) => Pending<Value>) {}

  /** The value itself rendered, but not its members. What is undefined in it gives `Undefined`. */
  resolve(value: Value): Pending<Value> {
    this.lastMarked = undefined;
    if (typeof value !== 'object') return value;
    if (!(value instanceof TemplateText || value instanceof Deferred)) return this.current(value);
    if (!(value instanceof MarkedText)) return after(this.hold(value), (held) => this.resolve(held));
    this.lastMarked = value;
    return value.resolve();
  }

  /** As `resolve`, but a marked text stays one, and so a `!vault` value stays locked. */
  hold(value: Value): Pending<Value> {
    if (!(value instanceof TemplateText || value instanceof Deferred) || value instanceof MarkedText)
      return this.current(value);
    const known = this.rendered?.get(value);
    if (known !== undefined) return this.hold(known);
    const result = attempt(() => (value instanceof Deferred ? value.resolve() : this.render(value)), toUndefined);
    return after(result, (ready) => {
      this.rendered ??= new Map();
      this.rendered.set(value, ready);
      return this.hold(ready);
    });
  }

  /** The marked text that has just been resolved to this value, or else the value. */
  held(value: Pending<Value>): Pending<Value> {
    if (typeof value === 'string') return this.lastMarked?.resolve() === value ? this.lastMarked : value;
    return value instanceof Promise ? value.then((ready) => this.held(ready)) : value;
  }

  /** A resolved value with the template's changes so far, and a real dict in place of a `DeferredDict`. */
  open(value: Value): Value {
    if (!(value instanceof DeferredDict)) return this.current(bare(value));
    const known = this.copies?.get(value);
    if (known) return known;
    const entries: Container = new Map(Array.from(value.keys(), (key) => [key, new Entry(value, key)]));
    this.origins ??= new Map();
    this.origins.set(entries, value);
    return this.standIn(value, entries);
  }

  /** `owner[key]`, resolved. */
  item(owner: Value, key: Value): Pending<Value> {
    if (owner instanceof SafeText) return this.resolve(safeMember(owner, key));
    const opened = this.current(owner);
    const current = this.origins && isDict(opened) && !opened.has(key) ? (this.origins.get(opened) ?? opened) : opened;
    const isEntry = current instanceof DeferredDict && typeof key === 'string';
    return this.resolve(isEntry ? new Entry(current, key) : getItem(this.open(current), key));
  }

  /** `owner.name`, resolved. */
  attribute(owner: Value, name: string): Pending<Value> {
    const isEntry = (owner instanceof DeferredDict || this.origins?.has(owner)) && !Object.hasOwn(DICT_METHODS, name);
    if (isEntry || owner instanceof SafeText) return this.item(owner, name);
    return this.resolve(getAttribute(this.open(owner), name));
  }

  /** What a `for` would visit, each held. */
  items(value: Value): Pending<Value[]> {
    return mapEach(iterate(this.open(value)), (item) => this.hold(item));
  }

  /** The value rendered at every depth. Anything undefined in it throws, unless `keepUndefined`. */
  force(value: Value, keepUndefined = false): Pending<Value> {
    if (isScalar(value)) return value;
    const walk = new Walk(this);
    return after(this.forceAt(value, keepUndefined, walk, 0), (ready) => (walk.marks > 0 ? unmarked(ready) : ready));
  }

  /** As `force`, but marked texts stay. */
  forceHeld(value: Value, keepUndefined = false): Pending<Value> {
    return this.forceAt(value, keepUndefined, new Walk(this), 0);
  }

  /** The value as a variable can hold it: rendered at every depth, with lists for tuples and without `omit`. */
  finalize(value: Value): Pending<Value> {
    if (isScalar(value)) return value;
    const walk = new Walk(this);
    return after(this.finalizeAt(value, walk, 0), (ready) => {
      if (ready instanceof MarkedText) return this.resolve(ready);
      if (walk.marks === 0) return ready;
      return this.sharesAll ? withoutMarks(ready) : unmarked(ready);
    });
  }

  /** Marks a container that the template itself has just made, and so may change in place. */
  own<Made extends Container>(container: Made): Made {
    this.owned ??= new Set();
    this.owned.add(container);
    return container;
  }

  /** The version of a container that may be changed. */
  writable<Given extends Container>(container: Given): Given {
    let current = this.copies?.get(container) ?? container;
    if (!this.owned?.has(current)) {
      this.changedShared = true;
      current = this.standIn(container, shallowCopy(container));
    }
    // A stand-in is of its original's type.
    return current as Given;
  }

  /** Marks a list or dict that the template's own brackets have just made. */
  literal<Made extends Container>(container: Made): Made {
    this.literals ??= new Set();
    this.literals.add(container);
    return this.own(container);
  }

  /** What a call or filter receives. Ansible gives it a copy of a literal, so later changes to either stay apart. */
  passed(value: Value): Value {
    return this.sharesAll ? value : this.duplicate(value, (container) => this.literals?.has(container) ?? false);
  }

  /** The method `copy`, which in Ansible 2.20 copies at every depth. */
  copy(container: Container): Value {
    return this.sharesAll ? this.own(shallowCopy(container)) : this.deepCopy(container);
  }

  deepCopy(value: Value): Value {
    return this.duplicate(value, () => true);
  }

  /** A copy, at every depth, of the lists and dicts that `isCopied` picks. */
  private duplicate(given: Value, isCopied: (container: Container) => boolean, made = new Map<Value, Value>()): Value {
    const value = this.current(given);
    if (!isContainer(value) || value instanceof Tuple || value instanceof Range || !isCopied(value)) return value;
    const known = made.get(value);
    if (known) return known;
    const copy = this.own(shallowCopy(value));
    made.set(value, copy);
    for (const [key, member] of value.entries()) setMember(copy, key, this.duplicate(member, isCopied, made));
    return copy;
  }

  private current(value: Value): Value {
    const original = marked(value);
    return this.copies?.get(original) ?? original;
  }

  private standIn(original: Value, copy: Container): Container {
    this.copies ??= new Map();
    this.copies.set(original, copy);
    return this.own(copy);
  }

  private forceAt(given: Value, keepUndefined: boolean, walk: Walk, depth: number): Pending<Value> {
    return after(this.hold(given), (held) => {
      const value = held instanceof MarkedText ? held : this.open(held);
      if (walk.isSettled(value, depth) || value instanceof Range) return value;
      if (!isContainer(value)) return keepUndefined ? value : defined(value);
      if (Array.isArray(value) && value.every(isScalar)) return value;
      let target = value;
      const forced = each<[Value, Value]>([...value.entries()], ([key, member]) =>
        after(this.forceAt(member, keepUndefined, walk, depth + 1), (ready) => {
          if (ready === member) return;
          if (!this.owned?.has(target)) target = this.standIn(value, shallowCopy(value));
          setMember(target, key, ready);
        }),
      );
      return after(forced, () => target);
    });
  }

  private finalizeAt(given: Value, walk: Walk, depth: number): Pending<Value> {
    return after(this.hold(given), (held): Pending<Value> => {
      // Only a vault's mark outlasts its template, and with 2.18's typing none does.
      const value = held instanceof VaultText && !this.sharesAll ? held : this.open(held);
      if (walk.isSettled(value, depth)) return value;
      if (!isContainer(value) || value instanceof Range) return storable(value);
      const members = mapEach([...value.values()], (member) => this.finalizeAt(member, walk, depth + 1));
      return after(members, (ready) => {
        if (!isDict(value)) return ready.filter((member) => member !== OMIT);
        const entries = Array.from(value.keys(), (key, index): [Value, Value] => [key, ready[index] ?? null]);
        return withKeysOf(value, new Map(entries.filter(([, member]) => member !== OMIT)));
      });
    });
  }
}

export function shallowCopy(container: Container): Container {
  if (isDict(container)) return withKeysOf(container, new Map(container));
  if (container instanceof Range) return container;
  return container instanceof Tuple ? tuple(container) : container.slice();
}

function isScalar(value: Value): boolean {
  return typeof value !== 'object' || value === null;
}

function setMember(container: Container, key: Value, member: Value): void {
  if (isDict(container)) container.set(key, member);
  else container[Number(key)] = member;
}

function storable(value: Value): Value {
  if (value instanceof Range) throw new InputError("Type 'range' is unsupported for variable storage. Add `| list`.");
  if (!isUnstorable(value)) return defined(value);
  const hint = value === BLANK ? ' Give the inline `if` an `else`.' : '';
  throw new InputError(`Type '${value.typeName}' is unsupported for variable storage.${hint}`);
}
