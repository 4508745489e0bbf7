import { str } from '../../modules/values/text.ts';
import { type Dict, isDict, typeName, type Value } from '../../modules/values/value.ts';
import { placeOfKey } from '../../modules/values/yaml/places.ts';
import { PlaybookError } from './errors.ts';
import { entriesOf, keywordOf, NEAREST_WINS } from './keywords.ts';
import type { Defaults, Keyword, Scope } from './model.ts';
import { variableNameProblem } from './variable-names.ts';

export const EMPTY_SCOPE: Scope = {
  keywords: new Map(),
  when: [],
  tags: [],
  environment: [],
  moduleDefaults: new Map(),
  collections: [],
  home: undefined,
  vars: [],
  params: [],
  role: undefined,
  files: [],
  inHandlers: false,
};

/** The scope inside a play, role, block or task that has the keywords of `source`. */
export function extendScope(outer: Scope, source: Dict): Scope {
  let scope = outer;
  for (const key of source.keys()) {
    const name = str(key);
    const extend = NEAREST_WINS.has(name) ? nearestWins : EXTENSIONS.get(name);
    if (extend && source.get(key) !== null) scope = { ...scope, ...extend(scope, source, name) };
  }
  return scope;
}

/** The `vars` keyword. */
export function varsOf(source: Dict): Dict {
  const { value = new Map(), place } = keywordOf(source, 'vars') ?? {};
  if (!isDict(value)) throw new PlaybookError(`vars must be a dictionary, got ${typeName(value)}`, place);
  for (const name of value.keys()) {
    const problem = variableNameProblem(name);
    if (problem) throw new PlaybookError(problem, placeOfKey(value, name));
  }
  return value;
}

type Extension = (scope: Scope, source: Dict, name: string) => Partial<Scope>;

const nearestWins: Extension = (scope, source, name) => {
  const keyword = keywordOf(source, name);
  if (name === 'debugger' && keyword && keyword.value !== 'never') {
    throw new PlaybookError("playshift has no task debugger: 'debugger' can only be 'never'", keyword.place);
  }
  if (!keyword) return {};
  return { keywords: new Map(scope.keywords).set(name, { ...keyword, outer: scope.keywords.get(name) }) };
};

const EXTENSIONS = new Map<string, Extension>([
  ['when', (scope, source) => ({ when: [...scope.when, ...entriesOf(source, 'when')] })],
  ['environment', (scope, source) => ({ environment: [...scope.environment, ...entriesOf(source, 'environment')] })],
  ['tags', (scope, source) => ({ tags: [...scope.tags, ...tagsOf(source.get('tags') ?? null)] })],
  ['vars', (scope, source) => ({ vars: [...scope.vars, varsOf(source)] })],
  [
    'collections',
    ({ home }, source) => ({
      collections: [...(home ? [home] : []), ...entriesOf(source, 'collections').map(({ value }) => str(value))],
    }),
  ],
  [
    'module_defaults',
    (scope, source) => ({
      moduleDefaults: new Map([...scope.moduleDefaults, ...entriesOf(source, 'module_defaults').flatMap(defaultsOf)]),
    }),
  ],
]);

function tagsOf(value: Value): Value[] {
  if (typeof value === 'string') return value.split(',').map((tag) => tag.trim());
  return Array.isArray(value) ? value : [value];
}

function defaultsOf({ value, place }: Keyword): [string, Defaults][] {
  if (!isDict(value)) {
    throw new PlaybookError(
      `module_defaults must map module or group names to arguments, got ${typeName(value)}`,
      place,
    );
  }
  return Array.from(value, ([key, args]) => [
    str(key).replace(/^ansible\.(builtin|legacy)\./, ''),
    { value: args, place: placeOfKey(value, key), written: str(key) },
  ]);
}
