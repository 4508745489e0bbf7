import type { Api } from '../../kubernetes/client/cluster.ts';
import { withMetadata } from '../../kubernetes/model/content.ts';
import type { KubeObject, Target } from '../../kubernetes/model/object.ts';
import type { Stored } from '../../kubernetes/model/outcome.ts';
import { readForWriting } from '../../kubernetes/objects/openshift.ts';
import { editObject } from '../../kubernetes/objects/update.ts';
import { InputError } from '../../values/errors.ts';
import type { JsonObject } from '../../values/json.ts';
import type { Oc } from './oc.ts';
import { removeObjects } from './remove.ts';
import { attempt, CommandFailure, done, type Reply } from './reply.ts';

/** One object by name, or else all that the selectors match. */
export interface Query {
  readonly name?: string | undefined;
  readonly selector?: string | undefined;
  readonly field_selector?: string | undefined;
}

type Get = (api: Api, target: Target) => Promise<KubeObject | undefined>;

export interface Found {
  readonly objects: KubeObject[];
  /** `results` holds the object, `{}` if it is missing, or one List. */
  readonly reply: Reply<[JsonObject]>;
}

/** The objects of a kind, written as `oc` takes it, in the task's namespace. */
export class Objects {
  constructor(
    readonly oc: Oc,
    readonly kind: string,
    private readonly apiVersion?: string,
  ) {}

  async api(kind = this.kind): Promise<Api> {
    const api = await this.oc.cluster.findApi(kind, this.apiVersion);
    if (api) return api;
    const group = this.apiVersion ? ` in ${this.apiVersion}` : '';
    throw new InputError(`the server doesn't have a resource type "${kind}"${group}: the cluster lacks this kind`);
  }

  /** A missing object is no failure. */
  find(query: Query, get: Get = (api, target) => api.get(target)): Promise<Found> {
    return attempt(this.command('get', query), async () => {
      const apis = await this.apis();
      const found = this.found(query, (await Promise.all(apis.map((api) => this.read(api, query, get)))).flat());
      if (!query.name || found.objects.length > 0) return found;
      const resources = apis.map(({ type }) => (type.group ? `${type.plural}.${type.group}` : type.plural));
      const stderr = `Error from server (NotFound): ${resources.join(', ')} "${query.name}" not found`;
      return { objects: [], reply: { ...found.reply, results: [{}], stderr, stdout: '' } };
    });
  }

  /** As `find`, but a missing object is a failure. */
  async require(query: Query): Promise<Found> {
    const found = await this.find(query);
    if (found.reply.stderr) throw new CommandFailure(found.reply.cmd, found.reply.stderr);
    return found;
  }

  async one(name: string): Promise<KubeObject> {
    const [object, other] = name ? (await this.require({ name })).objects : [];
    if (!object || other) throw new InputError(`Expected the name of one ${this.kind}, got '${name}'`);
    return object;
  }

  /** What `oc get` would answer with these objects. */
  found(query: Query, objects: KubeObject[]): Found {
    const cmd = this.command('get', query);
    const items = objects.map((object) => withMetadata(object, { managedFields: undefined }));
    const list = { apiVersion: 'v1', kind: 'List', metadata: { resourceVersion: '' }, items };
    const single = query.name && items.length === 1 ? items[0] : undefined;
    return { objects, reply: { cmd, returncode: 0, results: [single ?? list] } };
  }

  /** Patches the fields that `change` alters. It is called again if someone else writes in between. */
  edit(live: KubeObject, change: (draft: KubeObject) => unknown): Promise<Stored> {
    return attempt(this.command('patch', live.metadata), async () =>
      this.oc.note(await editObject(await this.api(), live.metadata, change, { live })),
    );
  }

  /** Gives nothing if there was nothing to delete. */
  async remove(query: Query): Promise<Reply | undefined> {
    if (!narrows(query)) throw new InputError('state is absent, but neither a name nor a selector says what to delete');
    const { objects } = await this.find(query, readForWriting);
    const cmd = this.command('delete', query);
    await attempt(cmd, () => removeObjects(this.oc, objects));
    return this.oc.changed ? done(cmd) : undefined;
  }

  command(verb: string, { name, selector, field_selector }: Query, ...more: string[]): string {
    const selectors = [selector && `--selector=${selector}`, field_selector && `--field-selector=${field_selector}`];
    return this.oc.command(verb, this.kind, name, ...selectors, ...more, verb === 'get' ? '-o json' : undefined);
  }

  private async apis(): Promise<Api[]> {
    if (this.kind !== 'all') return Promise.all(this.kind.split(',').map((kind) => this.api(kind.trim())));
    const { discovery, request } = this.oc.cluster;
    const others = (await discovery.versions(request)).filter(({ preferred }) => preferred);
    for (const { apiVersion } of others.filter(({ stale }) => stale)) {
      this.oc.context.warn(`The API ${apiVersion} is unavailable, so 'all' may lack its objects.`);
    }
    const types = await Promise.all([
      discovery.load(request, 'v1'),
      ...others.map(({ apiVersion, types }) => types ?? discovery.load(request, apiVersion)),
    ]);
    const members = types.flat().filter(({ categories }) => categories.includes('all'));
    return Promise.all(members.map(({ kind, apiVersion }) => this.oc.cluster.api(kind, apiVersion)));
  }

  private async read(api: Api, { name, selector, field_selector }: Query, get: Get): Promise<KubeObject[]> {
    const everywhere = this.oc.allNamespaces && api.type.namespaced;
    const namespace = everywhere ? undefined : api.locate({ namespace: this.oc.namespace }).namespace;
    if (!name) return api.list({ namespace, labelSelector: selector, fieldSelector: field_selector });
    if (everywhere) throw new InputError('an object cannot be sought by name in all namespaces: use field_selector');
    const object = await get(api, { name, namespace });
    return object ? [object] : [];
  }
}

/** The server takes a blank selector for everything. */
export function narrows({ name, selector, field_selector }: Query): boolean {
  return Boolean(name) || /[^\s,]/.test(`${selector ?? ''}${field_selector ?? ''}`);
}
