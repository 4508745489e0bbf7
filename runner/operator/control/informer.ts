import { setTimeout as sleep } from 'node:timers/promises';
import type { Api, Cluster } from '../../../modules/kubernetes/client/cluster.ts';
import { ApiError, hasStatus } from '../../../modules/kubernetes/client/errors.ts';
import { backoff } from '../../../modules/kubernetes/client/retry.ts';
import { watch } from '../../../modules/kubernetes/client/watch.ts';
import { type KubeObject, objectAt, objectsAt, textAt } from '../../../modules/kubernetes/model/object.ts';
import { messageOf } from '../../../modules/values/errors.ts';
import type { Log } from '../log.ts';

export interface Source {
  readonly apiVersion: string;
  readonly kind: string;
  /** Without it, all. */
  readonly namespace: string | undefined;
  readonly metadataOnly: boolean;
  /** Another informer covers the kind if it turns out to have no namespaces. */
  readonly onlyIfNamespaced?: boolean;
}

/** How a difference came to light. A list may hide several changes in one. */
export type Cause = 'first list' | 'later list' | 'ADDED' | 'MODIFIED' | 'DELETED';

export interface Observer<Summary> {
  /** The little that is kept of an object, or nothing if it is of no interest. */
  summarize(object: KubeObject): Summary | undefined;
  /** There is no `object` if it has gone. */
  compare(before: Summary | undefined, after: Summary | undefined, cause: Cause, object: KubeObject | undefined): void;
}

const PAGE_SIZE = 250;
/** The server ends each watch after this, so a longer silence means a dead connection. */
const WATCH_SECONDS = 30;
const FORBIDDEN_PAUSE_MS = 10_000;

/** Lists a kind and follows its changes, through outages and expired watches, until `signal`. It keeps no object. */
export class Informer<Summary> {
  /** The first list has succeeded or failed. */
  readonly tried: Promise<void>;
  listed = false;
  /** By UID. */
  readonly known = new Map<string | undefined, Summary>();
  private version: string | undefined;

  constructor(
    private readonly cluster: Cluster,
    private readonly source: Source,
    private readonly observer: Observer<Summary>,
    private readonly signal: AbortSignal,
    private readonly log: Log,
  ) {
    this.tried = new Promise((resolve) => void this.follow(resolve));
  }

  /** Notes an object that a run has seen, so that the next list shows if it has changed or gone. */
  introduce(object: KubeObject): void {
    const summary = this.known.has(object.metadata.uid) ? undefined : this.observer.summarize(object);
    if (summary) this.known.set(object.metadata.uid, summary);
  }

  private async follow(onTried: () => void): Promise<void> {
    const { cluster, source, signal } = this;
    let [failures, reported] = [0, ''];
    while (!signal.aborted) {
      let pause = backoff(0);
      try {
        const api = exactly(source, await cluster.api(source.kind, source.apiVersion));
        if (source.onlyIfNamespaced && !api.type.namespaced) return onTried();
        this.version ??= await this.list(api);
        onTried();
        await this.watch(api);
        [failures, reported] = [0, ''];
      } catch (error) {
        onTried();
        if (hasStatus(error, 404)) cluster.forgetKinds();
        // The version has expired or, after a restore, lies ahead of the server's.
        if (error instanceof ApiError && [404, 410, 504].includes(error.status)) this.version = undefined;
        pause = backoff(failures++);
        if (hasStatus(error, 403) && failures > 10) pause = FORBIDDEN_PAUSE_MS;
        if (!signal.aborted && !hasStatus(error, 410) && messageOf(error) !== reported) {
          reported = messageOf(error);
          const { apiVersion, kind, namespace } = source;
          this.log.error('Cannot watch a kind, and will keep trying', { apiVersion, kind, namespace, error: reported });
        }
      }
      await sleep(pause, undefined, { signal }).catch(() => {});
    }
  }

  /** Gives the version to watch from. */
  private async list(api: Api): Promise<string | undefined> {
    const { signal, source } = this;
    const cause = this.listed ? 'later list' : 'first list';
    const missing = new Set(this.known.keys());
    for (let token: string | undefined; ; ) {
      const page = await this.cluster.request({
        ...api.selecting(source, { limit: PAGE_SIZE, continue: token }),
        what: `Failed to list ${source.kind}`,
        accept: this.accept('PartialObjectMetadataList'),
        signal,
      });
      for (const item of objectsAt(page, 'items')) {
        const object: KubeObject = {
          ...item,
          apiVersion: source.apiVersion,
          kind: source.kind,
          metadata: objectAt(item, 'metadata'),
        };
        missing.delete(object.metadata.uid);
        this.note(object.metadata.uid, object, cause);
      }
      token = textAt(page, 'metadata.continue');
      if (token) continue;
      for (const uid of missing) this.note(uid, undefined, cause);
      this.listed = true;
      return textAt(page, 'metadata.resourceVersion');
    }
  }

  private async watch(api: Api): Promise<void> {
    const events = watch(api, this.source, this.version, this.signal, {
      query: { allowWatchBookmarks: true, timeoutSeconds: WATCH_SECONDS },
      accept: this.accept('PartialObjectMetadata'),
      stallMs: (WATCH_SECONDS + 10) * 1000,
    });
    for await (const { type, object } of events) {
      const { uid, resourceVersion } = object.metadata;
      if (type === 'DELETED') this.note(uid, undefined, type);
      else if (type === 'ADDED' || type === 'MODIFIED') this.note(uid, object, type);
      this.version = resourceVersion;
    }
  }

  private note(uid: string | undefined, object: KubeObject | undefined, cause: Cause): void {
    const [before, after] = [this.known.get(uid), object && this.observer.summarize(object)];
    if (after) this.known.set(uid, after);
    else this.known.delete(uid);
    if (before || after) this.observer.compare(before, after, cause, object);
  }

  private accept(form: string): string | undefined {
    return this.source.metadataOnly ? `application/json;as=${form};g=meta.k8s.io;v=v1,application/json` : undefined;
  }
}

/** Discovery forgives a plural or a missing group. An owner reference that was written so would lead nowhere. */
function exactly({ apiVersion, kind }: Source, api: Api): Api {
  const { type } = api;
  if (type.apiVersion === apiVersion && type.kind === kind) return api;
  throw new Error(`The cluster has no ${apiVersion} ${kind}. Did you mean ${type.apiVersion} ${type.kind}?`);
}
