import type { Api, Cluster } from '../../../modules/kubernetes/client/cluster.ts';
import { ApiError, hasStatus, UnknownKindError } from '../../../modules/kubernetes/client/errors.ts';
import { type KubeObject, objectsAt, textAt } from '../../../modules/kubernetes/model/object.ts';
import { inBatches } from '../../../modules/kubernetes/objects/batch.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { until } from '../until.ts';
import { portable } from './portable.ts';
import { isDefinition, nameClash, type Seed } from './seed.ts';

const CONCURRENCY = 24;
/** Others come in between. A Pod needs its account, and a quota admits nothing until it has been counted. */
const STAGES = [['Namespace', 'Project', 'ProjectRequest'], [], ['Pod'], ['LimitRange', 'ResourceQuota']];

/** Puts seeds into a sandbox. */
export class Planter {
  /** From the UID that a seed came with to the one that it has here. */
  private readonly uids = new Map<unknown, string | undefined>();
  private readonly namespaces = new Map<string, Promise<unknown>>();

  constructor(private readonly cluster: Cluster) {}

  /** Creates CRDs and waits until their kinds are served. Of two with one name, the later counts. */
  async define(seeds: readonly Seed[]): Promise<KubeObject[]> {
    const distinct = new Map(seeds.map((seed) => [seed.object.metadata.name, seed]));
    const definitions = await this.plantAll([...distinct.values()]);
    for (const definition of definitions) await served(this.cluster, definition);
    return definitions;
  }

  /** Creates objects with their status, each owner before what it owns. One that exists is merged into. */
  async plant(seeds: readonly Seed[]): Promise<void> {
    for (const stage of STAGES.keys()) {
      let waiting = seeds.filter(({ object }) => stageOf(object) === stage);
      while (waiting.length > 0) {
        const unborn = new Set<unknown>(waiting.flatMap(({ object }) => object.metadata.uid ?? []));
        const mustWait = ({ object }: Seed): boolean =>
          objectsAt(object, 'metadata.ownerReferences').some(({ uid }) => unborn.has(uid));
        const later = waiting.every(mustWait) ? [] : waiting.filter(mustWait);
        await this.plantAll(later.length > 0 ? waiting.filter((seed) => !mustWait(seed)) : waiting);
        waiting = later;
      }
    }
  }

  private async plantAll(seeds: readonly Seed[]): Promise<KubeObject[]> {
    const planted: KubeObject[] = [];
    await inBatches(seeds, CONCURRENCY, () => async ({ object, origin, dispensable }) => {
      try {
        const stored = await this.store(portable(object, this.uids));
        this.uids.set(object.metadata.uid, stored.metadata.uid);
        planted.push(stored);
      } catch (error) {
        if (!(error instanceof ApiError || error instanceof UnknownKindError || error instanceof InputError))
          throw error;
        if (!dispensable) throw new InputError(`${origin}: ${error.message}`);
        this.cluster.context.warn(`not copied whole from ${origin}: ${error.message}`);
      }
      return true;
    });
    return planted;
  }

  private async store(object: KubeObject): Promise<KubeObject> {
    const api = await this.cluster.api(object.kind, object.apiVersion);
    const { namespace } = api.locate(object.metadata);
    if (namespace) await this.makeNamespace(namespace);
    const stored = await api.create(object).catch(async (error: unknown) => {
      if (!hasStatus(error, 409)) throw error;
      return api.patch(await api.require(object.metadata), { type: 'merge', body: object });
    });
    if (!object.status || isDefinition(object) || !api.type.subresources.includes('status')) return stored;
    return api.patch(stored, { type: 'merge', body: { status: object.status } }, { subresource: 'status' });
  }

  /** Makes a namespace if it is missing, and waits until it takes pods. */
  private makeNamespace(name: string): Promise<unknown> {
    const make = async (): Promise<unknown> => {
      await this.store({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
      const accounts = await this.cluster.api('ServiceAccount', 'v1');
      const account = (): Promise<KubeObject> => accounts.require({ name: 'default', namespace: name });
      return until(`the namespace ${name}`, this.cluster.context.signal, account);
    };
    const made = this.namespaces.get(name) ?? make();
    this.namespaces.set(name, made);
    return made;
  }
}

function stageOf({ kind }: KubeObject): number {
  const stage = STAGES.findIndex((kinds: readonly string[]) => kinds.includes(kind));
  return stage < 0 ? 1 : stage;
}

async function served(cluster: Cluster, definition: KubeObject): Promise<void> {
  const { name } = definition.metadata;
  const version = objectsAt(definition, 'spec.versions').find((candidate) => candidate.served);
  if (!version) return;
  const definitions = await cluster.api(definition.kind, definition.apiVersion);
  const [kind = '', group] = [textAt(definition, 'spec.names.kind'), textAt(definition, 'spec.group')];
  const outcome = await until(`the kind ${kind}`, cluster.context.signal, async (): Promise<Api | string | false> => {
    const api = await cluster.findApi(kind, `${group}/${version.name}`);
    return api ?? nameClash(await definitions.get({ name })) ?? false;
  });
  if (typeof outcome === 'string') throw new InputError(`the CRD ${name} cannot be served: ${outcome}`);
}
