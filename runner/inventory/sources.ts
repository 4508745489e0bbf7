import { readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '../../modules/values/errors.ts';
import { str } from '../../modules/values/text.ts';
import { dictOf, isDict } from '../../modules/values/value.ts';
import { placeOfKey } from '../../modules/values/yaml/places.ts';
import type { PlaybookFiles, Warn } from '../playbook/files.ts';
import { isFile, isFolder } from '../playbook/paths.ts';
import { isProgram } from '../settings/programs.ts';
import type { Settings, Surroundings } from '../settings/settings.ts';
import { groupNamer } from './group-names.ts';
import { readIniInventory } from './ini.ts';
import { Inventory } from './inventory.ts';
import { expandHostName } from './ranges.ts';
import { readScriptInventory } from './script.ts';
import { readYamlInventory } from './yaml.ts';

interface Reader extends Surroundings {
  readonly files: PlaybookFiles;
  readonly warn: Warn;
}

const IGNORED_IN_FOLDERS =
  /^\.|^(host_vars|group_vars|vars_plugins)$|(~|\.(pyc|pyo|swp|bak|rpm|md|txt|rst|orig|cfg|retry))$/;

/** Reads files, folders, scripts and comma lists into one inventory. */
export async function loadInventory(
  sources: readonly string[],
  reader: Reader,
  settings: Settings,
): Promise<Inventory> {
  const inventory = new Inventory(settings.hashBehaviour === 'merge', groupNamer(settings.groupNames, reader.warn));
  for (const source of sources) {
    const path = resolve(reader.cwd, source);
    if (isFolder(path) || isFile(path)) {
      inventory.sources.push(path);
      inventory.folders.push(isFolder(path) ? path : dirname(path));
      await readPath(path, inventory, reader);
    } else if (source.includes(',')) {
      inventory.sources.push(source);
      for (const written of source.split(',').flatMap((part) => part.trim() || [])) {
        const { names, port } = expandHostName(written);
        for (const name of names)
          inventory.addHost(name, 'ungrouped', dictOf(port === undefined ? {} : { ansible_port: port }));
      }
    } else if (source !== '/etc/ansible/hosts') {
      reader.warn(`Unable to parse ${path} as an inventory source: it does not exist`);
    }
  }
  return inventory;
}

async function readPath(path: string, inventory: Inventory, reader: Reader): Promise<void> {
  if (isFolder(path)) {
    const names = readdirSync(path).filter((name) => !IGNORED_IN_FOLDERS.test(name));
    for (const name of names.sort()) await readPath(join(path, name), inventory, reader);
    return;
  }
  const origin = dictOf({ inventory_file: path, inventory_dir: dirname(path) });
  if (isProgram(path)) return readScriptInventory(path, inventory, origin, reader);
  const source = reader.files.source(path);
  const firstLine = /^[ \t]*[^#;\s].*/m.exec(source.text)?.[0] ?? '';
  if (!/\.(ya?ml|json)$/.test(path) && !/^\s*(---|\{|[\w.-]+:(\s|$))/.test(firstLine)) {
    return readIniInventory(source, inventory, origin, reader.files.author);
  }
  const groups = reader.files.parse(source) ?? new Map();
  if (!isDict(groups)) throw new InputError('a YAML inventory must be a dictionary of groups', { source, offset: 0 });
  const plugin = groups.get('plugin');
  if (typeof plugin === 'string') {
    const advice = "Save its hosts with 'ansible-inventory --list --yaml', or use 'playshift wrap ansible-playbook'.";
    throw new InputError(
      `playshift does not run the inventory plugin '${str(plugin)}'. ${advice}`,
      placeOfKey(groups, 'plugin'),
    );
  }
  readYamlInventory(groups, inventory, origin, reader.warn);
}
