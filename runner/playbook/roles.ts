import { join, relative, resolve } from 'node:path';
import { readBoolean } from '../../modules/values/boolean.ts';
import { InputError } from '../../modules/values/errors.ts';
import type { Place } from '../../modules/values/place.ts';
import { repr, str } from '../../modules/values/text.ts';
import { type Dict, dictOf, isDict, typeName, type Value } from '../../modules/values/value.ts';
import { roleArgumentCheck } from './argument-checks.ts';
import { type LoadContext, loadEach } from './context.ts';
import { PlaybookError } from './errors.ts';
import { handlerLists } from './handlers.ts';
import { asList, entriesOf, KEYWORDS } from './keywords.ts';
import type { Keyword, RoleStep, RoleUse, Scope, Step } from './model.ts';
import { enterFile } from './nesting.ts';
import { findYamlFiles, isFile, isFolder, YAML_EXTENSIONS } from './paths.ts';
import { findRole } from './role-search.ts';
import { extendScope, varsOf } from './scope.ts';

type Part = 'tasks' | 'vars' | 'defaults' | 'handlers';

export interface RoleRequest {
  readonly name: string;
  readonly place: Place | undefined;
  /** Entry points other than `main`. */
  readonly from?: Readonly<Record<Part, string | undefined>>;
  readonly params?: Dict;
  readonly entryVars?: Dict;
  /** What, besides its path and entry points, makes this use differ from another. */
  readonly identity: Value;
  readonly allowDuplicates?: boolean;
  readonly validate?: boolean;
  readonly isDependency?: boolean;
}

/** An entry of a play's `roles` or a role's `dependencies`. Its keys that are no keywords are parameters. */
export async function loadRoleEntry(
  { value, place }: Keyword,
  outer: Scope,
  context: LoadContext,
  isDependency = false,
): Promise<RoleStep> {
  const source = isDict(value) ? value : dictOf({ role: value });
  const written = source.get('role') ?? source.get('name') ?? source.get('src') ?? null;
  if (typeName(written) !== 'str' && typeName(written) !== 'int') {
    throw new PlaybookError('this entry names no role', place);
  }
  const params: Dict = new Map([...source].filter(([key]) => !KEYWORDS.Role.has(str(key))));
  const scope = { ...extendScope(outer, source), vars: outer.vars };
  const templar = await context.staticTemplar(context.play, outer);
  const name = str((await templar.render(written)) ?? '');
  const identity = [params, ...['when', 'tags', 'vars'].map((keyword) => source.get(keyword) ?? null)];
  return loadRole({ name, place, params, entryVars: varsOf(source), identity, isDependency }, scope, context);
}

export async function loadRole(request: RoleRequest, outer: Scope, context: LoadContext): Promise<RoleStep> {
  const { place, from, isDependency = false } = request;
  const found = findRole(request.name, outer, place, context);
  for (let user = outer.role; isDependency && user; user = user.isDependency ? user.parent : undefined) {
    if (user.path === found.path) {
      throw new InputError(`A recursion loop was detected: the role '${found.fullName}' depends on itself`, place);
    }
  }
  const filesOf = (part: Part): string[] => roleFiles(found.path, part, from?.[part], place);
  const variables = (part: Part): Dict[] => filesOf(part).map((path) => context.files.loadVariables(path, place));
  const metaFile = (name: string): Dict | undefined =>
    findYamlFiles(join(found.path, 'meta'), name).map((path) => context.files.loadVariables(path, place))[0];
  const meta = metaFile('main') ?? new Map();
  const allowDuplicates = request.allowDuplicates ?? readBoolean(meta.get('allow_duplicates') ?? false);
  const role: RoleUse = {
    ...found,
    parent: outer.role,
    isDependency,
    dependencies: [],
    defaults: variables('defaults'),
    vars: variables('vars'),
    entryVars: request.entryVars ?? new Map(),
    params: request.params ?? new Map(),
    allowDuplicates: allowDuplicates ?? false,
    identity: `${found.path} ${JSON.stringify(from)} ${repr(request.identity)}`,
  };
  const collections = [...asList(found.collection ?? outer.home), ...asList(meta.get('collections'))].map(str);
  const scope: Scope = { ...outer, role, collections: collections.length > 0 ? collections : outer.collections };
  context.actions.addFolder(role.path);

  const dependencies = await loadEach(entriesOf(meta, 'dependencies'), context, async (entry) => {
    const dependency = await loadRoleEntry(entry, scope, context, true);
    role.dependencies.push(dependency.role);
    return dependency;
  });
  const load = (path: string, inner: Scope): Promise<Step[]> =>
    context.loadSteps(context.files.load(path, place), enterFile(inner, path, place), place);
  const handlers = dependencies.flatMap((dependency) => dependency.handlers);
  for (const path of filesOf('handlers'))
    handlers.push(...handlerLists(await load(path, { ...scope, inHandlers: true })));
  const specs = (metaFile('argument_specs') ?? meta).get('argument_specs');
  const check = request.validate === false ? [] : roleArgumentCheck(role, specs, from?.tasks ?? 'main');
  let steps = await context.loadSteps(check, scope, place);
  for (const path of filesOf('tasks')) steps = steps.concat(await load(path, scope));
  return { kind: 'role', isImported: false, role, dependencies, steps, handlers };
}

function roleFiles(rolePath: string, part: Part, from: string | undefined, place: Place | undefined): string[] {
  const folder = join(rolePath, part);
  if (!isFolder(folder)) return [];
  const name = relative(folder, resolve(folder, from ?? 'main'));
  if (name.startsWith('..')) {
    throw new PlaybookError(`${part}_from '${from}' is not inside the expected role path, ${folder}`, place);
  }
  const extensions = from === undefined ? YAML_EXTENSIONS : ['', ...YAML_EXTENSIONS];
  const found =
    part === 'vars' || part === 'defaults'
      ? findYamlFiles(folder, name, extensions)
      : extensions
          .map((extension) => join(folder, name + extension))
          .filter(isFile)
          .slice(0, 1);
  if (found.length === 0 && from !== undefined && from !== 'main') {
    throw new PlaybookError(`Could not find ${part}/${from} in the role`, place);
  }
  return found;
}
