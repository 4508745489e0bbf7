import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { expandPath, readSource } from '../../modules/sdk/paths.ts';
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
  if (!existsSync(path)) throw new InputError(`The password file ${path} was not found`);
  if (!isProgram(path)) return readSource(path).text.trim();
  return (await outputOf(path, /-client(\.\w+)?$/.test(basename(path)) ? ['--vault-id', id] : [], where)).trim();
}
