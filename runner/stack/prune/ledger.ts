import type { Change, Follower, Read } from '../../../modules/kubernetes/client/change-set.ts';
import type { Api, Cluster } from '../../../modules/kubernetes/client/cluster.ts';
import type { Release, Revision } from '../../../modules/kubernetes/client/release.ts';
import type { Page, Selection } from '../../../modules/kubernetes/client/resource.ts';
import { same } from '../../../modules/kubernetes/model/compare.ts';
import type { KubeObject } from '../../../modules/kubernetes/model/object.ts';
import type { JsonObject } from '../../../modules/values/json.ts';
import type { Clusters } from '../clusters.ts';
import { contentOf } from '../content.ts';
import type { Member } from '../record/format.ts';
import { keyOf, type Reference, referTo, referToRelease } from '../reference.ts';
import { setupOf } from '../releases.ts';
import type { Coverage } from './coverage.ts';

/** What a run has stated, and what it has named otherwise. */
export class Ledger {
  readonly stated = new Map<string, Member>();
  /** Keys and UIDs. A UID is the same by whichever address the cluster is reached. */
  private readonly named = new Set<string | undefined>();
  private readonly statedUids = new Set<string>();

  constructor(
    private readonly clusters: Clusters,
    private readonly coverage: Coverage,
    /** The whole run is in check mode, so what a task states there counts. */
    private readonly isCheck: boolean,
  ) {}

  readonly follower: Follower = {
    get: (read, next) => this.read(read, next),
    list: (query, next) => this.listed(query, next),
    changed: (change) => this.written(change),
    stated: (api, object) => {
      const reference = referTo(this.clusters.nameOf(api.cluster), api, object.metadata);
      if (!api.type.verbs.includes('get')) return;
      this.state(api.cluster, reference, { uid: object.metadata.uid ?? '', content: contentOf(object, api.type) });
    },
    getRelease: (release, next) => {
      this.named.add(keyOf(this.referToRelease(release)));
      return next();
    },
    changedRelease: ({ release, verb }) => {
      if (verb === 'uninstall') this.stated.delete(keyOf(this.referToRelease(release)));
    },
    statedRelease: (release: Release, { firstDeployed: uid }: Revision) => {
      this.state(release.cluster, this.referToRelease(release), { uid, helm: setupOf(release) });
    },
  };

  states(member: Member): boolean {
    return this.stated.has(keyOf(member)) || this.statedUids.has(member.uid);
  }

  /** Whether the run has read it by name, or written to it. */
  names(member: Member): boolean {
    return this.named.has(keyOf(member)) || this.named.has(member.uid);
  }

  /** Brings the members up to date, after the journal has. It says whether that changed any, and gives those it adopted. */
  enter(members: Map<string, Member>, adopts: boolean): { changed: boolean; adopted: Member[] } {
    const moved = new Map(
      [...members].flatMap(([key, member]) => (this.stated.has(key) ? [] : [[member.uid, key] as const])),
    );
    const adopted: Member[] = [];
    let changed = false;
    for (const [key, stated] of this.stated) {
      const oldKey = (!members.has(key) && !stated.helm && moved.get(stated.uid)) || key;
      const found = members.get(oldKey);
      const old = found?.uid === stated.uid ? found : undefined;
      // A task that creates an object only if it is missing still speaks for it.
      const kept = old?.sites.filter((site) => this.coverage.isGap(site)) ?? [];
      const member = {
        ...stated,
        owned: adopts || (old?.owned ?? false),
        sites: [...new Set([...stated.sites, ...kept])].sort(),
      };
      if (member.owned && !old?.owned) adopted.push(member);
      if (old && oldKey === key && isSame(old, member)) continue;
      if (oldKey !== key) members.delete(oldKey);
      members.set(key, member);
      changed = true;
    }
    return { changed, adopted };
  }

  private state({ context }: Cluster, reference: Reference, fields: Pick<Member, 'uid' | 'content' | 'helm'>): void {
    const key = keyOf(reference);
    this.named.add(key);
    if (context.checkMode && !context.planned && !this.isCheck) return;
    const site = this.coverage.siteOf(context.origin);
    const earlier = this.stated.get(key);
    const sites = [...new Set([...(earlier?.sites ?? []), site])].filter(Boolean);
    this.stated.set(key, {
      ...reference,
      ...fields,
      owned: false,
      sites,
      task: earlier?.task ?? context.origin?.name ?? '',
    });
    if (!fields.helm) this.statedUids.add(fields.uid);
  }

  private async read(
    { api, target }: Read,
    next: () => Promise<KubeObject | undefined>,
  ): Promise<KubeObject | undefined> {
    this.named.add(keyOf(referTo(this.clusters.nameOf(api.cluster), api, target)));
    const object = await next();
    this.named.add(object?.metadata.uid);
    return object;
  }

  private async listed(
    { api, selection }: { api: Api; selection: Selection },
    next: () => Promise<Page>,
  ): Promise<Page> {
    this.clusters.nameOf(api.cluster);
    const page = await next();
    if (/metadata\.name\s*=/.test(selection.fieldSelector ?? ''))
      for (const { metadata } of page.items) this.named.add(metadata.uid);
    return page;
  }

  private async written({ cluster, apiVersion, kind, namespace, name = '', uid, after }: Change): Promise<void> {
    const key = keyOf({ cluster: this.clusters.nameOf(cluster), apiVersion, kind, namespace, name });
    this.named.add(key).add(uid);
    const stated = this.stated.get(key);
    if (!stated || (cluster.context.checkMode && !cluster.context.planned && !this.isCheck)) return;
    const api = after && (await cluster.findApi(kind, apiVersion));
    if (api) stated.content = contentOf(after, api.type);
    else if (!after) this.stated.delete(key);
  }

  private referToRelease(release: Release): Reference {
    return referToRelease(this.clusters.nameOf(release.cluster), release);
  }
}

function isSame(old: Member, now: Member): boolean {
  const parts = ({ apiVersion, owned, orphan, sites, task, content, helm }: Member): JsonObject => ({
    apiVersion,
    owned,
    orphan,
    sites,
    task,
    content,
    ...helm,
  });
  return same(parts(old), parts(now));
}
