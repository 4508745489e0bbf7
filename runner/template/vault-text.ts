import { InputError } from '../../modules/values/errors.ts';
import type { Place } from '../../modules/values/place.ts';
import type { Keyring } from '../vault/keyring.ts';
import { Deferred } from './authored.ts';

const opened = new Map<string, string>();

/** Whether a `!vault` value that has been used holds this very text. */
export function cameFromVault(text: string): boolean {
  return opened.has(text);
}

/** The encrypted form of the `!vault` value, among those used, that holds this very text. */
export function sealedFormOf(text: string): string | undefined {
  return opened.get(text);
}

/** A `!vault` value. It stays locked until a template uses it. */
export class VaultText extends Deferred {
  readonly typeName = 'str';
  private plain: string | undefined;

  constructor(
    readonly sealed: string,
    private readonly keyring: Keyring,
    private readonly place: Place,
  ) {
    super();
  }

  resolve(): string {
    try {
      this.plain ??= this.keyring.open(this.sealed, 'a !vault value').toString();
      opened.set(this.plain, this.sealed);
      return this.plain;
    } catch (error) {
      if (error instanceof InputError) error.place ??= this.place;
      throw error;
    }
  }

  toString(): string {
    return this.sealed;
  }
}
