import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { replaceFile } from '../../sdk/files/replace.ts';
import { statusOf } from '../../sdk/files/status.ts';
import type { ModuleContext } from '../../sdk/module.ts';
import { filesUnder } from './content.ts';

/** The files under `from` that `to` lacks, or has with other content. */
export function differingFiles(from: string, to: string): string[] {
  return Array.from(filesUnder(from), ({ name }) => name).filter(
    (name) =>
      !statusOf(join(to, name), true)?.isFile() || !readFileSync(join(from, name)).equals(readFileSync(join(to, name))),
  );
}

/** Copies what helm wrote in private to where the task wants it. Says whether that changes anything. */
export function deliver(from: string, to: string, context: ModuleContext): boolean {
  const names = differingFiles(from, to);
  for (const name of context.checkMode ? [] : names) {
    mkdirSync(dirname(join(to, name)), { recursive: true });
    replaceFile(join(to, name), { from: join(from, name) }, {}, context);
  }
  return names.length > 0;
}
