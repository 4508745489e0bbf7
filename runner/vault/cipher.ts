import { codecFor } from '../../modules/sdk/files/encoding.ts';
import { InputError } from '../../modules/values/errors.ts';

const HEADER = '$ANSIBLE_VAULT;';

/** A byte-order mark or a line end may come before the header. */
export function isVault(content: Buffer): boolean {
  return content
    .toString('utf8', 0, HEADER.length + 3)
    .trimStart()
    .startsWith(HEADER);
}

/** Opens Ansible's vault format 1.1 or 1.2. Gives nothing if the password is wrong. */
export function decryptVault(text: string, password: string): Buffer | undefined {
  const [header = '', ...body] = text.trim().split(/\s*\n\s*/);
  const cipher = header.split(';')[2];
  if (!header.startsWith(HEADER)) throw new InputError(`a vault must start with ${HEADER}`);
  if (cipher !== 'AES256') throw new InputError(`the vault cipher must be AES256, got '${cipher ?? ''}'`);
  const [salt, signature, sealed] = Buffer.from(body.join(''), 'hex')
    .toString()
    .split('\n')
    .map((part) => Buffer.from(part, 'hex'));
  if (!salt || !signature || !sealed)
    throw new InputError('the vault is damaged: its salt, signature or content is missing');
  const { sign, transform } = deriveKeys(password, salt);
  if (!sign(sealed).equals(signature)) return undefined;
  const padded = transform(sealed);
  return padded.subarray(0, padded.length - (padded.at(-1) ?? 0));
}

export function encryptVault(plain: Buffer, password: string, options: { id?: string; salt?: Buffer } = {}): string {
  const salt = options.salt ?? process.getBuiltinModule('node:crypto').randomBytes(32);
  const { sign, transform } = deriveKeys(password, salt);
  const padding = 16 - (plain.length % 16);
  const sealed = transform(Buffer.concat([plain, Buffer.alloc(padding, padding)]));
  const body = Buffer.from([salt, sign(sealed), sealed].map((part) => part.toString('hex')).join('\n')).toString('hex');
  const header = options.id && options.id !== 'default' ? `1.2;AES256;${options.id}` : '1.1;AES256';
  return `${HEADER}${header}\n${body.replace(/.{1,80}/g, '$&\n')}`;
}

function deriveKeys(password: string, salt: Buffer): Record<'sign' | 'transform', (data: Buffer) => Buffer> {
  // Most runs have no vault, and loading node:crypto takes milliseconds.
  const { createCipheriv, createHmac, pbkdf2Sync } = process.getBuiltinModule('node:crypto');
  const keys = pbkdf2Sync(codecFor('utf-8').encode(password), salt, 10_000, 80, 'sha256');
  return {
    sign: (data) => createHmac('sha256', keys.subarray(32, 64)).update(data).digest(),
    // In counter mode, encrypting and decrypting are the same operation.
    transform: (data) => createCipheriv('aes-256-ctr', keys.subarray(0, 32), keys.subarray(64)).update(data),
  };
}
