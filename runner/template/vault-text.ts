import { InputError } from '../../modules/values/errors.ts';
import type { Place } from '../../modules/values/place.ts';
import { LockedError } from '../vault/keyring.ts';
import { MarkedText } from './marked-text.ts';

export class LockedValue extends LockedError {
  constructor(
    message: string,
    readonly value: VaultText,
  ) {
    super(message, value.place);
  }
}

/** A `!vault` value. It stays locked until a template uses it. */
export class VaultText extends MarkedText {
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
