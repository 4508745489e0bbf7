import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { unavailable } from './ansible.ts';

/** Skips a test whose programs are not all on PATH. In CI that is a failure. */
export function needPrograms(context, ...names) {
  const folders = process.env.PATH.split(delimiter);
  const missing = names.filter((name) => !folders.some((folder) => existsSync(join(folder, name))));
  if (missing.length > 0) unavailable(context.skip, `not on PATH: ${missing.join(', ')}`);
}

export function needRoot(context) {
  if (process.getuid() !== 0) unavailable(context.skip, 'only root can act as another user');
}
