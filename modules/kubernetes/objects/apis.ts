import { messageOf } from '../../values/errors.ts';
import type { JsonObject } from '../../values/json.ts';
import type { Cluster } from '../client/cluster.ts';
import type { ApiVersion } from '../client/discovery.ts';
import type { ResourceType } from '../model/resource-type.ts';

/** Every API version with its kinds. One that is unavailable has none, and a warning says so. */
export async function describeApis(cluster: Cluster): Promise<JsonObject> {
  const core = { apiVersion: 'v1', preferred: true, types: await cluster.discovery.load(cluster.request, 'v1') };
  const versions = [core, ...(await cluster.discovery.versions(cluster.request))];
  const entries = versions.map(async (version): Promise<[string, JsonObject]> => {
    const kinds = (await typesOf(cluster, version)).toReversed().map((type) => [
      type.kind,
      {
        categories: [...type.categories],
        name: type.plural,
        namespaced: type.namespaced,
        preferred: version.preferred,
        short_names: [...type.shortNames],
        singular_name: type.singular,
      },
    ]);
    return [version.apiVersion, Object.fromEntries(kinds)];
  });
  return Object.fromEntries(await Promise.all(entries));
}

/** Every kind once, in its preferred version. `unavailable` hears of each API that is left out, and may throw. */
export async function servedTypes(
  { discovery, request }: Cluster,
  unavailable: (apiVersion: string) => void,
): Promise<ResourceType[]> {
  const groups = (await discovery.versions(request)).map(async ({ apiVersion, types, stale }) => {
    const found = stale ? undefined : (types ?? (await discovery.load(request, apiVersion, false).catch(() => {})));
    if (!found) unavailable(apiVersion);
    return found ?? [];
  });
  const preferred = new Map<string, ResourceType>();
  for (const type of (await Promise.all([discovery.load(request, 'v1'), ...groups])).flat()) {
    const name = `${type.plural}.${type.group}`;
    if (!preferred.has(name)) preferred.set(name, type);
  }
  return [...preferred.values()];
}

async function typesOf(
  { discovery, request, context }: Cluster,
  { apiVersion, types, stale }: ApiVersion,
): Promise<readonly ResourceType[]> {
  if (stale) context.warn(`The API ${apiVersion} is unavailable.`);
  try {
    return types ?? (await discovery.load(request, apiVersion));
  } catch (error) {
    context.warn(messageOf(error));
    return [];
  }
}
