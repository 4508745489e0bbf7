import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withTemporaryFolder } from '../../../modules/sdk/files/temporary.ts';
import { decodeFile } from '../../../modules/sdk/files/text.ts';
import { InputError } from '../../../modules/values/errors.ts';
import type { Dict } from '../../../modules/values/value.ts';
import { findFile } from '../../template/find-file.ts';
import type { Action, ActionContext } from '../action.ts';
import { flag, isVaultFile } from '../files/upload.ts';
import { callModule } from '../launch/call.ts';
import { withDefinitions } from './definitions.ts';

const CERTIFICATES = ['ca_cert', 'ssl_ca_cert', 'client_cert', 'cert_file', 'client_key', 'key_file'];
const TAKE_DEFINITIONS = new Set(['k8s', 'k8s_scale', 'k8s_service']);

/** Finds a task's files along the search path, decrypts and renders them, and runs the module. */
export function actionFor(module: string): Action {
  const action = withFiles(module);
  return async (args, context) => {
    if (module !== 'k8s' && args.get('template')) throw new InputError(`${module} takes no 'template': only k8s does`);
    const result = new Map(await action(args, context));
    const diff = result.get('diff');
    // The diff of a creation is printed but not registered, since playbooks take `diff is defined` to mean an update.
    if (diff && result.get('method') === 'create') result.set('_ansible_printed_diff', diff).delete('diff');
    return result;
  };
}

function withFiles(module: string): Action {
  return async (given, context) => {
    const args = new Map(given);
    const onController = !flag(args, 'remote_src', false);
    args.delete('remote_src');
    if (TAKE_DEFINITIONS.has(module)) await withDefinitions(args, context, onController);
    if (!onController) return callModule(module, args, context);
    if (module === 'k8s_cp' && args.get('state') !== 'from_pod') locate(args, 'local_path', context);
    const { readFile } = context.templar.surroundings;
    const kubeconfig = locate(args, 'kubeconfig', context);
    if (kubeconfig && isVaultFile(kubeconfig)) args.set('kubeconfig', decodeFile(readFile(kubeconfig), kubeconfig));
    const encrypted = CERTIFICATES.flatMap((name) => {
      const path = locate(args, name, context);
      return path && isVaultFile(path) ? [{ name, path }] : [];
    });
    if (encrypted.length === 0) return callModule(module, args, context);
    return withTemporaryFolder(context.env, (folder) => {
      for (const { name, path } of encrypted) {
        writeFileSync(join(folder, name), readFile(path), { mode: 0o600 });
        args.set(name, join(folder, name));
      }
      return callModule(module, args, context);
    });
  };
}

/** Points an argument at the file that the search path has. Anything else is left for the module to judge. */
function locate(args: Dict, name: string, { templar }: ActionContext): string | undefined {
  const written = args.get(name);
  const path = typeof written === 'string' && written ? findFile(templar.surroundings, 'files', written) : undefined;
  if (path) args.set(name, path);
  return path;
}
