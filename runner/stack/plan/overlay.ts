import type { Change, Follower, Read, SoughtKind, Write } from '../../../modules/kubernetes/client/change-set.ts';
import { type Api, unknownKind } from '../../../modules/kubernetes/client/cluster.ts';
import { hasStatus } from '../../../modules/kubernetes/client/errors.ts';
import { predictWrite } from '../../../modules/kubernetes/client/predict.ts';
import type { Release, ReleaseChange, Revision } from '../../../modules/kubernetes/client/release.ts';
import type { Page, Selection } from '../../../modules/kubernetes/client/resource.ts';
import { isRemoval } from '../../../modules/kubernetes/client/write.ts';
import { type KubeObject, numberAt, type Target } from '../../../modules/kubernetes/model/object.ts';
import { differs } from '../../../modules/kubernetes/model/outcome.ts';
import type { ResourceType } from '../../../modules/kubernetes/model/resource-type.ts';
import { isNamespace, keyOf, type Reference, referTo, referToRelease } from '../reference.ts';
import { Future, startsEmpty } from './future.ts';
import { answersTo, typesDefinedBy } from './kinds.ts';
import { planRelease } from './releases.ts';
import { byName, selects } from './selection.ts';
import { tryOut } from './trial.ts';

/** Lays what a plan has written over every read, and answers its writes. */
export class Overlay implements Follower {
  readonly future = new Future();
  /** Something has gone before whose effects the plan cannot see: a command, or work for a controller. */
  hasUnseenEffects = false;
  /** Hears whether the real run may get another answer about an object, or a kind's list. */
  onAnswer: (key: string, isDoubtful: boolean) => void = () => {};

  async findKind(sought: SoughtKind, next: () => Promise<ResourceType | undefined>): Promise<ResourceType | undefined> {
    const { server } = sought.cluster.connection;
    const planned = this.future
      .definitions(server)
      .flatMap(({ now }) => typesDefinedBy(now))
      .find((type) => answersTo(type, sought.kind, sought.apiVersion));
    if (planned && sought.apiVersion === planned.apiVersion) return planned;
    const real = await next();
    if (!real) this.onAnswer(`${sought.apiVersion} ${sought.kind}`, this.hasUnseenEffects);
    return real && !this.future.definition(server, real) ? real : planned;
  }

  async get(
    { api, target, subresource }: Read,
    next: () => Promise<KubeObject | undefined>,
  ): Promise<KubeObject | undefined> {
    const reference = refer(api, target);
    const planned = this.future.find(reference);
    const object = planned ? planned.now : this.isVacant(api, target) ? this.givenToNamespace(reference) : await next();
    this.onAnswer(keyOf(reference), object ? planned !== undefined && isActive(api) : this.hasUnseenEffects);
    if (!planned || !object) return object;
    if (subresource !== 'scale') return { ...object, apiVersion: api.type.apiVersion };
    const spec = { replicas: numberAt(object, 'spec.replicas') };
    return { apiVersion: 'autoscaling/v1', kind: 'Scale', metadata: object.metadata, spec };
  }

  async list({ api, selection }: { api: Api; selection: Selection }, next: () => Promise<Page>): Promise<Page> {
    const kind = refer(api, {});
    const page = this.isVacant(api, selection)
      ? { items: [], resourceVersion: undefined, next: undefined }
      : await next();
    const all = this.future.ofKind(kind);
    this.onAnswer(keyOf(kind), this.hasUnseenEffects && (isActive(api) || all.length === 0));
    const kept = page.items.filter(
      ({ metadata }) => !this.future.find(refer(api, metadata)) && !this.isVacant(api, metadata),
    );
    const planned = all.flatMap(({ now }) => now ?? []).filter(selects(selection));
    const added = planned.map((object) => ({ ...object, apiVersion: api.type.apiVersion }));
    return { ...page, items: added.length > 0 ? [...kept, ...added].sort(byName) : kept };
  }

