import { basename, dirname, join, resolve } from 'node:path';
import { check } from '../../check/check.ts';
import type { Findings } from '../../check/findings.ts';
import type { RunOptions } from '../../execute/options.ts';
import type { Warn } from '../../playbook/files.ts';
import { isFile } from '../../playbook/paths.ts';
import { readSettings, type Settings, type Surroundings } from '../../settings/settings.ts';
import { operatorEnvironment, withProjectRoles } from '../reconcile/stage.ts';
import { contentsOf, readWatches } from '../watches/watches.ts';

/** As `check`, but a watches file stands for what it runs, and a project that has one is checked as the operator runs it. */
export async function checkWithWatches(
  paths: readonly string[],
  where: Surroundings,
  optionsOf: (configured: Settings) => RunOptions,
): Promise<Findings> {
  const isWatches = (path: string): boolean => /^watches.*\.ya?ml$/.test(basename(path));
  const absolute = paths.map((path) => resolve(where.cwd, path));
  const files = [...new Set(absolute.map((path) => (isWatches(path) ? path : join(path, 'watches.yaml'))))].filter(
    (file) => absolute.includes(file) || isFile(file),
  );
  if (files.length === 0) return check(optionsOf(readSettings(where)));

  const env = operatorEnvironment(where);
  const notes: ((findings: Findings) => void)[] = [];
  const warn: Warn = (message, place) => notes.push((findings) => findings.add('warning', message, place));
  const contents = files.flatMap((file) => {
    try {
      return contentsOf(readWatches(file, { cwd: dirname(file), env }, warn));
    } catch (error) {
      notes.push((findings) => findings.addError('error', error));
      return [];
    }
  });
  const findings = await check({
    ...optionsOf(files.map(dirname).reduce(withProjectRoles, readSettings({ ...where, env }))),
    playbooks: [...contents.map(({ path }) => path), ...absolute.filter((path) => !isWatches(path))],
  });
  for (const note of notes) note(findings);
  return findings;
}
