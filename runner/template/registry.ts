import type { Filter, ForeignPlugins, Lookup, Test } from './plugins.ts';

export interface Plugins {
  filter: Filter;
  test: Test;
  lookup: Lookup;
}

export type PluginKind = keyof Plugins;

type Table<Plugin> = Readonly<Record<string, Plugin>>;
type Tables<Plugin> = readonly (() => Promise<Table<Plugin>>)[];

// No name is in two tables of a kind, so a search loads them only until it finds the name.
const TABLES: { readonly [Kind in PluginKind]: Tables<Plugins[Kind]> } = {
  filter: [
    async () => (await import('./filters/jinja.ts')).filters,
    async () => (await import('./filters/ansible.ts')).filters,
    async () => (await import('./collections/kubernetes.ts')).filters,
    async () => (await import('./collections/heat.ts')).filters,
  ],
  test: [async () => (await import('./tests/jinja.ts')).tests, async () => (await import('./tests/ansible.ts')).tests],
  lookup: [
    async () => (await import('./lookups/ansible.ts')).lookups,
    async () => (await import('./collections/kubernetes.ts')).lookups,
    async () => (await import('./collections/heat.ts')).lookups,
  ],
};

/** Old roles carry copies of these. */
const ALWAYS_OURS = /^(k8s|k8s_config_resource_name|kustomize)$/;

const found: { readonly [Kind in PluginKind]: Map<string, Plugins[Kind]> } = {
  filter: new Map(),
  test: new Map(),
  lookup: new Map(),
};

/** A plugin by its short or fully qualified name: ours, else a foreign one. One of ours is a promise only once. */
export function findPlugin<Kind extends PluginKind>(
  kind: Kind,
  name: string,
  foreign?: ForeignPlugins,
): Plugins[Kind] | Promise<Plugins[Kind] | undefined> {
  if (foreign?.mayReplace(kind, name) && !ALWAYS_OURS.test(name))
    return findForeign(kind, name, foreign).then((own) => own ?? search(kind, name, undefined));
  return found[kind].get(name) ?? search(kind, name, foreign);
}

/** The name of every plugin of a kind that playshift has. */
export async function pluginNames(kind: PluginKind): Promise<string[]> {
  const tables = await Promise.all(TABLES[kind].map((load) => load()));
  return tables.flatMap((table) => Object.keys(table));
}

async function search<Kind extends PluginKind>(
  kind: Kind,
  name: string,
  foreign: ForeignPlugins | undefined,
): Promise<Plugins[Kind] | undefined> {
  const key = name.replace(/^ansible\.(builtin|legacy)\./, '');
  for (const load of TABLES[kind]) {
    const table = await load();
    const plugin = Object.hasOwn(table, key) ? table[key] : undefined;
    if (plugin) {
      found[kind].set(name, plugin);
      return plugin;
    }
  }
  return foreign && findForeign(kind, name, foreign);
}

function findForeign<Kind extends PluginKind>(
  kind: Kind,
  name: string,
  foreign: { [Each in PluginKind]: (name: string) => Promise<Plugins[Each] | undefined> },
): Promise<Plugins[Kind] | undefined> {
  return foreign[kind](name);
}
