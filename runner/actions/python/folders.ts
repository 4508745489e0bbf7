import { readdirSync } from 'node:fs';
import { extname, join, parse } from 'node:path';
import { isFile, isFolder } from '../../playbook/paths.ts';
import type { Settings } from '../../settings/settings.ts';

export type Kind = 'module' | 'action' | 'filter' | 'test' | 'lookup';

/** Each kind's folder beside a playbook or in a role, and its setting. */
const PLACES = {
  module: ['library', 'library'],
  action: ['action_plugins', 'actionPlugins'],
  filter: ['filter_plugins', 'filterPlugins'],
  test: ['test_plugins', 'testPlugins'],
  lookup: ['lookup_plugins', 'lookupPlugins'],
} as const;

const NOT_A_MODULE = /(\.(py[co]|swp|bak|rpm|md|txt|rst|ya?ml|ini|ps1)|~)$/;

/** The user's own plugins: those beside playbooks, in roles and on the configured paths. */
export class OwnPlugins {
  /** Of playbooks and roles, in the order in which they were loaded. */
  readonly folders = new Set<string>();
  private readonly indexes = new Map<Kind, PluginFiles>();
  private readonly listings = new Map<string, PluginFiles>();

  constructor(private readonly settings: Settings) {}

  addFolder(folder: string): void {
    if (!this.folders.has(folder)) this.indexes.clear();
    this.folders.add(folder);
  }

  /** The same object for as long as no folder is added. */
  files(kind: Kind): PluginFiles {
    let index = this.indexes.get(kind);
    if (!index) {
      const beside = Array.from(this.folders, (folder) => join(folder, PLACES[kind][0]));
      const parts = [
        ...beside.map((folder) => this.listing(kind, folder, 0)),
        ...this.configured(kind).map((folder) => this.listing(kind, folder, 2)),
      ];
      index = firstOfEach(parts.flatMap((part) => [...part]));
      this.indexes.set(kind, index);
    }
    return index;
  }

  /** Every file, since two filter files of one name both count. */
  allFiles(kind: 'filter' | 'test'): string[] {
    this.files(kind);
    return [...this.listings].flatMap(([key, files]) => (key.startsWith(`${kind} `) ? [...files.values()] : []));
  }

  configured(kind: Kind): readonly string[] {
    return this.settings[PLACES[kind][1]];
  }

  private listing(kind: Kind, folder: string, depth: number): PluginFiles {
    const key = `${kind} ${depth} ${folder}`;
    const listing = this.listings.get(key) ?? pluginsIn(kind, folder, depth);
    this.listings.set(key, listing);
    return listing;
  }
}

/** Paths by plugin name. */
export type PluginFiles = ReadonlyMap<string, string>;

/** The plugins of a folder and of `depth` levels below it. A module may be in any language. */
export function pluginsIn(kind: Kind, folder: string, depth = 0): PluginFiles {
  if (!isFolder(folder)) return new Map();
  const paths = readdirSync(folder)
    .filter((name) => !/^(\.|__)/.test(name))
    .sort()
    .map((name) => join(folder, name));
  const own = paths
    .filter((path) => (kind === 'module' ? !NOT_A_MODULE.test(path) : extname(path) === '.py') && isFile(path))
    .map((path): [string, string] => [parse(path).name, path]);
  const below = depth > 0 ? paths.flatMap((path) => [...pluginsIn(kind, path, depth - 1)]) : [];
  return firstOfEach([...own, ...below]);
}

function firstOfEach(entries: readonly [string, string][]): PluginFiles {
  return new Map(entries.toReversed());
}
