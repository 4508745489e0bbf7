import { dirname, join, resolve } from 'node:path';
import { didYouMean } from '../../modules/sdk/suggest.ts';
import { readBoolean } from '../../modules/values/boolean.ts';
import { InputError } from '../../modules/values/errors.ts';
import type { Place } from '../../modules/values/place.ts';
import { str } from '../../modules/values/text.ts';
import { type Dict, isDict, typeName } from '../../modules/values/value.ts';
import type { LoadContext } from './context.ts';
import { PlaybookError } from './errors.ts';
import { addHandlers } from './handlers.ts';
import { checkKeywords } from './keywords.ts';
import type { RoleStep, Scope, Step, Task } from './model.ts';
import { enterFile } from './nesting.ts';
import { isFile } from './paths.ts';
import { loadRole } from './roles.ts';

const FILE_OPTIONS = ['file', '_raw_params'];
const ROLE_OPTIONS = [
  ...['name', 'role', '_raw_params', 'tasks_from', 'vars_from', 'defaults_from', 'handlers_from'],
  ...['allow_duplicates', 'public', 'rolespec_validate'],
];

export function checkIncludeArguments({ action: { name }, args, argumentTemplates, scope, place }: Task): void {
  const ofRole = name.endsWith('role');
  const known = [...(ofRole ? ROLE_OPTIONS : FILE_OPTIONS), ...(name.startsWith('include') ? ['apply'] : [])];
  const unknown = [...args.keys()].map(str).find((option) => !known.includes(option));
  if (unknown) throw new PlaybookError(`Invalid options for ${name}: ${unknown}.${didYouMean(unknown, known)}`, place);
  if (argumentTemplates.length === 0 && !known.slice(0, ofRole ? 3 : 2).some((option) => args.get(option))) {
    throw new PlaybookError(ofRole ? `${name} needs the name of a role` : `No file specified for ${name}`, place);
  }
  if (ofRole && scope.inHandlers) throw new PlaybookError(`a handler cannot be ${name}`, place);
  const apply = args.get('apply') ?? new Map();
  if (!isDict(apply)) throw new PlaybookError('apply must be a dictionary of keywords', place);
  checkKeywords(apply, 'Block');
}

/** Where `include_tasks` or `import_tasks` finds a file, or where it was expected. */
export function findTaskFile(name: string, scope: Scope, playFolder: string): string {
  const role = scope.role?.path;
  const folders = new Set([
    ...scope.files.toReversed().map((file) => dirname(file)),
    ...(role ? [join(role, scope.inHandlers ? 'handlers' : 'tasks'), join(role, 'tasks'), role] : []),
    playFolder,
    join(playFolder, 'tasks'),
  ]);
  const paths = Array.from(folders, (folder) => resolve(folder, name));
  return paths.find(isFile) ?? paths[0] ?? name;
}

export async function loadTaskFile(
  name: string,
  scope: Scope,
  place: Place | undefined,
  context: LoadContext,
): Promise<{ path: string; steps: Step[] }> {
  const path = findTaskFile(name, scope, context.play.folder);
  return {
    path,
    steps: await context.loadSteps(context.files.load(path, place), enterFile(scope, path, place), place),
  };
}

/** The role that an `import_role` or `include_role` task names, given its rendered arguments. */
export async function loadRoleInclude(
  task: Task,
  args: Dict,
  outer: Scope,
  context: LoadContext,
  loopVars?: Dict,
): Promise<RoleStep> {
  const text = (option: string): string | undefined => {
    const value = args.get(option) ?? null;
    if (isDict(value) || Array.isArray(value))
      throw new PlaybookError(`${option} must be text, got ${typeName(value)}`, task.place);
    return value === null ? undefined : str(value);
  };
  const flag = (option: string, fallback: boolean): boolean => {
    const value = readBoolean(args.get(option) ?? fallback);
    if (value === undefined) throw new InputError(`${option} must be true or false`, task.place);
    return value;
  };
  const { privateRoleVars, publicIncludes } = context.settings;
  const isPublic = flag('public', task.action.name === 'import_role' ? !privateRoleVars : publicIncludes);
  const allowDuplicates = flag('allow_duplicates', true);
  // The parameters of the role that includes beat the include's own variables.
  const scope = outer.role?.params.size ? { ...outer, params: [...outer.params, outer.role.params] } : outer;
  const step = await loadRole(
    {
      name: text('name') ?? text('role') ?? text('_raw_params') ?? '',
      place: task.place,
      from: {
        tasks: text('tasks_from'),
        vars: text('vars_from'),
        defaults: text('defaults_from'),
        handlers: text('handlers_from'),
      },
      identity: ['include', task.source.get('vars') ?? null, (loopVars && (allowDuplicates || loopVars)) ?? null],
      allowDuplicates,
      validate: flag('rolespec_validate', true),
    },
    scope,
    context,
  );
  context.play.roles.push(step.role);
  addHandlers(context.play, step.handlers);
  if (isPublic) {
    // Only the latest use of the same files can show through, so a loop of includes does not pile up.
    const { publicRoles } = context.play;
    const { path, vars, defaults } = step.role;
    const same = publicRoles.findIndex(
      (role) => role.path === path && role.vars[0] === vars[0] && role.defaults[0] === defaults[0],
    );
    if (same >= 0) publicRoles.splice(same, 1);
    publicRoles.push(step.role);
  }
  return step;
}
