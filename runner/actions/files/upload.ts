import { listSource, type SourceItem, Upload } from '../../../modules/builtin/copying/upload.ts';
import { readChunks } from '../../../modules/sdk/files/replace.ts';
import { readBoolean } from '../../../modules/values/boolean.ts';
import { InputError, messageOf } from '../../../modules/values/errors.ts';
import type { Dict } from '../../../modules/values/value.ts';
import { requireFile } from '../../template/find-file.ts';
import { isVault } from '../../vault/cipher.ts';
import type { ActionContext } from '../action.ts';

/** A task's file on the controller, sought in `folder` of its role and playbook. A final slash is kept. */
export function findSource({ templar }: ActionContext, folder: string, name: string): string {
  try {
    return requireFile(templar.surroundings, folder, name);
  } catch (error) {
    const hint = 'For a file that is already on the host, see the remote_src option';
    throw new InputError(`${messageOf(error)} on the Ansible Controller.\n${hint}`);
  }
}

/** The arguments, with the file or folder at `path` attached and its vault files decrypted. */
export function withUpload(args: Dict, path: string, { templar }: ActionContext): Dict {
  const decrypt = (entry: SourceItem): SourceItem => {
    const from =
      entry.kind === 'file' && typeof entry.content === 'object' && 'from' in entry.content && entry.content.from;
    return from && isVaultFile(from) ? { ...entry, content: templar.surroundings.readFile(from) } : entry;
  };
  const entries = listSource(path, flag(args, 'local_follow', true));
  return new Map(args).set('_upload', new Upload(flag(args, 'decrypt', true) ? entries.map(decrypt) : entries));
}

/** A boolean argument. The module refuses one that is not valid. */
export function flag(args: Dict, name: string, byDefault: boolean): boolean {
  return readBoolean(args.get(name) ?? null) ?? byDefault;
}

export function isVaultFile(path: string): boolean {
  const [start] = readChunks(path);
  return start !== undefined && isVault(start);
}
