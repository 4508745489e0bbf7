import type { Filter, Lookup } from '../template/plugins.ts';

export interface CollectionPlugins {
  readonly filter: Readonly<Record<string, Filter>>;
  readonly lookup: Readonly<Record<string, Lookup>>;
}

/** The filters and lookups that playshift brings to Ansible, under each of their names. */
export async function loadPlugins(): Promise<CollectionPlugins> {
  const kubernetes = await import('../template/collections/kubernetes.ts');
  const heat = await import('../template/collections/heat.ts');
  // The collection's other lookups need no Python client, and stay its own.
  const lookups = Object.entries(kubernetes.lookups).filter(([name]) => /(?:^|\.)k8s$/.test(name));
  return { filter: { ...kubernetes.filters, ...heat.filters }, lookup: Object.fromEntries(lookups) };
}
