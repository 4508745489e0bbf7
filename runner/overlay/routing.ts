import type { CatalogEntry } from '../../modules/sdk/catalog.ts';
import type { CollectionPlugins } from './plugins.ts';

export const COLLECTION = 'playshift.core';
/** Ansible looks here for a short name that no plugin folder has. */
export const SHORT_NAMES = 'ansible.builtin';

type Route = { redirect: string } | { action_plugin: string };

/** The part of a collection's meta/runtime.yml that leads to playshift. */
export interface Routing {
  readonly plugin_routing: Record<string, Record<string, Route>>;
  readonly action_groups: Record<string, string[]>;
}

/** The `module_defaults` group that holds a collection's Kubernetes modules, where it is not `k8s`. */
const GROUPS: Readonly<Record<string, string>> = { 'community.okd': 'okd', 'redhat.openshift': 'openshift' };

/** The routing of playshift.core and of each collection that it stands in for. */
export function routeNames(modules: readonly CatalogEntry[], plugins: CollectionPlugins): Map<string, Routing> {
  const routings = new Map<string, Routing>();
  const route = (kind: string, written: string, target: string, group?: string): void => {
    const { collection, name } = split(written);
    const routing = routings.get(collection) ?? { plugin_routing: {}, action_groups: {} };
    routings.set(collection, routing);
    const full = `${COLLECTION}.${target}`;
    if (written !== full || kind === 'modules') {
      const entry = written === full ? { action_plugin: full } : { redirect: full };
      routing.plugin_routing[kind] = { ...routing.plugin_routing[kind], [name]: entry };
    }
    if (!group || collection === SHORT_NAMES || name !== target) return;
    const groupName = GROUPS[collection] ?? group;
    routing.action_groups[groupName] = [...(routing.action_groups[groupName] ?? []), name];
  };
  for (const { name, family, names } of modules) {
    const group = groupOf(name, family);
    for (const written of names) {
      route('modules', written, name, group);
      route('action', written, name);
    }
  }
  for (const kind of ['filter', 'lookup'] as const) {
    for (const written of Object.keys(plugins[kind])) route(kind, written, split(written).name);
  }
  return routings;
}

function groupOf(name: string, family: string): string | undefined {
  if (['helm', 'helm_info', 'helm_repository'].includes(name)) return 'helm';
  return family === 'kubernetes' ? 'k8s' : name.startsWith('oc_') ? 'oc' : undefined;
}

function split(written: string): { collection: string; name: string } {
  const dot = written.lastIndexOf('.');
  return { collection: dot < 0 ? SHORT_NAMES : written.slice(0, dot), name: written.slice(dot + 1) };
}
