import { InputError } from '../../values/errors.ts';
import { isJsonObject, type Json, type JsonObject } from '../../values/json.ts';
import { describeObject, isKubeObject, type KubeObject, objectsAt, type Target, textAt } from '../model/object.ts';
import type { ResourceType } from '../model/resource-type.ts';
import { localFieldMatcher } from '../model/selectors.ts';
import type { Write } from './change-set.ts';
import type { Cluster } from './cluster.ts';
import { apiPath } from './discovery.ts';
import { ApiError, hasStatus } from './errors.ts';
import type { ApiRequest, Query } from './request.ts';
import { carryOut } from './write.ts';

/** Which objects to list or watch. Without a namespace, those of all namespaces. */
export interface Selection {
  readonly namespace?: string | undefined;
  readonly labelSelector?: string | undefined;
  readonly fieldSelector?: string | undefined;
  /** Lets the server leave all but `metadata` out of a list. */
  readonly metadataOnly?: boolean | undefined;
}

export interface Listing {
  readonly items: KubeObject[];
  readonly resourceVersion: string | undefined;
}

export interface Page extends Listing {
  /** The token that asks for the next page, if there is one. */
  readonly next: string | undefined;
}

export interface CallOptions extends Pick<ApiRequest, 'query' | 'retry' | 'what'> {
  /** Such as `scale`, `status` or `eviction`. */
  readonly subresource?: string | undefined;
  /** A read that only leads to a write need not wait for a controller. */
  readonly unpaced?: boolean | undefined;
}

export interface Patch {
  readonly type: keyof typeof PATCH_TYPES;
  readonly body: Json;
}

const PATCH_TYPES = {
  'strategic-merge': 'application/strategic-merge-patch+json',
  merge: 'application/merge-patch+json',
  json: 'application/json-patch+json',
  apply: 'application/apply-patch+yaml',
};
const METHODS = { create: 'POST', replace: 'PUT', patch: 'PATCH', delete: 'DELETE', evict: 'POST' } as const;
const METADATA_LIST = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json;q=0.9';
const PAGE_SIZE = 500;
const MAX_LIST_RESTARTS = 3;

/** The verbs of one kind, each a single request with its retries. All of them pass the run's change set. */
export class Resource {
  constructor(
    readonly cluster: Cluster,
    readonly type: ResourceType,
  ) {}

  /** The object, or nothing if it does not exist. */
  get(target: Target, options: CallOptions = {}): Promise<KubeObject | undefined> {
    const read = { api: this, target: this.locate(target), subresource: options.subresource, unpaced: options.unpaced };
    return this.cluster.changes.around(
      (follower, _read, next) => follower.get?.(read, next),
      read,
      () => this.fetch(target, options),
    );
  }

  /** The object. Its absence is an error. */
  async require(target: Target, options: CallOptions = {}): Promise<KubeObject> {
    const object = await this.get(target, options);
    if (object) return object;
    const { plural, group } = this.type;
    const message = `${plural}${group && `.${group}`} "${target.name}" not found`;
    throw new ApiError(this.failure('retrieve requested', target), 404, { reason: 'NotFound', message });
  }

  async list(selection: Selection = {}): Promise<KubeObject[]> {
    return (await this.listing(selection)).items;
  }

  listing(selection: Selection, { retry }: CallOptions = {}): Promise<Listing> {
    return this.listed(selection, () => this.everyPage(selection, retry));
  }

  /** One try at the first objects, at most `limit` of them and no more than a page. */
  firstPage(selection: Selection, limit: number): Promise<Page> {
    const options = { query: { limit: Math.min(limit, PAGE_SIZE) }, retry: false };
    return this.listed(selection, () => this.page(selection, options));
  }

  /** Posts an object to its collection, or to a subresource of the object of the same name. */
  create(object: KubeObject, options: CallOptions = {}): Promise<KubeObject> {
    return this.write(object.metadata, { ...options, verb: 'create', before: undefined, body: object });
  }

  /** Creates an object by a server-side apply. */
  createByApply(object: KubeObject, options: CallOptions): Promise<KubeObject> {
    return this.write(object.metadata, {
      ...options,
      verb: 'patch',
      patchType: 'apply',
      before: undefined,
      body: object,
    });
  }

  replace(live: KubeObject, object: KubeObject, options: CallOptions = {}): Promise<KubeObject> {
    return this.write(live.metadata, { ...options, verb: 'replace', before: live, body: object });
  }

  /** Gives the object, through the scale subresource too. */
  patch(live: KubeObject, { type, body }: Patch, options: CallOptions = {}): Promise<KubeObject> {
    return this.write(live.metadata, { ...options, verb: 'patch', patchType: type, before: live, body });
  }

  /** Gives the object if it lingers, else a Status. `body` is Kubernetes's DeleteOptions. */
  delete(live: KubeObject, body: JsonObject = {}, options: CallOptions = {}): Promise<KubeObject> {
    return this.write(live.metadata, { ...options, verb: 'delete', before: live, body });
  }

  evict(pod: KubeObject, eviction: KubeObject, options: CallOptions = {}): Promise<KubeObject> {
    return this.write(pod.metadata, {
      ...options,
      subresource: 'eviction',
      verb: 'evict',
      before: pod,
      body: eviction,
    });
  }

