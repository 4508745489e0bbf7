import { dirname, join, resolve } from 'node:path';
import { InputError } from '../../modules/values/errors.ts';
import type { Place } from '../../modules/values/place.ts';
import { str } from '../../modules/values/text.ts';
import { type Dict, dictOf, isDict, typeName, type Value } from '../../modules/values/value.ts';
import { placeOf, placeOfValue } from '../../modules/values/yaml/places.ts';
import { splitFullName } from './collections.ts';
import { loadEach, type Project } from './context.ts';
import { PlaybookError } from './errors.ts';
import { checkKeywords, IMPORT_PLAYBOOK } from './keywords.ts';
import type { Play, Scope } from './model.ts';
import { isFile } from './paths.ts';
import { loadPlay, playFrame } from './play.ts';
import { EMPTY_SCOPE, extendScope } from './scope.ts';

/** The plays of a playbook and of all that it imports. A bare list of tasks is one play on localhost. */
export async function loadPlaybook(
  path: string,
  project: Project,
  outer = EMPTY_SCOPE,
  place?: Place,
): Promise<Play[]> {
  if (outer.files.includes(path))
    throw new PlaybookError(`A recursion loop was detected: ${path} imports itself`, place);
  const home = project.collections.holderOf(path) ?? outer.home;
  const scope: Scope = { ...outer, files: [...outer.files, path], home, collections: home ? [home] : [] };
  const entries = project.files.load(path, place) ?? [];
  if (!Array.isArray(entries)) {
    const where = isDict(entries) ? placeOf(entries) : place;
    throw new PlaybookError(`expected a list of plays, got ${typeName(entries)} in ${path}`, where);
  }
  if (entries.length === 0) throw new PlaybookError(`Empty playbook, nothing to do: ${path}`, place);
  project.collections.addPlaybookFolder(dirname(path));
  project.actions.addFolder(dirname(path));
  if (isTaskList(entries)) {
    const play = dictOf({ hosts: 'localhost', connection: 'local', gather_facts: false, tasks: entries });
    return [await loadPlay(play, scope, project)];
  }
  const plays = await loadEach(entries.entries(), project, async ([index, entry]) => {
    if (!isDict(entry)) {
      throw new PlaybookError(`a play must be a dictionary, got ${typeName(entry)}`, placeOfValue(entries, index));
    }
    const imported = importOf(entry);
    return imported === undefined
      ? [await loadPlay(entry, scope, project)]
      : importPlaybook(entry, imported, scope, project);
  });
  return plays.flat();
}

/** A playbook's path: a file, or `namespace.collection.name`. */
export function findPlaybook(name: string, folder: string, project: Project, place?: Place): string {
  const full = splitFullName(name);
  const collection = full && !isFile(resolve(folder, name)) && project.collections.find(full.collection);
  const inCollection = collection ? [join(collection, 'playbooks', ...full.name.split('.'))] : [];
  const path = [resolve(folder, name), ...inCollection.flatMap((stem) => [`${stem}.yml`, `${stem}.yaml`])].find(isFile);
  if (path === undefined)
    throw new InputError(`the playbook: ${name} could not be found`, place, { kind: 'playbook', name });
  return path;
}

const PLAY_MARKS = ['hosts', 'tasks', 'roles', 'pre_tasks', 'post_tasks', 'handlers'];

/** Whether a file's entries are tasks: none has a keyword that only plays have. */
function isTaskList(entries: readonly Value[]): boolean {
  return !entries.some(
    (entry) => isDict(entry) && (importOf(entry) !== undefined || PLAY_MARKS.some((key) => entry.has(key))),
  );
}

function importOf(entry: Dict): Value | undefined {
  return IMPORT_PLAYBOOK.map((key) => entry.get(key)).find((name) => name !== undefined);
}

async function importPlaybook(entry: Dict, written: Value, outer: Scope, project: Project): Promise<Play[]> {
  checkKeywords(entry, 'PlaybookInclude');
  const { when, tags, vars } = extendScope(outer, entry);
  const scope = { ...outer, when, tags, vars };
  const frame = playFrame(new Map(), scope);
  const templar = await project.staticTemplar(frame, EMPTY_SCOPE);
  const name = str((await templar.render(written)) ?? '').trim();
  const place = placeOf(entry);
  return loadPlaybook(findPlaybook(name, frame.folder, project, place), project, scope, place);
}
