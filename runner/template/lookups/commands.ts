import { InputError } from '../../../modules/values/errors.ts';
import { str } from '../../../modules/values/text.ts';
import type { Value } from '../../../modules/values/value.ts';
import type { Lookup } from '../plugins.ts';
import type { Lookups } from './options.ts';

export const commandLookups: Lookups = {
  pipe: commandLookup('pipe', (output) => [output.trimEnd()]),
  lines: commandLookup('lines', linesOf),
};

/** Lines as Python splits bytes, where a form feed ends none. */
export function linesOf(text: string): string[] {
  const lines = text.split(/\r\n?|\n/);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

function commandLookup(name: string, read: (output: string) => Value[]): Lookup {
  return async (terms, _named, { surroundings: { env, signal, warn, baseDirectory: cwd }, older }) => {
    const { runProcess } = await import('../../../modules/sdk/process/run.ts');
    const results: Value[][] = [];
    for (const command of terms.map(str)) {
      const { rc, stdout, stderr } = await runProcess(['/bin/sh', '-c', command], { env, cwd, signal });
      const complaint = stderr.trim() && `: ${stderr.trim()}`;
      if (rc !== 0) throw new InputError(`lookup_plugin.${name}(${command}) returned ${rc}${complaint}`);
      // Ansible 2.20 drops it, and 2.18 lets it through to the terminal.
      if (complaint && older) warn(`The command of a ${name} lookup wrote to standard error${complaint}`);
      results.push(read(stdout));
    }
    return results.flat();
  };
}
