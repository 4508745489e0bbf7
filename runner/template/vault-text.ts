import { InputError } from '../../modules/values/errors.ts';
import type { Place } from '../../modules/values/place.ts';
import type { Value } from '../../modules/values/value.ts';
import { LockedError } from '../vault/keyring.ts';
import { Deferred } from './authored.ts';

export class LockedValue extends LockedError {
  constructor(
    message: string,
    readonly value: VaultText,
  ) {
    super(message, value.place);
  }
}

/** A `!vault` value. It stays locked until a template uses it. */
export class VaultText extends Deferred {
  readonly typeName = 'str';
  private plain: string | undefined;

  constructor(
    readonly sealed: string,
    private readonly open: (sealed: string) => string,
    readonly place?: Place,
  ) {
    super();
  }

  resolve(): string {
    try {
      this.plain ??= this.open(this.sealed);
      return this.plain;
    } catch (error) {
      if (error instanceof LockedError) throw new LockedValue(error.message, this);
      if (error instanceof InputError && this.place) error.place ??= this.place;
      throw error;
    }
  }

  toString(): string {
    return this.sealed;
  }
}

/** The members of rendered lists and dicts that were `!vault` values, by index or key. Text itself takes no mark. */
export const seals = new WeakMap<object, Map<Value, VaultText>>();

/** Records that a member came from `vault`, or from none. */
export function noteSeal(container: object, key: Value, vault: VaultText | undefined): void {
  if (vault) seals.set(container, (seals.get(container) ?? new Map()).set(key, vault));
  else seals.get(container)?.delete(key);
}

/** Gives a copy the record of its original. */
export function copySeals<Copy extends object>(original: object, copy: Copy): Copy {
  const known = seals.get(original);
  if (known) seals.set(copy, new Map(known));
  return copy;
}
