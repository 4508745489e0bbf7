import { dirname } from 'node:path';
import { type Dict, dictOf } from '../../modules/values/value.ts';
import { placeOf, placeOfValue } from '../../modules/values/yaml/places.ts';
import { playArgumentCheck } from './argument-checks.ts';
import { type LoadContext, loadEach, type Project } from './context.ts';
import { PlaybookError } from './errors.ts';
import { asList, checkKeywords, entriesOf, keywordOf } from './keywords.ts';
import { type Play, type PlayFrame, type Scope, type Step, type Task, tasksOf } from './model.ts';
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
  const frame = playFrame(source, outer);
  const context = loadContext(project, frame);
  const scope: Scope = { ...extendScope(outer, source), vars: [], files: outer.files.slice(-1) };
  const section = (name: string, inner = scope): Promise<Step[]> =>
    context.loadSteps(source.get(name) ?? null, inner, placeOfValue(source, name));

  const roles = await loadRoles(source, scope, context);
  frame.handlers.push(...tasksOf(await section('handlers', { ...scope, when: [], inHandlers: true })));
  const sections = [await section('pre_tasks'), [...roles, ...(await section('tasks'))], await section('post_tasks')];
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

function loadRoles(source: Dict, scope: Scope, context: LoadContext): Promise<Step[]> {
  const roles = keywordOf(source, 'roles');
  if (roles && !Array.isArray(roles.value)) throw new PlaybookError('roles must be a list', roles.place);
  return loadEach(entriesOf(source, 'roles'), context, async (entry) => {
    const step = await loadRoleEntry(entry, scope, context);
    context.play.roles.push(step.role);
    if (!context.settings.privateRoleVars) context.play.publicRoles.push(step.role);
    return step;
  });
}

function gatheringTask(source: Dict, scope: Scope, context: LoadContext): Promise<Task> {
  const args = new Map(
    [...source].filter(([key]) => key === 'gather_subset' || key === 'gather_timeout' || key === 'fact_path'),
  );
  // A play with tags gathers only when they are selected.
  const tags = scope.tags.length > 0 ? [] : ['always'];
  return loadTask(dictOf({ name: 'Gathering Facts', 'ansible.builtin.setup': args, tags }), scope, context);
}
