import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { statusOf } from '../../sdk/files/status.ts';
import { expandPath } from '../../sdk/paths.ts';
import { InputError } from '../../values/errors.ts';
import { splitLogin } from '../chart/repositories.ts';
import type { Helm } from '../program/run.ts';
import { type Reading, readMapping } from './read.ts';

export interface ValuesFile {
  /** What helm is given. */
  readonly path: string;
  /** Nothing for a URL that only one of helm's plugins can fetch. */
  readonly reading: Reading | undefined;
}

/** An item of `values_files`. One on the web is fetched here, so that its login reaches no command line. */
export async function openValuesFile(helm: Helm, file: string): Promise<ValuesFile> {
  const { cwd, env, signal } = helm.context;
  if (/^https?:\/\//i.test(file)) {
    const [url, credentials] = splitLogin(file, helm.context);
    const { fetchBytes } = await import('../../sdk/http/request.ts');
    const bytes = await fetchBytes(url, { env, signal, credentials, forceBasicAuth: true, useNetrc: false });
    return { path: helm.write('values.yaml', bytes), reading: readMapping(bytes, url) };
  }
  if (/^[a-z][-+.a-z\d]*:\/\//i.test(file)) {
    const [url, login] = splitLogin(file, helm.context);
    if (!login?.[1]) return { path: file, reading: undefined };
    throw new InputError(
      `The password in the URL of ${url} would go on a command line. Give it to the plugin another way.`,
    );
  }
  const path = [file, expandPath(file, env)].map((one) => resolve(cwd, one)).find((one) => statusOf(one, true));
  if (!path) throw new InputError(`Could not find the values file ${resolve(cwd, file)}: no such file or directory`);
  if (statusOf(path, true)?.isDirectory()) throw new InputError(`The values file ${path} is a folder`);
  return { path, reading: readMapping(readFileSync(path), path) };
}
