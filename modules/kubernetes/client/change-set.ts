import type { ModuleCall, Origin } from '../../sdk/module.ts';
import type { Session } from '../../sdk/session.ts';
import type { Json } from '../../values/json.ts';
import type { KubeObject, Target } from '../model/object.ts';
import type { ResourceType } from '../model/resource-type.ts';
import type { Api, Cluster } from './cluster.ts';
import type { Connection } from './connection.ts';
import type { Release, ReleaseChange, ReleaseWrite, Revision } from './release.ts';
import type { CallOptions, Page, Patch, Selection } from './resource.ts';

/** One write, before it is sent. */
export interface Write extends CallOptions {
  readonly api: Api;
  readonly verb: 'create' | 'replace' | 'patch' | 'delete' | 'evict';
  /** With the namespace that it goes to. */
  readonly target: Target;
  /** The object as the task read it. Nothing for a create, which may also be a patch of the type `apply`. */
  readonly before: KubeObject | undefined;
  readonly body: Json;
  readonly patchType?: Patch['type'] | undefined;
}

/** One entry of the change set: what a write did to one object or, in check mode, would do. */
export interface Change {
  /** `cluster.connection.server` names it, and `cluster.context` is the task's. */
  readonly cluster: Cluster;
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace: string | undefined;
  readonly name: string | undefined;
  readonly uid: string | undefined;
  readonly verb: 'create' | 'update' | 'delete' | 'evict';
  readonly subresource: string | undefined;
  readonly before: KubeObject | undefined;
  readonly after: KubeObject | undefined;
  readonly task: Origin | undefined;
}

/** Takes part in a run's dealings with clusters. A method with `next` wraps the call, and may alter or answer it. */
export interface Follower {
  /** A shortcut to the cluster that a task has named, if there is one. */
  route?(named: Connection): Connection | undefined;
  findKind?(sought: SoughtKind, next: () => Promise<ResourceType | undefined>): Promise<ResourceType | undefined>;
  get?(read: Read, next: () => Promise<KubeObject | undefined>): Promise<KubeObject | undefined>;
  list?(query: { api: Api; selection: Selection }, next: () => Promise<Page>): Promise<Page>;
  /** Gives the server's answer. A trial with `dryRun` in its query passes no follower. */
  write?(write: Write, next: (write: Write) => Promise<KubeObject>): Promise<KubeObject>;
  changed?(change: Change): void | Promise<void>;
  /** A task has stated this object, which now exists, whether or not that took a write. */
  stated?(api: Api, object: KubeObject): void | Promise<void>;
  /** A task does something, or in check mode would, that no entry can describe or take back. */
  irreversible?(description: string, call: ModuleCall): void | Promise<void>;
  /** Gives the latest revision of a release, for any task that reads it. */
  getRelease?(release: Release, next: () => Promise<Revision | undefined>): Promise<Revision | undefined>;
  /** Helm has not acted before `next`, which gives the latest revision afterwards. */
  writeRelease?(write: ReleaseWrite, next: () => Promise<Revision | undefined>): Promise<Revision | undefined>;
  changedRelease?(change: ReleaseChange): void | Promise<void>;
  /** A task has stated this release, which now exists, whether or not that took a revision. */
  statedRelease?(release: Release, revision: Revision): void | Promise<void>;
}

export interface SoughtKind {
  readonly cluster: Cluster;
  readonly kind: string;
  readonly apiVersion: string | undefined;
}

export interface Read {
  readonly api: Api;
  /** With the namespace that it is sought in. */
  readonly target: Target;
  readonly subresource: string | undefined;
  readonly unpaced?: boolean | undefined;
}

/** The one way between a run and its clusters. It keeps nothing itself, so a run without followers holds no object. */
export class ChangeSet {
  private readonly followers: Follower[] = [];

  /** The first to follow is the outermost. Following again does nothing. */
  follow(follower: Follower): void {
    if (!this.followers.includes(follower)) this.followers.push(follower);
  }

  route(named: Connection): Connection {
    return this.followers.reduce((connection, follower) => follower.route?.(connection) ?? connection, named);
  }

  /** Runs `last` inside each follower's wrapping of it. */
  around<Subject, Answer>(
    wrap: (
      follower: Follower,
      subject: Subject,
      next: (subject?: Subject) => Promise<Answer>,
    ) => Promise<Answer> | undefined,
    subject: Subject,
    last: (subject: Subject) => Promise<Answer>,
  ): Promise<Answer> {
    const from = (index: number, current: Subject): Promise<Answer> => {
      const follower = this.followers[index];
      if (!follower) return last(current);
      const next = (altered = current): Promise<Answer> => from(index + 1, altered);
      return wrap(follower, current, next) ?? next();
    };
    return from(0, subject);
  }

  async record(change: Change): Promise<void> {
    for (const follower of this.followers) await follower.changed?.(change);
  }

  async state(api: Api, object: KubeObject): Promise<void> {
    for (const follower of this.followers) await follower.stated?.(api, object);
  }

  async recordRelease(change: ReleaseChange): Promise<void> {
    for (const follower of this.followers) await follower.changedRelease?.(change);
  }

  async stateRelease(release: Release, revision: Revision): Promise<void> {
    for (const follower of this.followers) await follower.statedRelease?.(release, revision);
  }

  async irreversible(description: string, call: ModuleCall): Promise<void> {
    for (const follower of this.followers) await follower.irreversible?.(description, call);
  }
}

export function changeSetOf(session: Session): ChangeSet {
  return session.shared(openChangeSet);
}

/** The entry for an object that went from `before` to `after`, of which at least one exists. */
export function changeOf(cluster: Cluster, before: KubeObject | undefined, after: KubeObject | undefined): Change {
  const { apiVersion = '', kind = '', metadata: { namespace, name, uid } = {} } = after ?? before ?? {};
  const verb = before ? (after ? 'update' : 'delete') : 'create';
  const task = cluster.context.origin;
  return { cluster, apiVersion, kind, namespace, name, uid, verb, subresource: undefined, before, after, task };
}

function openChangeSet(): ChangeSet {
  return new ChangeSet();
}
