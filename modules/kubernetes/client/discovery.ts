import { messageOf } from '../../values/errors.ts';
import type { Json } from '../../values/json.ts';
import { objectsAt, textAt, textsAt } from '../model/object.ts';
import { groupOf, type ResourceType } from '../model/resource-type.ts';
import { ignoreStatus } from './errors.ts';
import type { ApiRequest } from './request.ts';

export interface ApiVersion {
  readonly apiVersion: string;
  readonly preferred: boolean;
  /** The kinds, where the server listed them along with the groups. */
  readonly types?: readonly ResourceType[] | undefined;
  /** The server says that it cannot reach this API. */
  readonly stale?: boolean;
}

export type Fetch = (request: ApiRequest) => Promise<Json>;

const AGGREGATED = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json';

/** What one cluster serves. Only the API that a task names is asked for, and a miss asks again. */
export class Discovery {
  private readonly typesByVersion = new Map<string, readonly ResourceType[]>();
  private groups: readonly ApiVersion[] | undefined;

  /** A kind of one API version. A bare version such as `v1` also finds other groups' kinds, after the core's. */
  async find(fetch: Fetch, kind: string, apiVersion: string): Promise<ResourceType | undefined> {
    if (apiVersion.includes('/')) return this.findIn(fetch, kind, apiVersion);
    return this.search(fetch, kind, (candidate) => candidate === apiVersion || candidate.endsWith(`/${apiVersion}`));
  }

  /** A kind as kubectl and oc take it: `dc`, `configmaps`, `deployment.apps`, `deployments.v1.apps`. */
  findNamed(fetch: Fetch, written: string): Promise<ResourceType | undefined> {
    const [name = '', ...rest] = written.split('.');
    const qualifier = rest.join('.').toLowerCase();
    return this.search(fetch, name, (candidate) => {
      const group = groupOf(candidate);
      const full = `${candidate.split('/').at(-1)}.${group}`;
      return !qualifier || `${group}.`.startsWith(`${qualifier}.`) || full === qualifier;
    });
  }

  /** Every API version outside the core, in the server's order of preference. */
  async versions(fetch: Fetch): Promise<readonly ApiVersion[]> {
    this.groups ??= readGroups(
      await fetch({ path: '/apis', accept: AGGREGATED, what: 'Failed to list the API groups' }),
    );
    return this.groups;
  }

  /** The kinds of an API version, asked for now. None if it is not served. */
  async load(fetch: Fetch, apiVersion: string, retry = true): Promise<readonly ResourceType[]> {
    const request = { path: apiPath(apiVersion), what: `Failed to discover the API ${apiVersion}`, retry };
    const list = await (apiVersion === 'v1' ? fetch(request) : fetch(request).catch(ignoreStatus(404)));
    // Every cluster has the core API. A 404 means "no such kind" only from something that serves that.
    if (list === undefined && !this.typesByVersion.has('v1')) await this.load(fetch, 'v1');
    const types = readResourceList(apiVersion, list);
    this.typesByVersion.set(apiVersion, types);
    return types;
  }

  forget(): void {
    this.typesByVersion.clear();
    this.groups = undefined;
  }

  private async findIn(fetch: Fetch, name: string, apiVersion: string): Promise<ResourceType | undefined> {
    return pick(this.typesByVersion.get(apiVersion) ?? [], name) ?? pick(await this.load(fetch, apiVersion), name);
  }

