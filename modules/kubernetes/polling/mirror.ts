import { setMaxListeners } from 'node:events';
import type { SoughtKind } from '../client/change-set.ts';
import type { Api } from '../client/cluster.ts';
import type { Listing } from '../client/resource.ts';
import { type KubeObject, objectAt } from '../model/object.ts';
import { changesSince, type Subject, snapshot } from '../objects/observe.ts';
import type { Reading } from './readings.ts';

/** Each takes a connection. */
const MAX_WATCHES = 20;

/** What some reads would give now, kept by watches until `signal`. One that is refused or breaks is given up. */
export class Mirror {
  private readonly tried = new Set<string>();
  private readonly views = new Map<string, { values(): Iterable<KubeObject> }>();
  /** The kinds that a new definition names, and that the server does not serve yet. */
  private readonly promised = new Set<string>();
  private moved = false;
  private wake = (): void => {};

  constructor(private readonly signal: AbortSignal) {
    setMaxListeners(0, signal);
    signal.addEventListener('abort', () => this.wake());
  }

  follow(readings: readonly Reading[]): void {
    for (const reading of readings) {
      const key = 'sought' in reading ? reading.sought.kind : keyOf(reading.api, reading.subject);
      if (this.promised.has(key)) this.moved = true;
      if (this.tried.has(key) || this.tried.size >= MAX_WATCHES) continue;
      this.tried.add(key);
      const watching =
        'sought' in reading
          ? this.watchForKind(reading.sought)
          : reading.seen && this.watchObjects(key, reading.api, reading.subject, reading.seen);
      watching?.catch(() => {}).finally(() => this.views.delete(key));
    }
  }

  /** Waits for a change since the last call. False once `signal` has come. */
  async changed(): Promise<boolean> {
    if (!this.moved && !this.signal.aborted) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    this.moved = false;
    return !this.signal.aborted;
  }

  /** In the server's order. */
  objectsOf(api: Api, subject: Subject): KubeObject[] | undefined {
    const view = this.views.get(keyOf(api, subject));
    const place = ({ metadata }: KubeObject): string => `${metadata.namespace}/${metadata.name}`;
    return view && [...view.values()].sort((a, b) => (place(a) < place(b) ? -1 : 1));
  }

  private async watchObjects(key: string, api: Api, subject: Subject, seen: Listing): Promise<void> {
    // The read of one object does not say where a watch is to start.
    const start = subject.name ? await snapshot(api, subject, { retry: false }) : seen;
    this.views.set(key, start.items);
    if (start.items[0]?.metadata.resourceVersion !== seen.items[0]?.metadata.resourceVersion) this.notice();
    for await (const view of changesSince(start, api, subject, this.signal)) {
      this.views.set(key, view);
      this.notice();
    }
  }

  private async watchForKind({ cluster, kind }: SoughtKind): Promise<void> {
    const definitions = await cluster.api('CustomResourceDefinition', 'apiextensions.k8s.io/v1');
    const { resourceVersion } = await definitions.firstPage({ metadataOnly: true }, 1);
    const names = (definition: KubeObject): string[] =>
      Object.values(objectAt(definition, 'spec.names')).flatMap((name) => String(name).toLowerCase().split(','));
    for await (const view of changesSince({ items: [], resourceVersion }, definitions, {}, this.signal)) {
      if (![...view.values()].flatMap(names).includes(kind.toLowerCase())) continue;
      this.promised.add(kind);
      return this.notice();
    }
  }

  private notice(): void {
    this.moved = true;
    this.wake();
  }
}

function keyOf({ cluster, type }: Api, { namespace, name, labelSelector, fieldSelector }: Subject): string {
  const place = [cluster.connection.server, type.apiVersion, type.plural, namespace, name];
  return JSON.stringify([...place, labelSelector, fieldSelector]);
}
