import { join, resolve } from 'node:path';
import { own } from '../../kubernetes/model/object.ts';
import { readText } from '../../sdk/files/text.ts';
import type { ModuleContext } from '../../sdk/module.ts';
import { expandPath } from '../../sdk/paths.ts';
import { InputError, messageOf } from '../../values/errors.ts';
import { isJsonObject, type Json, type JsonObject } from '../../values/json.ts';
import { stringifyJson } from '../../values/json-dump.ts';
import { parseJson } from '../../values/json-parse.ts';
import type { Flags, Helm } from '../program/run.ts';
import { type Assignment, parseAssignments, type ValueType } from './assignments.ts';
import { openValuesFile } from './files.ts';
import { assign, layOver } from './layers.ts';
import type { Reading } from './read.ts';
import type { WholeNumber } from './whole-numbers.ts';

export interface ValueArguments {
  readonly values_files: readonly string[];
  readonly release_values: JsonObject;
  readonly set_values: readonly { readonly value: string; readonly value_type: ValueType }[];
}

/** The values of every source, merged. */
export interface Values extends Reading {
  readonly wholeNumbers: readonly WholeNumber[];
  /** Writes what is not in a file yet to private ones, and gives the flags that lead helm to all of them. */
  flags(): Flags;
}

type Typed = Assignment & { readonly type: ValueType };

/** The order in which helm applies its --set flags. */
const TYPES = ['json', 'raw', 'string', 'file'] as const;

export async function gatherValues(helm: Helm, args: ValueArguments): Promise<Values> {
  const opened = await Promise.all(args.values_files.map((file) => openValuesFile(helm, file)));
  const files = opened.map(({ path }) => path);
  const readings = opened.map(({ reading }): Reading => reading ?? { values: {}, sure: false });
  const assignments = readAssignments(args.set_values, helm.context);
  helm.privacy.keep([
    ...readings.map(({ values }) => values),
    args.release_values,
    assignments.map(({ value }) => value),
  ]);
  const sure = readings.every((reading) => reading.sure);
  const editsList = assignments.some(({ path }) => path.some((step) => typeof step === 'number'));
  const problems = readings.flatMap(({ problem }) => problem ?? []);
  // Values must be known to be kept out of errors, and a list to be edited.
  const unread = problems.length > 0 || opened.some(({ reading }) => !reading) || (!sure && editsList);
  const filed = unread
    ? await askHelm(helm, files, problems)
    : readings.map(({ values }) => values).reduce(layOver, {});
  const values = assignments.reduce(
    (all, { path, value }) => assign(all, path, value),
    layOver(filed, args.release_values),
  );
  let flags: Flags | undefined;
  const write = (): Flags => {
    const layers = [args.release_values, ...layersFor(assignments, values)].filter(
      (one) => Object.keys(one).length > 0,
    );
    const written = layers.map((layer) => helm.write('values.json', asYaml(layer)));
    return { values: [...files, ...written].map(csvField) };
  };
  return { values, sure, wholeNumbers: wholeNumbersOf(assignments, values), flags: () => (flags ??= write()) };
}

function readAssignments(given: ValueArguments['set_values'], { cwd, env }: ModuleContext): Typed[] {
  const all = given.flatMap(({ value, value_type: type }, index) => {
    try {
      const readFile = (path: string): string => readText(resolve(cwd, expandPath(path, env)));
      // Helm 4 also takes a whole object.
      const whole = type === 'json' && /^\s*\{/.test(value) && parseAssignments(`all=${value}`, type, readFile)[0];
      return (whole ? leavesOf(whole.value, []) : parseAssignments(value, type, readFile)).map((one) => ({
        ...one,
        type,
      }));
    } catch (error) {
      throw new InputError(`Item ${index + 1} of set_values: ${messageOf(error)}`);
    }
  });
  return TYPES.flatMap((type) => all.filter((assignment) => assignment.type === type));
}

function leavesOf(value: Json, path: Assignment['path']): Assignment[] {
  if (!isJsonObject(value) || (path.length > 0 && Object.keys(value).length === 0)) return [{ path, value }];
  return Object.entries(value).flatMap(([key, inner = null]) => leavesOf(inner, [...path, key]));
}

/** Files that do what the assignments would. A list is written whole, and a null first clears a map that is replaced. */
function layersFor(assignments: readonly Assignment[], merged: JsonObject): JsonObject[] {
  const clearings: JsonObject[] = [];
  let result: JsonObject = {};
  for (const { path } of assignments) {
    const index = path.findIndex((step) => typeof step === 'number');
    const keys = index < 0 ? path : path.slice(0, index);
    const final = valueOn(merged, keys);
    if (final === undefined) continue;
    if (isJsonObject(final)) clearings.push(assign({}, keys, null));
    result = assign(result, keys, final);
  }
  return [...clearings, result];
}

/** Those of `raw` assignments that no later one has replaced. */
function wholeNumbersOf(assignments: readonly Typed[], merged: JsonObject): WholeNumber[] {
  return assignments
    .filter(({ type }) => type === 'raw')
    .flatMap(({ path, value }): Assignment[] =>
      Array.isArray(value) ? value.map((item, at) => ({ path: [...path, at], value: item })) : [{ path, value }],
    )
    .filter((one): one is WholeNumber => typeof one.value === 'number' || typeof one.value === 'bigint')
    .filter(({ path, value }) => valueOn(merged, path) === value);
}

function valueOn(root: Json | undefined, path: Assignment['path']): Json | undefined {
  return path.reduce<Json | undefined>(
    (owner, step) => (typeof step === 'string' ? own(owner, step) : Array.isArray(owner) ? owner[step] : undefined),
    root,
  );
}

/** The files' values as helm reads them, from a chart that only prints them. `problems` explain a refusal. */
async function askHelm(helm: Helm, files: readonly string[], problems: readonly string[]): Promise<JsonObject> {
  const chart = helm.path('echo');
  helm.write('', 'apiVersion: v2\nname: echo\nversion: 0.1.0\n', join(chart, 'Chart.yaml'));
  helm.write('', 'values: {{ toJson .Values | b64enc }}\n', join(chart, 'templates/values.yaml'));
  const ran = await helm.attempt({ words: 'template', flags: { values: files.map(csvField) }, operands: [chart] });
  if (ran.rc !== 0) throw helm.failure(ran, problems);
  const values = parseJson(Buffer.from(/^values: (.*)/m.exec(ran.stdout)?.[1] ?? '', 'base64').toString());
  helm.privacy.keep(values);
  return isJsonObject(values) ? values : {};
}

/** JSON quotes every text, so that `y` and `1e3` stay text. YAML needs a few more characters escaped. */
function asYaml(values: JsonObject): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return stringifyJson(values).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, escaped);
}

/** Helm reads the flag's text as a line of CSV. */
function csvField(path: string): string {
  return /[",\n]/.test(path) ? `"${path.replaceAll('"', '""')}"` : path;
}
