import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';

export const ROOT = join(import.meta.dirname, '../..');
export const PLAYSHIFT = join(ROOT, 'dist/playshift.cjs');

/** A folder that holds `files` and is removed after the test. */
export function scratch(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'playshift-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, { mode: String(content).startsWith('#!') ? 0o755 : 0o644 });
  }
  return folder;
}

/** Runs the built command. A failure is a result, not an exception. */
export function playshift(args, options = {}) {
  return execa(process.execPath, [PLAYSHIFT, ...args], {
    reject: false,
    all: true,
    ...(options.input === undefined && { stdin: 'ignore' }),
    ...options,
    // A test that gives the whole environment must not let the sandbox download its programs either.
    env: { PLAYSHIFT_DOWNLOAD_MIRROR: 'none', ...options.env },
  });
}

/** Runs a built standalone module and gives its result. */
export async function standalone(name, args, options = {}) {
  const { stdout } = await execa(join(ROOT, 'dist/modules', name), {
    input: JSON.stringify(args),
    reject: false,
    ...options,
  });
  return JSON.parse(stdout);
}
