import { constants } from 'node:fs';
import { join } from 'node:path';
import { canAccess, realPath } from '../../sdk/files/status.ts';
import type { ModuleContext } from '../../sdk/module.ts';
import { askProgram } from './programs.ts';
import type { Facts } from './system-files.ts';

const LEVELS: Readonly<Record<string, string>> = { a: 'alpha', b: 'beta', rc: 'candidate' };

/** The first `python3` on PATH that leads to a name with its version, which a slow shim does not, or else the first. */
export function pythonFacts(context: ModuleContext): Facts {
  const candidates = (context.env.PATH ?? '')
    .split(':')
    .map((folder) => join(folder, 'python3'))
    .filter((path) => canAccess(path, constants.X_OK));
  const executable = candidates.find((path) => /python3\.\d+$/.test(realPath(path))) ?? candidates[0];
  const text = askProgram(executable, '--version', context) ?? '';
  const [python_version, dotted = '', level = '', serial = 0] = /(\d+\.\d+\.\d+)(?:([a-z]+)(\d+))?/.exec(text) ?? [];
  if (!python_version) return {};
  const [major, minor, micro] = dotted.split('.').map(Number);
  const version = { major, minor, micro, releaselevel: LEVELS[level] ?? 'final', serial: Number(serial) };
  const type = text.includes('PyPy') ? 'pypy' : 'cpython';
  // Only Python 2 could lack SSLContext.
  const has_sslcontext = Number(major) > 2;
  return {
    python_version,
    python: { executable, type, has_sslcontext, version, version_info: Object.values(version) },
  };
}