  async write(write: Write, next: (write: Write) => Promise<KubeObject>): Promise<KubeObject> {
    const { api, target, before, subresource } = write;
    const answer = await tryOut(write, this.future, () => next(write)).catch((error: unknown) => {
      // Check mode assumes that an earlier task provides what is missing, but a plan knows better.
      const isMissing = hasStatus(error, 403, 404) && /" not found/.test(error.message);
      throw isMissing && !before && !this.hasUnseenEffects ? new Error(error.message) : error;
    });
    const after = isRemoval(write) ? undefined : answer;
    if (!api.cluster.context.planned || (before && after && !differs(before, after, api.type, subresource)))
      return answer;
    const reference = refer(api, { ...target, name: target.name ?? after?.metadata.name });
    const planned = this.future.put({ reference, cluster: api.cluster, type: api.type }, before, after);
    planned.hasStatus ||= subresource === 'status';
    if (after && (!before || planned.stated)) {
      planned.stated = await predictWrite({ ...write, before: planned.stated }).catch(() => after);
    }
    this.hasUnseenEffects ||= isActive(api);
    this.onAnswer(keyOf(reference), after !== undefined && isActive(api));
    return answer;
  }

  /** Takes the entries that check mode makes without a write. */
  async changed({ cluster, apiVersion, kind, namespace, name, before, after }: Change): Promise<void> {
    if (!cluster.context.planned) return;
    const api = await cluster.findApi(kind, apiVersion);
    if (!api && !this.hasUnseenEffects) throw unknownKind(kind, apiVersion);
    const { server } = cluster.connection;
    const reference = api
      ? refer(api, api.locate({ namespace, name }))
      : { cluster: server, apiVersion, kind, namespace, name: name ?? '' };
    const planned = this.future.find(reference);
    if (!planned || Boolean(planned.now) !== Boolean(after)) {
      this.future.put({ reference, cluster, type: api?.type }, before, after);
    }
  }

  /** Check mode answers some creates, such as a project's, with the definition alone. */
  stated(api: Api, object: KubeObject): void {
    const reference = refer(api, object.metadata);
    if (!api.cluster.context.planned || !api.type.verbs.includes('get')) return;
    const planned = this.future.find(reference);
    if (planned ? !planned.now || planned.tasks.length === 0 : !object.metadata.uid) {
      this.future.put({ reference, cluster: api.cluster, type: api.type }, undefined, planned?.now ?? object);
    }
  }

  getRelease(release: Release, next: () => Promise<Revision | undefined>): Promise<Revision | undefined> {
    const planned = this.future.find(referToRelease(release.cluster.connection.server, release));
    return planned ? Promise.resolve(planned.now && planned.revision) : next();
  }

  async changedRelease(change: ReleaseChange): Promise<void> {
    if (!change.release.cluster.context.planned) return;
    this.hasUnseenEffects = true;
    await planRelease(change, this.future);
  }

  /** Whether the real cluster has nothing to say, since the plan makes or removes the namespace or the kind. */
  private isVacant({ cluster, type }: Api, { namespace }: Pick<Target, 'namespace'>): boolean {
    const { server } = cluster.connection;
    return (
      startsEmpty(this.future.definition(server, type)) ||
      (type.namespaced && startsEmpty(this.future.namespace(server, namespace)))
    );
  }

  /** A controller gives each new namespace an account. */
  private givenToNamespace({ cluster, apiVersion, kind, namespace, name }: Reference): KubeObject | undefined {
    const holder = this.future.namespace(cluster, namespace)?.now;
    if (kind !== 'ServiceAccount' || name !== 'default' || !holder || !namespace) return undefined;
    return { apiVersion, kind, metadata: { name, namespace, uid: `${holder.metadata.uid}-default` } };
  }
}

function refer(api: Api, target: Target): Reference {
  return referTo(api.cluster.connection.server, api, target);
}

/** Whether a controller is likely to act on objects of the kind. */
function isActive({ type }: Api): boolean {
  return !isNamespace(type) && (type.subresources.includes('status') || !/^(?:|.*\.k8s\.io)$/.test(type.group));
}
