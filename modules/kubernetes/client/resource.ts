import type { ModuleContext } from '../../sdk/module.ts';
import { InputError } from '../../values/errors.ts';
import { isJsonObject, type Json, type JsonObject } from '../../values/json.ts';
import { apiPath, type Fetch, type ResourceType } from './discovery.ts';
import { hasStatus } from './errors.ts';
import { describeObject, isKubeObject, type KubeObject, objectsAt, type Target, textAt } from './object.ts';
import type { ApiRequest, Query } from './request.ts';

/** Which objects to list or watch. Without a namespace, those of all namespaces. */
export interface Selection {
  readonly namespace?: string | undefined;
  readonly labelSelector?: string | undefined;
  readonly fieldSelector?: string | undefined;
}

export interface Listing {
  readonly items: KubeObject[];
  readonly resourceVersion: string | undefined;
}

export interface Page extends Listing {
  /** The token that asks for the next page, if there is one. */
  readonly next: string | undefined;
}

export interface CallOptions extends Pick<ApiRequest, 'query' | 'retry'> {
  /** Such as `scale`, `status` or `eviction`. */
  readonly subresource?: string | undefined;
}

export interface Patch {
  readonly type: keyof typeof PATCH_TYPES;
  readonly body: Json;
}

/** What a `Resource` needs of its cluster. */
export interface ResourceHost {
  readonly context: ModuleContext;
  readonly namespace: string;
  readonly request: Fetch;
  findApi(kind: string, apiVersion: string): Promise<unknown>;
  forgetKinds(): void;
}

const PATCH_TYPES = {
  'strategic-merge': 'application/strategic-merge-patch+json',
  merge: 'application/merge-patch+json',
  json: 'application/json-patch+json',
  apply: 'application/apply-patch+yaml',
};
const PAGE_SIZE = 500;
const MAX_LIST_RESTARTS = 3;

/** The verbs of one kind, each a single request with its retries. In check mode, writes are dry runs. */
export class Resource<Host extends ResourceHost = ResourceHost> {
  constructor(
    readonly cluster: Host,
    readonly type: ResourceType,
  ) {}

  /** The object, or nothing if it does not exist. */
  async get(target: Target, options: CallOptions = {}): Promise<KubeObject | undefined> {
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

  /** The object. Its absence is an error. */
  require(target: Target, options: CallOptions = {}): Promise<KubeObject> {
    return this.call('retrieve requested', target, options, {});
  }

  async list(selection: Selection = {}): Promise<KubeObject[]> {
    return (await this.listing(selection)).items;
  }

  /** Every page. It starts again if the server has dropped the snapshot that the pages came from. */
  async listing(selection: Selection): Promise<Listing> {
    let items: KubeObject[] = [];
    let token: string | undefined;
    for (let restarts = 0; ; ) {
      try {
        const page = await this.page(selection, { query: { limit: PAGE_SIZE, continue: token } });
        for (const item of page.items) items.push(item);
        token = page.next;
        if (!token) return { items, resourceVersion: page.resourceVersion };
      } catch (error) {
        if (hasStatus(error, 404)) this.cluster.forgetKinds();
        if (!hasStatus(error, 410) || ++restarts > MAX_LIST_RESTARTS) throw error;
        [items, token] = [[], undefined];
      }
    }
  }

  /** One try at the first objects, at most `limit` of them and no more than a page. */
  firstPage(selection: Selection, limit: number): Promise<Page> {
    return this.page(selection, { query: { limit: Math.min(limit, PAGE_SIZE) }, retry: false });
  }

  /** Posts an object to its collection, or to a subresource of the object of the same name. */
  create(object: KubeObject, options: CallOptions = {}): Promise<KubeObject> {
    const path = options.subresource ? undefined : this.collectionPath(this.locate(object.metadata).namespace);
    return this.call('create', object.metadata, options, { method: 'POST', body: object, path });
  }

  replace(object: KubeObject, options: CallOptions = {}): Promise<KubeObject> {
    return this.call('replace', object.metadata, options, { method: 'PUT', body: object });
  }

  patch(target: Target, { type, body }: Patch, options: CallOptions = {}): Promise<KubeObject> {
    const request = { method: 'PATCH', body, contentType: PATCH_TYPES[type] } as const;
    return this.call(type === 'apply' ? 'apply' : 'patch', target, options, request);
  }

  /** Gives the object if it lingers, else a Status. `body` is Kubernetes's DeleteOptions. */
  delete(target: Target, body: JsonObject = {}): Promise<KubeObject> {
    return this.call('delete', target, {}, { method: 'DELETE', body });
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

  private async page(selection: Selection, { query = {}, retry }: CallOptions): Promise<Page> {
    const { apiVersion, kind, namespaced } = this.type;
    const what = `Failed to list ${describeObject(kind, namespaced ? selection : {})}`;
    const page = await this.cluster.request({ what, retry, ...this.selecting(selection, query) });
    return {
      items: objectsAt(page, 'items').map((item) => asObject({ ...item, apiVersion, kind }, what)),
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
    const what = `Failed to ${verb} object: ${this.describe(target)}`;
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
