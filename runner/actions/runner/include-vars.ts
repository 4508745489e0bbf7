import { readdirSync } from 'node:fs';
import { dirname, extname, join, resolve } from 'node:path';
import { type Arguments, spec } from '#generated/specs/include_vars.js';
import { ModuleFailure } from '../../../modules/sdk/module.ts';
import { compareText } from '../../../modules/values/equality.ts';
import { InputError, messageOf } from '../../../modules/values/errors.ts';
import { compileRegex } from '../../../modules/values/regex/index.ts';
import { patiently } from '../../../modules/values/regex/patience.ts';
import { type Dict, dictOf } from '../../../modules/values/value.ts';
import { mergeDicts } from '../../inventory/merge.ts';
import { secretSources } from '../../playbook/files.ts';
import { isFolder } from '../../playbook/paths.ts';
import { requireFile } from '../../template/find-file.ts';
import type { ActionContext } from '../action.ts';
import { defineAction } from './define.ts';

export const includeVars = defineAction(spec, async (args, context) => {
  const { files, templar } = context;
  let paths: string[];
  let variables: Dict;
  try {
    const { dir } = args;
    paths =
      dir === undefined
        ? [requireFile(templar.surroundings, 'vars', args.file?.trim() ?? '')]
        : await patiently(context, () => filesIn(dir, args, context));
    variables = new Map(paths.flatMap((path) => [...files.loadVariables(path)]));
  } catch (error) {
    if (error instanceof InputError && error.place) throw error;
    throw new ModuleFailure(messageOf(error), {
      message: messageOf(error),
      ansible_facts: {},
      ansible_included_var_files: [],
    });
  }
  if (args.name !== undefined) variables = dictOf({ [args.name]: variables });
  if (args.hash_behaviour === 'merge') {
    const known = [...variables.keys()].map(
      (name) => [name, templar.surroundings.variables.get(String(name)) ?? null] as const,
    );
    variables = mergeDicts(new Map(known), variables);
  }
  return {
    ansible_included_var_files: paths,
    ansible_facts: variables,
    _ansible_no_log: paths.some((path) => secretSources.has(files.source(path))),
  };
});

function filesIn(dir: string, args: Arguments, { task, cwd }: ActionContext): string[] {
  const role = task.scope.role?.path;
  const bases = role ? [join(role, 'vars'), role, cwd] : [dirname(task.scope.files.at(-1) ?? cwd), cwd];
  const root = bases.map((base) => resolve(base, dir)).find(isFolder);
  if (root === undefined) throw new Error(`${resolve(bases[0] ?? cwd, dir)} directory does not exist`);
  const matching = compileRegex(args.files_matching ?? '');
  const ignored = args.ignore_files
    .flatMap((pattern) => pattern.split(' '))
    .map((pattern) => compileRegex(`${pattern}$`));
  const walk = (folder: string, depth: number): string[] => {
    const names = readdirSync(folder).sort(compareText);
    const folders = names.filter((name) => isFolder(join(folder, name)));
    const own = names.filter((name) => {
      if (folders.includes(name) || !matching.search(name) || ignored.some((pattern) => pattern.search(name)))
        return false;
      // A role's vars/main.yml is loaded already, at a lower precedence.
      if (role && join(folder, name) === join(role, 'vars/main.yml')) return false;
      if (args.extensions.includes(extname(name).slice(1))) return true;
      if (args.ignore_unknown_extensions) return false;
      throw new Error(`${join(folder, name)} does not have a valid extension: ${args.extensions.join(', ')}`);
    });
    const deeper = depth === args.depth ? [] : folders.flatMap((name) => walk(join(folder, name), depth + 1));
    return [...own.map((name) => join(folder, name)), ...deeper];
  };
  return walk(root, 1);
}
