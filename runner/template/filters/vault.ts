import { InputError } from '../../../modules/values/errors.ts';
import { str } from '../../../modules/values/text.ts';
import { isTruthy } from '../../../modules/values/value.ts';
import { decryptVault, encryptVault, isVault } from '../../vault/cipher.ts';
import { secretsOf } from '../../vault/secrets.ts';
import { bare } from '../marked-text.ts';
import { REQUIRED, withSignature } from '../signature.ts';
import { VaultText } from '../vault-text.ts';
import { bytesOf, decodeText, type Filters, keepingMarks, textOf } from './arguments.ts';

export const vaultFilters: Filters = {
  vault: withSignature(
    { secret: REQUIRED, salt: null, vault_id: 'filter_default', wrap_object: false },
    (input, { secret, salt, vault_id, wrap_object }) => {
      if (salt === '') throw new InputError('the salt must not be empty');
      const sealed = encryptVault(bytesOf(textOf(input)), textOf(secret, 'the secret'), {
        id: str(vault_id ?? ''),
        ...(salt !== null && { salt: bytesOf(salt) }),
      });
      return isTruthy(wrap_object) ? new VaultText(sealed, () => textOf(input)) : sealed;
    },
  ),
  unvault: keepingMarks(
    withSignature({ secret: REQUIRED, vault_id: null }, (input, { secret }, { surroundings }) => {
      const [text, password] = [
        input instanceof VaultText ? input.sealed : textOf(bare(input)),
        textOf(bare(secret), 'the secret'),
      ];
      if (!isVault(bytesOf(text))) return text;
      const plain = decryptVault(text, password);
      if (!plain) throw new InputError('Decryption failed, since the secret is wrong');
      secretsOf(surroundings.session).add(decodeText(plain));
      return decodeText(plain);
    }),
  ),
};
