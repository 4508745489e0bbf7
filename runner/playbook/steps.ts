import type { Place } from '../../modules/values/place.ts';
import { str } from '../../modules/values/text.ts';
import { type Dict, isDict, typeName, type Value } from '../../modules/values/value.ts';
import { placeOf, placeOfValue } from '../../modules/values/yaml/places.ts';
import { type LoadContext, loadEach, type Project } from './context.ts';
import { PlaybookError } from './errors.ts';
import { checkIncludeArguments, loadRoleInclude, loadTaskFile } from './includes.ts';
import { asList, checkKeywords } from './keywords.ts';
import type { Block, PlayFrame, Scope, Step, Task } from './model.ts';
import { extendScope } from './scope.ts';
import { loadTask } from './task.ts';

export function loadContext(project: Project, play: PlayFrame): LoadContext {
  const context: LoadContext = {
    ...project,
    play,
    loadSteps: (list, scope, place) => loadSteps(list, scope, place, context),
  };
  return context;
}

/** A list of tasks and blocks, with its static imports followed. */
async function loadSteps(list: Value, scope: Scope, place: Place | undefined, context: LoadContext): Promise<Step[]> {
  if (list === null) return [];
  if (!Array.isArray(list)) {
    throw new PlaybookError(
      `expected a list of tasks, got ${typeName(list)}`,
      (isDict(list) && placeOf(list)) || place,
    );
  }
  // A dash with nothing after it is no task.
  const entries = [...list.entries()].filter(([, source]) => source !== null);
  return loadEach(entries, context, async ([index, source]) => {
    if (!isDict(source)) {
      throw new PlaybookError(`a task must be a dictionary, got ${typeName(source)}`, placeOfValue(list, index));
    }
    if (source.has('block') || source.has('rescue') || source.has('always')) return loadBlock(source, scope, context);
    return followImport(await loadTask(source, scope, context), context);
  });
}

async function loadBlock(source: Dict, outer: Scope, context: LoadContext): Promise<Block> {
  checkKeywords(source, 'Block');
  if (!source.has('block')) {
    throw new PlaybookError("'rescue' and 'always' cannot be used without 'block'", placeOf(source));
  }
  const inner = outer.inHandlers && asList(source.get('block')).find((entry) => isDict(entry) && entry.has('block'));
  if (inner && isDict(inner)) throw new PlaybookError('a block as a handler cannot hold another block', placeOf(inner));
  const scope = extendScope(outer, source);
  const section = (name: string): Promise<Step[]> =>
    context.loadSteps(source.get(name) ?? null, scope, placeOfValue(source, name));
  return {
    kind: 'block',
    isImported: false,
    block: await section('block'),
    rescue: await section('rescue'),
    always: await section('always'),
  };
}

async function followImport(task: Task, context: LoadContext): Promise<Step> {
  const { name } = task.action;
  if (!/^(import|include)_(tasks|role)$/.test(name)) return task;
  checkIncludeArguments(task);
  if (name.startsWith('include')) return task;
  const templar = await context.staticTemplar(context.play, task.scope);
  let args: Value | undefined;
  try {
    args = await templar.render(task.args);
  } catch (error) {
    const limit = 'A static import sees only play, role and extra variables, not facts or inventory.';
    if (error instanceof Error) error.message = `${error.message}. ${limit}`;
    throw error;
  }
  const rendered: Dict = isDict(args) ? args : new Map();
  if (name === 'import_role')
    return { ...(await loadRoleInclude(task, rendered, task.scope, context)), isImported: true };
  const file = str(rendered.get('file') ?? rendered.get('_raw_params') ?? '');
  const { steps } = await loadTaskFile(file, task.scope, task.place, context);
  return { kind: 'block', isImported: true, block: steps, rescue: [], always: [] };
}
