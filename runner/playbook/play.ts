import { dirname } from 'node:path';
import { type Dict, dictOf } from '../../modules/values/value.ts';
import { placeOf, placeOfValue } from '../../modules/values/yaml/places.ts';
import { playArgumentCheck } from './argument-checks.ts';
import { type LoadContext, loadEach, type Project } from './context.ts';
import { PlaybookError } from './errors.ts';
import { addHandlers, handlerLists } from './handlers.ts';
import { asList, checkKeywords, entriesOf, keywordOf } from './keywords.ts';
import type { Play, PlayFrame, RoleStep, Scope, Step, Task } from './model.ts';
import { loadRoleEntry } from './roles.ts';
import { extendScope, varsOf } from './scope.ts';
import { loadContext } from './steps.ts';
import { loadTask } from './task.ts';

/** `outer` holds the playbook's path and what its `import_playbook` set. */
export async function loadPlay(source: Dict, outer: Scope, project: Project): Promise<Play> {
  checkKeywords(source, 'Play');
  const place = placeOf(source);
  if (!asList(source.get('hosts')).some(Boolean)) {
    throw new PlaybookError("The field 'hosts' is required and cannot be empty.", place);
  }
  if (source.has('user') && source.has('remote_user'))
    throw new PlaybookError("both 'user' and 'remote_user' are set: keep only remote_user", place);
  const frame = playFrame(source, outer);
  const context = loadContext(project, frame);
  const scope: Scope = { ...extendScope(outer, source), vars: [], files: outer.files.slice(-1) };
  const section = (name: string, inner = scope): Promise<Step[]> =>
    context.loadSteps(source.get(name) ?? null, inner, placeOfValue(source, name));

  const roles = await loadRoles(source, scope, context);
  const imported = frame.handlers.splice(0);
  const own = handlerLists(await section('handlers', { ...scope, when: [], inHandlers: true }));
  for (const lists of [...roles.map(({ handlers }) => handlers), own]) addHandlers(frame, lists);
  for (const list of imported) addHandlers(frame, [list]);
  // Roles that these import come in this order, which decides among their variables and handlers.
  const [preTasks, postTasks, tasks] = [
    await section('pre_tasks'),
    await section('post_tasks'),
    await section('tasks'),
  ];
  const sections = [preTasks, [...roles, ...tasks], postTasks];
  const gatherFacts = source.get('gather_facts') === false ? undefined : await gatheringTask(source, scope, context);
  const validation = await context.loadSteps(await playArgumentCheck(scope, context), scope, place);
  return { ...frame, place, scope, sections, gatherFacts, validation };
}

export function playFrame(source: Dict, outer: Scope): PlayFrame {
  return {
    source,
    folder: dirname(outer.files.at(-1) ?? '.'),
    vars: [varsOf(source), ...outer.vars.toReversed()],
    publicRoles: [],
    roles: [],
    handlers: [],
  };
}

function loadRoles(source: Dict, scope: Scope, context: LoadContext): Promise<RoleStep[]> {
  const roles = keywordOf(source, 'roles');
  if (roles && !Array.isArray(roles.value)) throw new PlaybookError('roles must be a list', roles.place);
  let listed = 0;
  return loadEach(entriesOf(source, 'roles'), context, async (entry) => {
    const step = await loadRoleEntry(entry, scope, context);
    // Listed roles come before all that they import.
    context.play.roles.splice(listed, 0, step.role);
    if (!context.settings.privateRoleVars) context.play.publicRoles.splice(listed, 0, step.role);
    listed++;
    return step;
  });
}

function gatheringTask(source: Dict, scope: Scope, context: LoadContext): Promise<Task> {
  const args = new Map(
    [...source].filter(([key]) => key === 'gather_subset' || key === 'gather_timeout' || key === 'fact_path'),
  );
  // A play with tags gathers only when they are selected.
  const tags = scope.tags.length > 0 ? [] : ['always'];
  return loadTask(dictOf({ name: 'Gathering Facts', 'ansible.builtin.gather_facts': args, tags }), scope, context);
}
