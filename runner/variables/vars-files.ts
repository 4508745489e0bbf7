import { resolve } from 'node:path';
import type { Environment } from '../../modules/sdk/module.ts';
import { InputError } from '../../modules/values/errors.ts';
import { str } from '../../modules/values/text.ts';
import type { Dict } from '../../modules/values/value.ts';
import type { PlaybookFiles } from '../playbook/files.ts';
import { asList, entriesOf } from '../playbook/keywords.ts';
import type { PlayFrame } from '../playbook/model.ts';
import { findFile } from '../template/find-file.ts';
import type { Templar } from '../template/templar.ts';
import { UndefinedError } from '../template/undefined.ts';
import type { HostState } from './host-state.ts';
import type { Layer } from './layers.ts';

/** The `vars_files` of plays. A file's name may use facts and the files before it, so it is worked out for each task. */
export class VarsFiles {
  private readonly byPlay = new WeakMap<Dict, Map<string, Dict>>();

  constructor(
    private readonly files: PlaybookFiles,
    private readonly env: Environment,
  ) {}

  /** Adds a layer for each file. `templar` sees those added so far. */
  async add(layers: Layer[], play: PlayFrame, host: HostState | undefined, templar: () => Templar): Promise<void> {
    const loaded = this.byPlay.get(play.source) ?? new Map<string, Dict>();
    this.byPlay.set(play.source, loaded);
    const search = { searchPath: [], baseDirectory: play.folder, env: this.env };
    for (const { value, place } of entriesOf(play.source, 'vars_files')) {
      let names: string[];
      try {
        names = asList(typeof value === 'string' ? value : await templar().render(value)).map(str);
      } catch (error) {
        // Once facts are gathered, nothing more is expected.
        if (error instanceof UndefinedError && !host?.given.has('module_setup')) continue;
        throw error;
      }
      const key = names.join('\0');
      const path = loaded.has(key) ? undefined : names.map((name) => findFile(search, 'vars', name)).find(Boolean);
      if (path) loaded.set(key, this.files.loadVariables(path, place));
      const file = loaded.get(key);
      if (file) layers.push(file);
      else if (host) {
        const sought = names.map((name) => `'${resolve(play.folder, name)}'`).join(' or ');
        throw new InputError(`vars_files: Could not find or access ${sought}`, place);
      }
    }
  }
}
