import { resolve } from 'node:path';
import { parseDuration } from '../../../modules/operator/duration.ts';
import type { Environment } from '../../../modules/sdk/module.ts';
import { readSource } from '../../../modules/sdk/paths.ts';
import { InputError } from '../../../modules/values/errors.ts';
import type { JsonObject } from '../../../modules/values/json.ts';
import { isDict, typeName } from '../../../modules/values/value.ts';
import { loadYaml } from '../../../modules/values/yaml/load.ts';
import { placeOfValue } from '../../../modules/values/yaml/places.ts';
import type { Warn } from '../../playbook/files.ts';
import { isFile } from '../../playbook/paths.ts';
import type { Surroundings } from '../../settings/settings.ts';
import { type Content, readContent } from './content.ts';
import { Fields } from './fields.ts';
import { type LabelTest, readSelector } from './selector.ts';

export interface Kind {
  readonly group: string;
  readonly version: string;
  readonly apiVersion: string;
  readonly kind: string;
}

/** One entry of watches.yaml. */
export interface Watch extends Kind {
  readonly content: Content;
  readonly vars: JsonObject;
  /** Zero leaves it to the flag. */
  readonly periodMs: number;
  readonly manageStatus: boolean;
  readonly watchDependentResources: boolean;
  readonly watchClusterScopedResources: boolean;
  readonly watchAnnotationsChanges: boolean;
  readonly snakeCaseParameters: boolean;
  readonly markUnsafe: boolean;
  readonly selects: LabelTest;
  readonly blacklist: readonly Kind[];
  readonly finalizer: Finalizer | undefined;
}

export interface Finalizer {
  readonly name: string;
  readonly content: Content;
  readonly vars: JsonObject;
}

export function readWatches(file: string, where: Surroundings, warn: Warn): Watch[] {
  const path = resolve(where.cwd, file);
  if (!isFile(path)) throw new InputError(`the watches file ${path} was not found`);
  const source = { name: path, text: expandVariables(readSource(path).text, where.env) };
  const entries = loadYaml(source, { manifest: true, places: true }) ?? [];
  if (!Array.isArray(entries)) {
    throw new InputError(`a watches file must be a list, got ${typeName(entries)}`, { source, offset: 0 });
  }
  if (entries.length === 0) warn('there is nothing to watch', { source, offset: 0 });
  const seen = new Set<string>();
  return entries.map((entry, index) => {
    const place = placeOfValue(entries, index);
    if (!isDict(entry)) throw new InputError(`a watch must be a mapping, got ${typeName(entry)}`, place);
    const watch = readWatch(new Fields(entry), where, warn);
    if (seen.has(describeKind(watch))) throw new InputError(`${describeKind(watch)} is watched twice`, place);
    seen.add(describeKind(watch));
    return watch;
  });
}

/** `group/version, Kind=Kind` */
export function describeKind({ group, version, kind }: Kind): string {
  return `${group}/${version}, Kind=${kind}`;
}

/** Each playbook and role that the watches run, once. */
export function contentsOf(watches: readonly Watch[]): Content[] {
  const all = watches.flatMap(({ content, finalizer }) => [content, finalizer?.content ?? content]);
  return [...new Map(all.map((content) => [content.path, content])).values()];
}

/** `$NAME` and `${NAME}`. One that is unset stays, in braces. */
function expandVariables(text: string, env: Environment): string {
  return text.replace(/\$(?:\{([^}]+)\}|([A-Za-z_]\w*))/g, (_written, braced?: string, bare?: string) => {
    const name = braced ?? bare ?? '';
    return (Object.hasOwn(env, name) ? env[name] : undefined) ?? `\${${name}}`;
  });
}

function readWatch(fields: Fields, where: Surroundings, warn: Warn): Watch {
  const kind = readKind(fields);
  for (const name of ['version', 'kind'] as const) {
    if (!kind[name]) throw new InputError(`a watch must have a ${name}`, fields.place(name));
  }
  const content = readContent(fields, where);
  if (!content) throw new InputError(`the watch of ${kind.kind} must have a role or a playbook`, fields.place());
  const finalizer = fields.section('finalizer');
  const watch: Watch = {
    ...kind,
    content,
    vars: fields.data('vars'),
    periodMs: readPeriod(fields),
    manageStatus: fields.flag('manageStatus', true),
    watchDependentResources: fields.flag('watchDependentResources', true),
    watchClusterScopedResources: fields.flag('watchClusterScopedResources', false),
    watchAnnotationsChanges: fields.flag('watchAnnotationsChanges', false),
    snakeCaseParameters: fields.flag('snakeCaseParameters', true),
    markUnsafe: fields.flag('markUnsafe', false),
    selects: readSelector(fields.section('selector'), warn),
    blacklist: fields.sections('blacklist').map(readKind),
    finalizer: finalizer && readFinalizer(finalizer, content, where),
  };
  // No run leaves artifacts, so there are none to limit.
  fields.integer('maxRunnerArtifacts');
  for (const section of [fields, finalizer]) section?.finish(warn);
  return watch;
}

function readKind(fields: Fields): Kind {
  const [group, version, kind] = [fields.text('group'), fields.text('version'), fields.text('kind')];
  return { group, version, kind, apiVersion: group ? `${group}/${version}` : version };
}

function readPeriod(fields: Fields): number {
  const text = fields.text('reconcilePeriod') || '0';
  const period = parseDuration(text);
  if (period !== undefined) return period;
  const message = `reconcilePeriod must be a duration such as 30s or 1h30m, got '${text}'`;
  throw new InputError(message, fields.place('reconcilePeriod'));
}

function readFinalizer(fields: Fields, usual: Content, where: Surroundings): Finalizer {
  const [name, content, vars] = [fields.text('name'), readContent(fields, where), fields.data('vars')];
  if (!name) throw new InputError('a finalizer must have a name', fields.place());
  if (!content && Object.keys(vars).length === 0) {
    throw new InputError('a finalizer must have a role, a playbook or vars', fields.place());
  }
  return { name, content: content ?? usual, vars };
}
