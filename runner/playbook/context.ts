import type { Place } from '../../modules/values/place.ts';
import type { Value } from '../../modules/values/value.ts';
import type { Settings } from '../settings/settings.ts';
import type { Templar } from '../template/templar.ts';
import type { ActionResolver } from './actions.ts';
import type { Collections } from './collections.ts';
import type { PlaybookFiles, Warn } from './files.ts';
import type { PlayFrame, Scope, Step } from './model.ts';

/** What loading any playbook needs. */
export interface Project {
  /** Where the run was started. */
  readonly cwd: string;
  readonly settings: Settings;
  readonly files: PlaybookFiles;
  readonly collections: Collections;
  readonly actions: ActionResolver;
  readonly warn: Warn;
  /** Renders the names of static imports, with the variables that are known before any host is. */
  staticTemplar(play: PlayFrame, scope: Scope): Promise<Templar>;
  /** Takes the error of one task or role, so that loading goes on. Without it the first error is thrown. */
  readonly onError?: ((error: unknown) => void) | undefined;
}

export interface LoadContext extends Project {
  readonly play: PlayFrame;
  /** Loads a list of tasks. Roles hold tasks and tasks import roles, so each is handed the other. */
  loadSteps(list: Value, scope: Scope, place: Place | undefined): Promise<Step[]>;
}

/** Loads each entry of a list, passing over those whose error `onError` takes. */
export async function loadEach<Entry, Loaded>(
  entries: Iterable<Entry>,
  { onError }: Project,
  load: (entry: Entry) => Promise<Loaded>,
): Promise<Loaded[]> {
  const loaded: Loaded[] = [];
  for (const entry of entries) {
    try {
      loaded.push(await load(entry));
    } catch (error) {
      if (!onError) throw error;
      onError(error);
    }
  }
  return loaded;
}
