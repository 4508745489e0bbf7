import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** Skips a test whose programs are not all on PATH. In CI that is a failure. */
export function needPrograms(context, ...names) {
  const folders = process.env.PATH.split(delimiter);
  const missing = names.filter((name) => !folders.some((folder) => existsSync(join(folder, name))));
  if (missing.length === 0) return;
  const message = `not on PATH: ${missing.join(', ')}`;
  if (process.env.CI === 'true') throw new Error(message);
  context.skip(message);
}
