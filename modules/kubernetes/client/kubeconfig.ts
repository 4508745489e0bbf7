import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import type { ModuleContext } from '../../sdk/module.ts';
import { expandPath, readSource } from '../../sdk/paths.ts';
import { InputError } from '../../values/errors.ts';
import { isJsonObject, type Json, type JsonObject, toJson } from '../../values/json.ts';
import type { Source } from '../../values/place.ts';
import { loadYaml } from '../../values/yaml/load.ts';
import { objectAt, objectsAt, textAt } from '../model/object.ts';

/** One kubeconfig, and the folder that its relative paths start from. */
export interface Kubeconfig {
  readonly name: string;
  readonly folder: string;
  readonly document: JsonObject;
}

/** A cluster, user or context of a kubeconfig. */
export interface KubeconfigSection {
  readonly fields: JsonObject;
  readonly folder: string;
  /** Nothing for an inline kubeconfig. */
  readonly file?: string | undefined;
}

export interface ChosenContext {
  readonly name: string;
  readonly namespace: string | undefined;
  readonly cluster: KubeconfigSection;
  readonly user: KubeconfigSection | undefined;
}

const INLINE = 'the inline kubeconfig';
const CREDENTIALS = [
  'token',
  'password',
  'client-key-data',
  ...['id-token', 'refresh-token', 'client-secret'].map((name) => `auth-provider.config.${name}`),
];

/** The kubeconfigs that apply: the argument, else `KUBECONFIG`, else ~/.kube/config. */
export function loadKubeconfigs(given: Json | undefined, context: ModuleContext): Kubeconfig[] {
  const { env, cwd } = context;
  if (given && (typeof given !== 'string' || /^\s*\{|\n./.test(given))) return [readInline(given, context)];
  const list =
    given || env.KUBECONFIG || env.PLAYSHIFT_SANDBOX_KUBECONFIG || join(env.HOME ?? homedir(), '.kube/config');
  const paths = String(list).split(delimiter).filter(Boolean);
  const found = paths.flatMap((path) => readFile(resolve(cwd, expandPath(path, env)), context) ?? []);
  if (given && found.length === 0) throw new InputError(`Could not find or access the kubeconfig '${given}'`);
  return found;
}

/** The named or current context. The first file that has an entry of a name wins, as in kubectl. */
export function chooseContext(files: readonly Kubeconfig[], wanted: string | undefined): ChosenContext | undefined {
  const name = wanted || currentContext(files);
  if (name === undefined) return undefined;
  const { fields } = findEntry(files, 'context', name);
  const user = textAt(fields, 'user');
  return {
    name,
    namespace: textAt(fields, 'namespace'),
    cluster: findEntry(files, 'cluster', textAt(fields, 'cluster') ?? ''),
    user: user === undefined ? undefined : lookUp(files, 'user', user),
  };
}

function currentContext(files: readonly Kubeconfig[]): string | undefined {
  const [first, ...others] = files.flatMap(({ name: file, document }) => {
    const name = textAt(document, 'current-context');
    return name === undefined ? [] : [{ file, name }];
  });
  const rival = others.find(({ name }) => name !== first?.name);
  if (!first || !rival) return first?.name;
  throw new InputError(
    `The kubeconfig files disagree on the current context: ${first.file} names '${first.name}' and ` +
      `${rival.file} names '${rival.name}'. Choose one with the context argument or K8S_AUTH_CONTEXT.`,
  );
}

function findEntry(files: readonly Kubeconfig[], section: string, name: string): KubeconfigSection {
  const entry = lookUp(files, section, name);
  if (entry) return entry;
  const known = files.flatMap(({ document }) => objectsAt(document, `${section}s`).map((item) => textAt(item, 'name')));
  const where = files.map((file) => file.name).join(', ') || 'any kubeconfig';
  throw new InputError(`There is no ${section} '${name}' in ${where}. Found: ${known.join(', ') || 'none'}.`);
}

function lookUp(files: readonly Kubeconfig[], section: string, name: string): KubeconfigSection | undefined {
  for (const { name: file, document, folder } of files) {
    const item = objectsAt(document, `${section}s`).find((candidate) => textAt(candidate, 'name') === name);
    if (item) return { fields: objectAt(item, section), folder, file: file === INLINE ? undefined : file };
  }
  return undefined;
}

function readInline(given: Json, context: ModuleContext): Kubeconfig {
  const document = typeof given === 'string' ? parse({ name: INLINE, text: given }) : given;
  if (!isJsonObject(document)) throw new InputError('kubeconfig must be a path or a dictionary');
  for (const user of objectsAt(document, 'users')) {
    for (const path of CREDENTIALS) context.hide(textAt(user.user, path) ?? '');
  }
  return { name: INLINE, folder: context.cwd, document };
}

const parsedFiles = (): Map<string, { stamp: string; kubeconfig: Kubeconfig }> => new Map();

/** Parses a file again only when it has changed on disk. */
function readFile(path: string, { session }: ModuleContext): Kubeconfig | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (stats.isDirectory()) throw new InputError(`The kubeconfig ${path} is a folder, not a file`);
  const stamp = `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
  const cache = session.shared(parsedFiles);
  const cached = cache.get(path);
  if (cached?.stamp === stamp) return cached.kubeconfig;
  const kubeconfig = { name: path, folder: dirname(path), document: parse(readSource(path)) };
  cache.set(path, { stamp, kubeconfig });
  return kubeconfig;
}

function parse(source: Source): JsonObject {
  const document = toJson(loadYaml(source, { manifest: true })) ?? {};
  if (isJsonObject(document)) return document;
  throw new InputError('expected a kubeconfig, which is a mapping', { source, offset: 0 });
}
