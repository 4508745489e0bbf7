import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import type { Source } from '../values/place.ts';

/** Expands `$NAME`, `${NAME}` and a leading `~`. An unset variable stays as written. */
export function expandPath(path: string, env: Readonly<Record<string, string | undefined>>): string {
  return path
    .replace(/\$(?:(\w+)|\{(\w+)\})/g, (written, bare?: string, braced?: string) => {
      const value = env[bare ?? braced ?? ''];
      return typeof value === 'string' ? value : written;
    })
    .replace(/^~(?=\/|$)/, () => env.HOME ?? homedir());
}

/** A user's UTF-8 file, without its byte-order mark. */
export function readSource(path: string): Source {
  return { name: path, text: new TextDecoder().decode(readFileSync(path)) };
}
