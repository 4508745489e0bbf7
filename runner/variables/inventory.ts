import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Dict } from '../../modules/values/value.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { PlaybookFiles } from '../playbook/files.ts';
import { findYamlFiles, isFolder } from '../playbook/paths.ts';

/** A host's variables from the inventory and from group_vars and host_vars, the weakest first. */
export class InventoryVariables {
  private readonly loaded = new Map<string, Dict[]>();
  private readonly listings = new Map<string, Set<string>>();
  private readonly byHost = new Map<string, { readonly stamp: string; readonly layers: Dict[] }>();

  constructor(
    readonly inventory: Inventory,
    private readonly files: PlaybookFiles,
  ) {}

  layers(name: string, playFolder: string): Dict[] {
    const stamp = `${this.inventory.version} ${playFolder}`;
    const known = this.byHost.get(name);
    if (known?.stamp === stamp) return known.layers;
    const host = this.inventory.find(name);
    const groups = host ? this.inventory.groupsOf(host) : [];
    const folders = [...new Set([...this.inventory.folders.filter((folder) => folder !== playFolder), playFolder])];
    const fromFiles = (kind: string, names: readonly string[]): Dict[] =>
      folders.flatMap((folder) => names.flatMap((entity) => this.read(join(folder, kind), entity)));
    const layers = [
      this.inventory.group('all').vars,
      ...groups.map(({ vars }) => withoutPriority(vars)),
      ...fromFiles('group_vars', ['all']),
      ...fromFiles(
        'group_vars',
        groups.map((group) => group.name),
      ),
      ...(host ? [host.vars] : []),
      ...fromFiles('host_vars', [name]),
    ];
    this.byHost.set(name, { stamp, layers });
    return layers;
  }

  private read(folder: string, entity: string): Dict[] {
    let listing = this.listings.get(folder);
    if (!listing) {
      const names = isFolder(folder) ? readdirSync(folder) : [];
      listing = new Set(names.flatMap((name) => [name, name.replace(/\.\w+$/, '')]));
      this.listings.set(folder, listing);
    }
    if (!listing.has(entity)) return [];
    const key = join(folder, entity);
    const layers =
      this.loaded.get(key) ??
      findYamlFiles(folder, entity, ['', '.yml', '.yaml', '.json']).map((path) => this.files.loadVariables(path));
    this.loaded.set(key, layers);
    return layers;
  }
}

/** In an inventory, `ansible_group_priority` orders the groups and is no variable. */
function withoutPriority(vars: Dict): Dict {
  return vars.has('ansible_group_priority')
    ? new Map([...vars].filter(([name]) => name !== 'ansible_group_priority'))
    : vars;
}
