import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../module.ts';

export function temporaryRoot(env: Environment): string {
  return env.TMPDIR || env.TEMP || env.TMP || tmpdir();
}

/** Lends a folder that only this user can enter, and removes it afterwards. */
export async function withTemporaryFolder<Result>(
  env: Environment,
  use: (folder: string) => Result | Promise<Result>,
): Promise<Result> {
  const folder = mkdtempSync(join(temporaryRoot(env), 'playshift-'));
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Eight letters and digits. A name made of them must still be created exclusively. */
export function randomName(): string {
  return Math.random().toString(36).slice(2, 10).padEnd(8, '0');
}
