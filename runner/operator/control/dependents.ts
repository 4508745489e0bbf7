import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster } from '../../../modules/kubernetes/client/cluster.ts';
import { without } from '../../../modules/kubernetes/model/compare.ts';
import { BOOKKEEPING, REVISION } from '../../../modules/kubernetes/model/content.ts';
import type { KubeObject } from '../../../modules/kubernetes/model/object.ts';
import type { ResourceType } from '../../../modules/kubernetes/model/resource-type.ts';
import type { Log } from '../log.ts';
import { type Link, linksOf } from '../ownership/marks.ts';
import type { Watch } from '../watches/watches.ts';
import { digestOf } from './digest.ts';
import { STATES } from './echoes.ts';
import { Informer, type Observer } from './informer.ts';
import type { Inbox } from './resources.ts';

/** The controller of a kind that owns objects. */
export interface Owning extends Pick<Inbox, 'notice'> {
  readonly watch: Watch;
  /** Known once one of its resources has run. */
  readonly namespaced: boolean;
}

interface DependentSummary {
  readonly links: readonly Link[];
  readonly namespace: string;
  readonly digest: string;
  readonly deleted: string;
}

interface Watched {
  readonly informer: Informer<DependentSummary>;
  readonly owners: Set<Owning>;
}

/** A list that takes longer is not waited for, and may cost one needless run. */
const FIRST_LIST_MS = 1000;

/** Watches the kinds that runs own objects of, with one watch for all controllers. */
export class Dependents {
  private readonly watched = new Map<string, Watched>();

  constructor(
    private readonly cluster: Cluster,
    private readonly watches: readonly Watch[],
    private readonly namespaces: readonly string[],
    private readonly signal: AbortSignal,
    private readonly log: Log,
  ) {}

  /** Before a create. A list that is still under way would take the new object for deleted. */
  async expect(owning: Owning, type: ResourceType, namespace: string | undefined): Promise<void> {
    const informer = this.subscribe(owning, type, namespace);
    if (informer && !informer.listed) await Promise.race([informer.tried, sleep(FIRST_LIST_MS, null, { ref: false })]);
  }

  created(owning: Owning, type: ResourceType, object: KubeObject): void {
    this.subscribe(owning, type, object.metadata.namespace)?.introduce(object);
  }

  /** Reading an owned object brings its kind's watch back after a restart. */
  read(owning: Owning, type: ResourceType, object: KubeObject): void {
    if (linksOf(object, [owning.watch]).length === 0) return;
    const informer = this.subscribe(owning, type, object.metadata.namespace);
    if (informer && !informer.listed) informer.introduce(object);
  }

  /** Whether a controller should hear of such objects, and does not yet. */
  lacks(owning: Owning, type: ResourceType, namespace: string | undefined): boolean {
    const name = this.nameOf(type, namespace);
    return this.concerns(owning, type, namespace) && !this.watched.get(name)?.owners.has(owning);
  }

  private subscribe(owning: Owning, type: ResourceType, namespace?: string): Informer<DependentSummary> | undefined {
    if (!this.concerns(owning, type, namespace)) return undefined;
    const name = this.nameOf(type, namespace);
    const watched = this.watched.get(name) ?? this.open(type, this.scopeOf(type, namespace));
    this.watched.set(name, watched);
    if (!watched.owners.has(owning)) {
      this.log.info('Watching child resource', { kind: name, owner: owning.watch.kind });
      watched.owners.add(owning);
    }
    return watched.informer;
  }

  private concerns({ watch, namespaced }: Owning, type: ResourceType, namespace = ''): boolean {
    if (!watch.watchDependentResources || !type.verbs.includes('watch')) return false;
    if (watch.blacklist.some(({ apiVersion, kind }) => apiVersion === type.apiVersion && kind === type.kind))
      return false;
    if (!type.namespaced) return !namespaced || watch.watchClusterScopedResources;
    return this.namespaces.length === 0 || this.namespaces.includes(namespace);
  }

  private scopeOf(type: ResourceType, namespace: string | undefined): string | undefined {
    return type.namespaced && this.namespaces.length > 0 ? namespace : undefined;
  }

  private nameOf(type: ResourceType, namespace: string | undefined): string {
    const scope = this.scopeOf(type, namespace);
    return `${type.apiVersion} ${type.kind}${scope ? ` in ${scope}` : ''}`;
  }

  private open({ apiVersion, kind }: ResourceType, namespace: string | undefined): Watched {
    const owners = new Set<Owning>();
    const source = { apiVersion, kind, namespace, metadataOnly: false };
    return { owners, informer: new Informer(this.cluster, source, this.observer(owners), this.signal, this.log) };
  }

  private observer(owners: ReadonlySet<Owning>): Observer<DependentSummary> {
    return {
      summarize: (object) => summarize(object, this.watches),
      compare: (before, after, cause, object): void => {
        if (before ? before.digest === after?.digest : cause !== 'MODIFIED') return;
        const state = cause === 'later list' ? undefined : object ? STATES.version(object.metadata) : before?.deleted;
        const { namespace = '' } = after ?? before ?? {};
        for (const link of [...(before?.links ?? []), ...(after?.links ?? [])]) {
          for (const owning of owners) if (owning.watch === link.watch) this.tell(owning, link, namespace, state);
        }
      },
    };
  }

  private tell(owning: Owning, link: Link, dependentNamespace: string, state: string | undefined): void {
    const namespace = owning.namespaced ? (link.namespace ?? dependentNamespace) : '';
    const inReach = this.namespaces.length === 0 ? namespace !== '' : this.namespaces.includes(namespace);
    if (inReach || !owning.namespaced) owning.notice(`${namespace}/${link.name}`, state);
  }
}

function summarize(object: KubeObject, watches: readonly Watch[]): DependentSummary | undefined {
  const links = linksOf(object, watches);
  if (links.length === 0) return undefined;
  const { metadata } = object;
  const content = [
    without(object, ['apiVersion', 'kind', 'metadata', 'status']),
    without(metadata, [...BOOKKEEPING, 'annotations']),
    without(metadata.annotations ?? {}, [REVISION]),
  ];
  const { namespace = '' } = metadata;
  return {
    links,
    namespace,
    digest: digestOf(content),
    deleted: STATES.deleted(metadata),
  };
}
