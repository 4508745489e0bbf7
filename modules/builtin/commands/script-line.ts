import { InputError } from '../../values/errors.ts';
import { splitShell } from '../../values/shell.ts';

/** The name of a script, and the rest of its line as written, for the shell to read. */
export function splitScript(line: string): [name: string, rest: string] {
  const first = /^\s*(?:[^\s'"\\]|\\.|'[^']*'|"[^"]*")*/.exec(line)?.[0] ?? '';
  const [name] = splitShell(first);
  if (!name) throw new InputError('no script given');
  return [name, line.slice(first.length)];
}