  /** The target with the namespace that it will be sought in. */
  locate({ name, namespace }: Target): Target {
    return { name, namespace: this.type.namespaced ? namespace || this.cluster.namespace : undefined };
  }

  /** `Deployment shop/web` */
  describe(target: Target): string {
    return describeObject(this.type.kind, this.locate(target));
  }

  path(target: Target, subresource?: string): string {
    const { name, namespace } = this.locate(target);
    // Without this, the request would address the whole collection.
    if (!name) throw new InputError(`A name is required for ${this.describe(target)}`);
    return `${this.collectionPath(namespace)}/${segment(name)}${subresource ? `/${subresource}` : ''}`;
  }

  /** The path and query of a list or watch. */
  selecting({ namespace, labelSelector, fieldSelector }: Selection, more: Query): Pick<ApiRequest, 'path' | 'query'> {
    const query = { labelSelector: labelSelector || undefined, fieldSelector: fieldSelector || undefined, ...more };
    return { path: this.collectionPath(namespace), query };
  }

  private collectionPath(namespace: string | undefined): string {
    const { apiVersion, namespaced, plural } = this.type;
    return `${apiPath(apiVersion)}${namespaced && namespace ? `/namespaces/${segment(namespace)}` : ''}/${plural}`;
  }

  private async fetch(target: Target, options: CallOptions): Promise<KubeObject | undefined> {
    try {
      return await this.call('retrieve requested', target, options, {});
    } catch (error) {
      if (!hasStatus(error, 404)) throw error;
      if (textAt(error.body, 'details.name')) return undefined;
      // An answer that names no object may mean that the kind is gone, or the whole server. Discovery tells which.
      this.cluster.forgetKinds();
      await this.cluster.findApi(this.type.kind, this.type.apiVersion);
      return undefined;
    }
  }

  private listed(selection: Selection, fetch: () => Promise<Page>): Promise<Page> {
    return this.cluster.changes.around(
      (follower, query, next) => follower.list?.(query, next),
      { api: this, selection },
      fetch,
    );
  }

  /** It starts again if the server has dropped the snapshot that the pages came from. */
  private async everyPage(selection: Selection, retry?: boolean): Promise<Page> {
    let items: KubeObject[] = [];
    let token: string | undefined;
    for (let restarts = 0; ; ) {
      try {
        const page = await this.page(selection, { query: { limit: PAGE_SIZE, continue: token }, retry });
        for (const item of page.items) items.push(item);
        token = page.next;
        if (!token) return { ...page, items };
      } catch (error) {
        if (hasStatus(error, 404)) this.cluster.forgetKinds();
        if (!hasStatus(error, 410) || ++restarts > MAX_LIST_RESTARTS) throw error;
        [items, token] = [[], undefined];
      }
    }
  }

  private write(target: Target, write: Omit<Write, 'api' | 'target'>): Promise<KubeObject> {
    return carryOut({ ...write, api: this, target: this.locate(target) }, (final) => {
      const { verb, patchType, body, before, subresource } = final;
      const path = verb === 'create' && !subresource ? this.collectionPath(final.target.namespace) : undefined;
      const request = { method: METHODS[verb], path, body, before, contentType: patchType && PATCH_TYPES[patchType] };
      return this.call(patchType === 'apply' ? 'apply' : verb, final.target, final, request);
    });
  }

  private failure(verb: string, target: Target): string {
    return `Failed to ${verb} object: ${this.describe(target)}`;
  }

  private async page(selection: Selection, { query = {}, retry }: CallOptions): Promise<Page> {
    const { apiVersion, kind, namespaced } = this.type;
    const what = `Failed to list ${describeObject(kind, namespaced ? selection : {})}`;
    const matches = localFieldMatcher(this.type, selection.fieldSelector);
    const sent = matches ? { ...selection, fieldSelector: undefined, metadataOnly: false } : selection;
    const accept = sent.metadataOnly ? METADATA_LIST : undefined;
    const page = await this.cluster.request({ what, retry, accept, ...this.selecting(sent, query) });
    const items = objectsAt(page, 'items').map((item) => asObject({ ...item, apiVersion, kind }, what));
    return {
      items: matches ? items.filter(matches) : items,
      resourceVersion: textAt(page, 'metadata.resourceVersion'),
      next: textAt(page, 'metadata.continue'),
    };
  }

  private async call(
    verb: string,
    target: Target,
    options: CallOptions,
    request: Partial<ApiRequest>,
  ): Promise<KubeObject> {
    const { subresource, query, retry } = options;
    const { what = this.failure(verb, target) } = options;
    const path = request.path ?? this.path(target, subresource);
    return asObject(await this.cluster.request({ ...request, path, query, retry, what }), what);
  }
}

function segment(name: string): string {
  if (name === '.' || name === '..' || name.includes('/')) throw new InputError(`'${name}' is not a valid name`);
  return encodeURIComponent(name);
}

function asObject(answer: Json, what: string): KubeObject {
  if (isJsonObject(answer)) answer.metadata ??= {};
  if (isKubeObject(answer)) return answer;
  throw new Error(`${what}: the answer is not a Kubernetes object`);
}
