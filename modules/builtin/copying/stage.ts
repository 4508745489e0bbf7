import { basename, join } from 'node:path';
import type { FileAttributes } from '../../sdk/files/attributes.ts';
import { type Content, replaceFile } from '../../sdk/files/replace.ts';
import { withTemporaryFolder } from '../../sdk/files/temporary.ts';
import { type ModuleContext, ModuleFailure } from '../../sdk/module.ts';
import { expandPath } from '../../sdk/paths.ts';
import { splitShell } from '../../values/shell.ts';

/** Lends a private copy of some content, under the last part of `name`. */
export function withStagedFile<Result>(
  name: string,
  content: Content,
  attributes: FileAttributes,
  { env }: ModuleContext,
  use: (path: string) => Promise<Result>,
): Promise<Result> {
  return withTemporaryFolder(env, (folder) => {
    const path = join(folder, basename(name));
    replaceFile(path, content, attributes, { env, checkMode: false });
    return use(path);
  });
}

/**
 * Runs the `validate` command on content that is meant for `path`, and fails if the command does.
 * As in Ansible, the message is `detailed` for a file that is edited, and not for one that is copied.
 */
export async function validateContent(
  path: string,
  content: Content,
  { validate, mode, owner, group }: FileAttributes & { readonly validate?: string },
  context: ModuleContext,
  detailed = false,
): Promise<void> {
  if (!validate || context.checkMode) return;
  if (!validate.includes('%s')) throw new ModuleFailure(`validate must contain %s: ${validate}`);
  const { launch, outputOf } = await import('../commands/launch.ts');
  const finished = await withStagedFile(path, content, { mode, owner, group }, context, (staged) => {
    const fill = (word: string): string =>
      expandPath(word, context.env).replace(/%[s%]/g, (mark) => (mark === '%s' ? staged : '%'));
    return launch(splitShell(validate).map(fill), context);
  });
  if (finished.rc === 0) return;
  const detail = detailed ? `: rc:${finished.rc} error:${finished.stderr}` : '';
  throw new ModuleFailure(`failed to validate${detail}`, { exit_status: finished.rc, ...outputOf(finished) });
}