  private async search(
    fetch: Fetch,
    name: string,
    accepts: (apiVersion: string) => boolean,
  ): Promise<ResourceType | undefined> {
    const core = accepts('v1') && pick(this.typesByVersion.get('v1') ?? (await this.load(fetch, 'v1')), name);
    if (core) return core;
    const typesOf = (version: ApiVersion): readonly ResourceType[] | undefined =>
      version.stale && !version.types?.length
        ? undefined
        : (version.types ?? this.typesByVersion.get(version.apiVersion));
    /** The kind, and the APIs that come before it and whose kinds are not known. Any of them may have a namesake. */
    const seek = (versions: readonly ApiVersion[]): [ResourceType | undefined, ApiVersion[]] => {
      const found = pick(
        versions.flatMap((version) => typesOf(version) ?? []),
        name,
      );
      const place = found && versions.findIndex(({ apiVersion }) => apiVersion === found.apiVersion);
      return [found, versions.slice(0, place).filter((version) => !typesOf(version) || (!found && version.stale))];
    };
    const [known, doubts] = seek(this.groups?.filter(({ apiVersion }) => accepts(apiVersion)) ?? []);
    if (known && doubts.length === 0) return known;
    this.groups = undefined;
    const versions = (await this.versions(fetch)).filter(({ apiVersion }) => accepts(apiVersion));
    const unlisted = versions.filter(({ types, stale }) => !types && !stale);
    // One broken group must not hold up the rest, so patience comes only where it may matter.
    await Promise.allSettled(unlisted.map(({ apiVersion }) => this.load(fetch, apiVersion, false)));
    const failed = seek(versions)[1].filter(({ stale }) => !stale);
    await Promise.all(failed.map(({ apiVersion }) => this.load(fetch, apiVersion))).catch((error: unknown) => {
      throw new Error(`Could not tell whether the cluster has the kind ${name}. ${messageOf(error)}`);
    });
    const [found, down] = seek(versions);
    if (down.length === 0) return found;
    const outcome = found ? `Found the kind ${name} in ${found.apiVersion}` : `Found no kind ${name}`;
    const unasked = down.map(({ apiVersion }) => apiVersion).join(', ');
    throw new Error(`${outcome}, but could not ask ${unasked}: unavailable. Name the kind's group.`);
  }
}

export function apiPath(apiVersion: string): string {
  return `${apiVersion.includes('/') ? '/apis' : '/api'}/${apiVersion.split('/', 2).map(encodeURIComponent).join('/')}`;
}

function pick(types: readonly ResourceType[], name: string): ResourceType | undefined {
  const lower = name.toLowerCase();
  return (
    types.find(({ kind }) => kind === name) ??
    types.find(({ plural, singular }) => plural === lower || singular === lower) ??
    types.find(({ kind, shortNames }) => kind.toLowerCase() === lower || shortNames.includes(lower))
  );
}

function readResourceList(apiVersion: string, list: Json | undefined): ResourceType[] {
  const resources = objectsAt(list, 'resources');
  const names = resources.map((resource) => String(resource.name));
  const types = resources
    .filter(({ name }) => !String(name).includes('/'))
    .map((resource) => ({
      ...sharedFields(apiVersion, resource),
      kind: String(resource.kind),
      plural: String(resource.name),
      singular: textAt(resource, 'singularName') ?? String(resource.kind).toLowerCase(),
      namespaced: resource.namespaced === true,
      subresources: names
        .filter((name) => name.startsWith(`${resource.name}/`))
        .map((name) => name.replace(/.*\//, '')),
    }));
  return storedFirst(types);
}

function readGroups(answer: Json): ApiVersion[] {
  const listed = objectsAt(answer, 'groups').flatMap((group) => {
    const preferred = textAt(group, 'preferredVersion.groupVersion');
    return objectsAt(group, 'versions')
      .map(({ groupVersion }) => ({ apiVersion: String(groupVersion), preferred: groupVersion === preferred }))
      .sort((a, b) => Number(b.preferred) - Number(a.preferred));
  });
  const aggregated = objectsAt(answer, 'items').flatMap((group) =>
    objectsAt(group, 'versions').map((version, index) => {
      const apiVersion = `${textAt(group, 'metadata.name')}/${version.version}`;
      const types = objectsAt(version, 'resources').map((resource) => ({
        ...sharedFields(apiVersion, resource),
        kind: textAt(resource, 'responseKind.kind') ?? '',
        plural: String(resource.resource),
        singular: textAt(resource, 'singularResource') ?? '',
        namespaced: resource.scope === 'Namespaced',
        subresources: objectsAt(resource, 'subresources').map(({ subresource }) => String(subresource)),
      }));
      return { apiVersion, preferred: index === 0, types: storedFirst(types), stale: version.freshness === 'Stale' };
    }),
  );
  return [...listed, ...aggregated];
}

function sharedFields(
  apiVersion: string,
  resource: Json,
): Pick<ResourceType, 'apiVersion' | 'group' | 'shortNames' | 'categories' | 'verbs'> {
  return {
    apiVersion,
    group: groupOf(apiVersion),
    shortNames: textsAt(resource, 'shortNames'),
    categories: textsAt(resource, 'categories'),
    verbs: textsAt(resource, 'verbs'),
  };
}

/** OpenShift serves the kind Template as both `processedtemplates` and `templates`. Only the second stores it. */
function storedFirst(types: ResourceType[]): ResourceType[] {
  return types.sort((a, b) => Number(b.verbs.includes('get')) - Number(a.verbs.includes('get')));
}
