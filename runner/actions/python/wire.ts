import { Bytes } from '../../../modules/values/bytes.ts';
import { CalendarDate, DateTime } from '../../../modules/values/datetime.ts';
import { InputError, messageOf } from '../../../modules/values/errors.ts';
import { TimeDelta } from '../../../modules/values/timedelta.ts';
import {
  type Dict,
  Float,
  isDict,
  MAX_NESTING,
  narrowInt,
  Tuple,
  tuple,
  type Value,
} from '../../../modules/values/value.ts';
import { Deferred, DeferredDict, TemplateText } from '../../template/authored.ts';
import type { LazyValues } from '../../template/evaluate/lazy.ts';
import { isContainer } from '../../template/evaluate/settled.ts';
import { MarkedText } from '../../template/marked-text.ts';
import type { Trust } from '../../template/trust.ts';
import { Undefined, UndefinedError } from '../../template/undefined.ts';
import { VaultText } from '../../template/vault-text.ts';
import { heldName, numberOf } from './held.ts';

/** A value as JSON. What JSON has no exact form for is a list that starts with a tag. values.py is the other side. */
export type Wire = null | boolean | number | string | Wire[];

/** Gives a member as it is to be sent: rendered or not. */
export type Reader = (value: Value) => Value | Promise<Value>;

/** Leaves templates for Ansible to render, as it does with a plugin's `variables`. */
export const unrendered: Reader = (value) =>
  value instanceof Deferred && !(value instanceof VaultText) ? value.resolve() : value;

/** Converts the values of one call. Those that stay here, such as `hostvars`, cross as numbers. */
export class Codec {
  private readonly kept: Value[] = [];
  private readonly held: { readonly name: string; readonly value: Value; readonly values: LazyValues }[] = [];

  constructor(private readonly trust: Trust) {}

  /** With `trusting`, the playbook's own words may be evaluated as expressions. */
  async encode(given: Value, read: Reader = unrendered, trusting = false, depth = 0): Promise<Wire> {
    if (typeof given !== 'object' || given === null) return this.encodeScalar(given, trusting);
    if (depth > MAX_NESTING) throw new InputError(`a value nests deeper than ${MAX_NESTING} levels`);
    let value: Value;
    try {
      value = await read(given);
      if (value instanceof MarkedText)
        return value instanceof VaultText ? ['vault', value.resolve(), value.sealed] : value.resolve();
    } catch (error) {
      return unusable(error);
    }
    if (!Array.isArray(value) && !isDict(value))
      return typeof value === 'object' && value !== null ? this.encodeObject(value) : this.encode(value);
    const wire: Wire[] = [isDict(value) ? 'dict' : value instanceof Tuple ? 'tuple' : 'list'];
    for (const member of isDict(value) ? [...value].flat() : value) {
      const isScalar = typeof member !== 'object' || member === null;
      wire.push(isScalar ? this.encodeScalar(member, trusting) : await this.encode(member, read, trusting, depth + 1));
    }
    return wire;
  }

  /** A plugin's argument, with its members rendered. A large one crosses only if the worker asks for it. */
  async encodeArgument(given: Value, values: LazyValues): Promise<Wire> {
    const value = isContainer(given) ? await values.resolve(given) : given;
    const name = heldName(value, values);
    // Two arguments must not become one object.
    if (!name || this.held.some((other) => other.name === name))
      return this.encode(value, (member) => values.hold(member));
    return ['held', name, numberOf(values), this.held.push({ name, value, values }) - 1];
  }

  /** The value behind a name, and whether the name will mean the same in later calls. */
  async encodeHeld(number: number): Promise<Wire> {
    const held = this.held[number];
    if (!held) throw new Error('Python asked for a value that it was not offered');
    const { value, values } = held;
    const keptBefore = this.kept.length;
    let mayChange = false;
    const wire = await this.encode(value, async (member) => {
      const resolved = await values.hold(member);
      mayChange ||= isContainer(resolved) && values.owned?.has(resolved) === true;
      return resolved;
    });
    return [wire, !mayChange && this.kept.length === keptBefore];
  }

  /** Text comes back as plain text, so nothing that Python gives is ever a template. */
  decode(wire: Wire): Value {
    if (!Array.isArray(wire)) return wire;
    const [tag, ...rest] = wire;
    const parts = rest.map((part) => this.decode(part));
    if (tag === 'kept') return this.kept[Number(parts[0])] ?? null;
    const build = DECODERS[String(tag)];
    if (!build) throw new Error(`Python sent a value of the unknown kind ${tag}`);
    return build(parts);
  }

  /** The number by which Python can name a value that stays here. */
  keep(value: Value): number {
    return this.kept.push(value) - 1;
  }

  private encodeScalar(value: Exclude<Value, object>, trusting: boolean): Wire {
    if (typeof value === 'bigint') return ['int', String(value)];
    return trusting && typeof value === 'string' && this.trust.has(value) ? ['template', value] : value;
  }

  private encodeObject(value: Value & object): Wire {
    if (value instanceof Float) return ['float', Object.is(value.value, -0) ? '-0' : String(value.value)];
    if (value instanceof TemplateText) return ['template', value.text];
    if (value instanceof Undefined) return ['undefined', value.message];
    if (value instanceof Bytes) return ['bytes', value.buffer.toString('base64')];
    if (value instanceof CalendarDate) return ['date', String(value)];
    if (value instanceof DateTime) return ['datetime', value.isoformat()];
    if (value instanceof TimeDelta) return ['timedelta', value.days, value.seconds, value.microseconds];
    const number = this.keep(value);
    return value instanceof DeferredDict ? ['view', number] : ['kept', number, String(value)];
  }
}

/** Stands for a value that could not be worked out. It fails the plugin only if that uses it. */
export function unusable(error: unknown): Wire {
  return [error instanceof UndefinedError ? 'undefined' : 'broken', messageOf(error)];
}

const DECODERS: Readonly<Record<string, (parts: Value[]) => Value>> = {
  list: (parts) => parts,
  tuple,
  vault: ([text, sealed]) => new VaultText(String(sealed), () => String(text)),
  dict: (parts) => {
    const dict: Dict = new Map();
    for (let index = 0; index < parts.length; index += 2) dict.set(parts[index] ?? null, parts[index + 1] ?? null);
    return dict;
  },
  int: ([digits]) => narrowInt(BigInt(String(digits))),
  float: ([text]) => new Float(Number(text)),
  bytes: ([text]) => new Bytes(Buffer.from(String(text), 'base64')),
  undefined: ([message]) => new Undefined(String(message)),
  timedelta: ([microseconds]) => new TimeDelta(BigInt(String(microseconds))),
  date: (parts) => {
    const [year = 0, month = 0, day = 0] = parts.map(Number);
    return new CalendarDate({ year, month, day });
  },
  datetime: (parts) => {
    const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0, microsecond = 0, offset] = parts.map(Number);
    return new DateTime({ year, month, day, hour, minute, second, microsecond, offset });
  },
};
