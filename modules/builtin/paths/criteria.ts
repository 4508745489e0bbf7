import { readFileSync, type Stats } from 'node:fs';
import type { Arguments } from '#generated/specs/find.js';
import { codecFor } from '../../sdk/files/encoding.ts';
import { matchesGlob } from '../../sdk/files/glob.ts';
import { PERMISSION_BITS, resolveMode } from '../../sdk/files/mode.ts';
import { ModuleFailure } from '../../sdk/module.ts';
import { toValue } from '../../values/json.ts';
import { compileRegex } from '../../values/regex/index.ts';
import { typeName } from '../../values/value.ts';
import { TextDocument } from '../editing/document.ts';

export type Criterion = (found: { readonly name: string; readonly path: string; readonly status: Stats }) => boolean;

const SECONDS = { '': 1, s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const BYTES = { '': 1, b: 1, k: 2 ** 10, m: 2 ** 20, g: 2 ** 30, t: 2 ** 40 };
const KINDS: Readonly<Record<Arguments['file_type'], Criterion>> = {
  any: () => true,
  directory: ({ status }) => status.isDirectory(),
  file: ({ status }) => status.isFile(),
  link: ({ status }) => status.isSymbolicLink(),
};

/** The conditions that the arguments of `find` set, cheapest first. */
export function criteriaOf(args: Arguments): Criterion[] {
  return [KINDS[args.file_type], byName(args), byAge(args), bySize(args), byMode(args), byContent(args)].filter(
    (criterion) => criterion !== undefined,
  );
}

function byName({ patterns, excludes = [], use_regex, hidden }: Arguments): Criterion {
  const testOf = (pattern: string): ((name: string) => unknown) => {
    const compiled = use_regex ? compileRegex(pattern) : undefined;
    return (name) => (compiled ? compiled.match(name) : matchesGlob(name, pattern));
  };
  const [wanted, unwanted] = [patterns.map(testOf), excludes.map(testOf)];
  return ({ name }) =>
    (hidden || !name.startsWith('.')) &&
    (wanted.length === 0 || wanted.some((test) => test(name))) &&
    !unwanted.some((test) => test(name));
}

function byAge({ age, age_stamp }: Arguments): Criterion | undefined {
  if (age === undefined) return undefined;
  const [within, now] = [bound('age', age, SECONDS), Date.now() + 1];
  return ({ status }) => within((now - status[`${age_stamp}Ms`]) / 1000);
}

function bySize({ size }: Arguments): Criterion | undefined {
  if (size === undefined) return undefined;
  const within = bound('size', size, BYTES);
  return ({ status }) => !status.isFile() || within(status.size);
}

function byMode({ mode, exact_mode }: Arguments): Criterion | undefined {
  if (!mode) return undefined;
  if (typeof mode !== 'string') {
    throw new ModuleFailure(`mode must be text, so quote it: it is of type ${typeName(toValue(mode))}`);
  }
  const bits = resolveMode(mode, 0, false);
  return ({ status }) => (exact_mode ? (status.mode & PERMISSION_BITS) === bits : (status.mode & bits) !== 0);
}

function byContent({ contains, read_whole_file, encoding = 'utf-8', file_type }: Arguments): Criterion | undefined {
  if (contains === undefined || file_type !== 'file') return undefined;
  const [pattern, codec] = [compileRegex(contains), codecFor(encoding)];
  return ({ path }) => {
    const document = new TextDocument(codec.decode(readFileSync(path)));
    return read_whole_file
      ? pattern.search(document.text) !== undefined
      : document.lines().some(({ text }) => pattern.match(text));
  };
}

/** `5d` means at least that much, and `-5d` at most. */
function bound(name: string, text: string, units: Readonly<Record<string, number>>): (amount: number) => boolean {
  const [, count, unit = ''] = /^(-?\d+)([a-z]?)$/.exec(text.toLowerCase()) ?? [];
  const limit = Number(count) * Number(units[unit]);
  if (Number.isNaN(limit)) throw new ModuleFailure(`failed to process ${name}`, { [name]: text });
  return (amount) => (limit >= 0 ? amount >= limit : amount <= -limit);
}
