import { existsSync, readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { codecFor } from '../../modules/sdk/files/encoding.ts';
import { expandPath } from '../../modules/sdk/paths.ts';
import { InputError } from '../../modules/values/errors.ts';
import { isProgram, outputOf } from '../settings/programs.ts';
import type { Prompt, Surroundings } from '../settings/settings.ts';

/** The password of each `[ID@]SOURCE`, where a source is a file, a program or the word `prompt`. */
export async function readVaultPasswords(
  ids: readonly string[],
  where: Surroundings,
  prompt: Prompt,
): Promise<string[]> {
  const passwords: string[] = [];
  for (const entry of ids) {
    const [, id, source = ''] = /^(?:([^@/]*)@)?(.*)$/s.exec(entry) ?? [];
    const asked = source === 'prompt';
    const password = asked
      ? await prompt(`Vault password${id ? ` (${id})` : ''}: `, { echo: false })
      : await readPasswordFile(source, where, id);
    if (!password) throw new InputError(`the vault password from ${asked ? 'the prompt' : source} is empty`);
    passwords.push(password);
  }
  return passwords;
}

export async function readPasswordFile(name: string, where: Surroundings, id = 'default'): Promise<string> {
  const path = resolve(where.cwd, expandPath(name, where.env));
  if (!existsSync(path)) throw new InputError(`${path}, which should hold a password, was not found`);
  const args = /-client(\.\w+)?$/.test(basename(path)) ? ['--vault-id', id] : [];
  const bytes = isProgram(path) ? await outputOf(path, args, where) : readFileSync(path);
  if (/^(?:fffe|feff)/.test(bytes.toString('hex', 0, 2)))
    throw new InputError(`${path} is UTF-16 text: save it as UTF-8`);
  // A password may be random bytes.
  return codecFor('utf-8').decode(bytes).trim();
}
