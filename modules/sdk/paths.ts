import { homedir } from 'node:os';
import type { Source } from '../values/place.ts';
import { findAccount } from './files/accounts.ts';
import { readText } from './files/text.ts';

/** Expands `$NAME`, `${NAME}` and a leading `~` or `~user`. An unset variable stays as written. */
export function expandPath(path: string, env: Readonly<Record<string, string | undefined>>): string {
  return path
    .replace(/\$(?:(\w+)|\{(\w+)\})/g, (written, bare?: string, braced?: string) => {
      const value = env[bare ?? braced ?? ''];
      return typeof value === 'string' ? value : written;
    })
    .replace(/^~([\w.-]*)(?=\/|$)/, (written, user: string) =>
      user ? (findAccount('passwd', user, env)?.home ?? written) : (env.HOME ?? homedir()),
    );
}

/** A user's UTF-8 file, without its byte-order mark. */
export function readSource(path: string): Source {
  return { name: path, text: readText(path) };
}
