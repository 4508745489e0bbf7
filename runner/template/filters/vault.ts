import { InputError } from '../../../modules/values/errors.ts';
import { str } from '../../../modules/values/text.ts';
import { isTruthy } from '../../../modules/values/value.ts';
import { decryptVault, encryptVault, isVault } from '../../vault/cipher.ts';
import { REQUIRED, withSignature } from '../signature.ts';
import { bytesOf, decodeText, type Filters, textOf } from './arguments.ts';

export const vaultFilters: Filters = {
  vault: withSignature(
    { secret: REQUIRED, salt: null, vault_id: 'filter_default', wrap_object: false },
    (input, { secret, salt, vault_id, wrap_object }) => {
      if (salt === '') throw new InputError('the salt must not be empty');
      if (isTruthy(wrap_object)) throw new InputError('playshift does not support wrap_object');
      return encryptVault(bytesOf(textOf(input)), textOf(secret, 'the secret'), {
        id: str(vault_id ?? ''),
        ...(salt !== null && { salt: bytesOf(salt) }),
      });
    },
  ),
  unvault: withSignature({ secret: REQUIRED, vault_id: null }, (input, { secret }) => {
    const [text, password] = [textOf(input), textOf(secret, 'the secret')];
    if (!isVault(bytesOf(text))) return text;
    const plain = decryptVault(text, password);
    if (!plain) throw new InputError('Unable to decrypt: Decryption failed, since the secret is wrong');
    return decodeText(plain);
  }),
};
