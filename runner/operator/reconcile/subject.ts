import type { Api } from '../../../modules/kubernetes/client/cluster.ts';
import { hasStatus, ignoreStatus } from '../../../modules/kubernetes/client/errors.ts';
import { same } from '../../../modules/kubernetes/model/compare.ts';
import {
  isKubeObject,
  type KubeObject,
  objectAt,
  objectsAt,
  type Target,
  textsAt,
} from '../../../modules/kubernetes/model/object.ts';
import { MAX_CONFLICTS, pauseAfterConflict } from '../../../modules/kubernetes/objects/update.ts';
import type { JsonObject } from '../../../modules/values/json.ts';

export interface Keeper {
  /** Throws unless this process may still write. */
  fence(): void;
  wrote(object: KubeObject): void;
  /** The kind turns out to have no status subresource. */
  lacksStatus(): void;
}

/** The resource that a reconcile is for. It is written with `update`, the verb that operators' roles are granted. */
export class Subject {
  /** As last read or written. Nothing once it has gone, or another has taken its name. */
  live: KubeObject | undefined;
  private uid: string | undefined;

  constructor(
    private readonly api: Api,
    private readonly target: Target,
    private readonly keeper: Keeper,
  ) {}

  get finalizers(): string[] {
    return textsAt(this.live, 'metadata.finalizers');
  }

  get isDeleting(): boolean {
    return Boolean(this.live?.metadata.deletionTimestamp);
  }

  async read(): Promise<KubeObject | undefined> {
    const { api, target } = this;
    const request = { path: api.path(target), what: `Failed to read ${api.describe(target)}` };
    const answer = await api.cluster.request(request).catch(ignoreStatus(404));
    const object = isKubeObject(answer) ? answer : undefined;
    this.uid ??= object?.metadata.uid;
    this.live = object?.metadata.uid === this.uid ? object : undefined;
    return this.live;
  }

  addFinalizer(name: string): Promise<void> {
    return this.setFinalizers((names) => (this.isDeleting || names.includes(name) ? names : [...names, name]));
  }

  removeFinalizer(name: string): Promise<void> {
    return this.setFinalizers((names) => names.filter((other) => other !== name));
  }

  setConditions(edit: (stored: JsonObject[]) => JsonObject[]): Promise<void> {
    return this.update('status', (live) => {
      const status = { ...objectAt(live, 'status'), conditions: edit(objectsAt(live, 'status.conditions')) };
      return same(status, live.status) ? undefined : { ...live, status };
    });
  }

  private setFinalizers(edit: (names: string[]) => string[]): Promise<void> {
    return this.update(undefined, (live) => {
      const finalizers = edit(this.finalizers);
      return same(finalizers, this.finalizers) ? undefined : { ...live, metadata: { ...live.metadata, finalizers } };
    });
  }

  /** `edit` gives the new object, or nothing to leave it. After a conflict it is asked again. */
  private async update(
    subresource: string | undefined,
    edit: (live: KubeObject) => KubeObject | undefined,
  ): Promise<void> {
    const { api, target, keeper } = this;
    const what = `Failed to update the ${subresource ?? 'finalizers'} of ${api.describe(target)}`;
    for (let attempt = 0; ; attempt++) {
      const body = this.live && edit(this.live);
      if (!body) return;
      keeper.fence();
      try {
        const answer = await api.cluster.request({ method: 'PUT', path: api.path(target, subresource), body, what });
        if (!isKubeObject(answer)) throw new Error(`${what}: the answer is not a Kubernetes object`);
        this.live = answer;
        return keeper.wrote(answer);
      } catch (error) {
        if (!hasStatus(error, 404, 409) || attempt >= MAX_CONFLICTS) throw error;
        await pauseAfterConflict(api, attempt);
        if ((await this.read()) && subresource && error.status === 404) return keeper.lacksStatus();
      }
    }
  }
}
