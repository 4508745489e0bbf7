import { lstatSync, readdirSync } from 'node:fs';
import { type Arguments, spec } from '#generated/specs/find.js';
import { digest } from '../sdk/files/digest.ts';
import { canAccess, realPath, under } from '../sdk/files/status.ts';
import { defineModule, type ModuleContext, ModuleFailure } from '../sdk/module.ts';
import { messageOf } from '../values/errors.ts';
import { patiently, Unfinished } from '../values/regex/patience.ts';
import { criteriaOf } from './paths/criteria.ts';
import { statusFacts } from './paths/facts.ts';

export default defineModule(spec, async (args, context) => {
  const result = await patiently(context, () => find(args, context));
  for (const [path, problem] of result.skipped_paths)
    context.warn(`Skipped '${path}' path due to this access issue: ${problem}\n`);
  return result;
});

type Findings = Record<string, unknown> & { readonly skipped_paths: Map<string, string> };

function find(args: Arguments, { cwd, env }: ModuleContext): Findings {
  const { limit = Infinity } = args;
  if (limit <= 0) throw new ModuleFailure(`limit cannot be ${limit} (use None for unlimited)`);
  const criteria = criteriaOf(args);
  const deepest = args.recurse ? args.depth || Infinity : 1;
  const files: object[] = [];
  const skipped = new Map<string, string>();
  let examined = 0;

  const attempt = (path: string, action: () => void): void => {
    try {
      action();
    } catch (error) {
      if (error instanceof Unfinished) throw error;
      skipped.set(path, messageOf(error));
    }
  };
  const search = (folder: string, ancestors: readonly string[]): void => {
    const real = realPath(under(cwd, folder));
    if (ancestors.includes(real)) return;
    const names = readdirSync(real);
    examined += names.length;
    // Ansible counts the entries of the level below `depth` too.
    if (ancestors.length >= deepest) return;
    const folders: string[] = [];
    for (const name of names) {
      if (files.length >= limit) return;
      const [shown, path] = [under(folder, name), under(real, name)];
      attempt(shown, () => {
        const status = lstatSync(path);
        if (status.isDirectory() || (args.follow && canAccess(`${path}/`))) folders.push(shown);
        if (!criteria.every((criterion) => criterion({ name, path, status }))) return;
        const checksum =
          args.get_checksum && status.isFile() ? digest({ from: path }, args.checksum_algorithm) : undefined;
        const facts = statusFacts(shown, status, env);
        files.push({ ...facts, pw_name: facts.pw_name ?? '', gr_name: facts.gr_name ?? '', checksum });
      });
    }
    if (!args.recurse) return;
    for (const inner of folders) if (files.length < limit) attempt(inner, () => search(inner, [...ancestors, real]));
  };

  for (const folder of args.paths) {
    attempt(folder, () => {
      if (!folder || !canAccess(`${under(cwd, folder)}/`)) throw new Error(`'${folder}' is not a directory`);
      search(folder, []);
    });
  }
  const outcome = skipped.size > 0 ? 'Not all paths examined, check warnings for details' : 'All paths examined';
  return {
    files,
    matched: files.length,
    examined,
    skipped_paths: skipped,
    msg: files.length >= limit ? 'Limit of matches reached' : outcome,
  };
}
