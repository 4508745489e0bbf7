import { InputError } from '../../modules/values/errors.ts';
import { decryptVault } from './cipher.ts';

/** No password at hand opens a vault. */
export class LockedError extends InputError {}

/** The vault passwords of a run. */
export class Keyring {
  constructor(private readonly passwords: readonly string[] = []) {}

  open(text: string, what: string): Buffer {
    for (const password of this.passwords) {
      const plain = decryptVault(text, password);
      if (plain) return plain;
    }
    throw new LockedError(
      this.passwords.length === 0
        ? `Cannot open ${what}: no vault secrets found. Give --vault-password-file, --vault-id or --ask-vault-pass.`
        : `Decryption failed: none of the vault passwords opens ${what}.`,
    );
  }
}
