import { InputError } from '../../modules/values/errors.ts';
import type { Place } from '../../modules/values/place.ts';
import { Deferred } from './authored.ts';

/** A `!vault` value. It stays locked until a template uses it. */
export class VaultText extends Deferred {
  readonly typeName = 'str';
  private plain: string | undefined;

  constructor(
    readonly sealed: string,
    private readonly open: (sealed: string) => string,
    private readonly place?: Place,
  ) {
    super();
  }

  resolve(): string {
    try {
      this.plain ??= this.open(this.sealed);
      return this.plain;
    } catch (error) {
      if (error instanceof InputError && this.place) error.place ??= this.place;
      throw error;
    }
  }

  toString(): string {
    return this.sealed;
  }
}
