import type { Cluster } from '../../../modules/kubernetes/client/cluster.ts';
import type { Revision } from '../../../modules/kubernetes/client/release.ts';
import type { KubeObject } from '../../../modules/kubernetes/model/object.ts';
import type { ResourceType } from '../../../modules/kubernetes/model/resource-type.ts';
import type { Origin } from '../../../modules/sdk/module.ts';
import { isNamespace, keyOf, kindKey, type Reference } from '../reference.ts';

/** One object that the plan has written to. */
export interface Planned {
  readonly reference: Reference;
  readonly cluster: Cluster;
  readonly type: ResourceType | undefined;
  /** As the cluster has it. */
  readonly real: KubeObject | undefined;
  /** As the run would leave it. */
  now: KubeObject | undefined;
  /** A new object without the server's defaults. */
  stated?: KubeObject | undefined;
  /** The real object would be deleted, whatever takes its name afterwards. */
  removed?: boolean;
  /** A task writes its status. */
  hasStatus?: boolean;
  /** Every task that wrote to it. */
  readonly tasks: Origin[];
  /** The Helm release that it belongs to. */
  release?: string | undefined;
  /** If it stands for a release. */
  revision?: Revision | undefined;
}

const DEFINITION = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' };

/** What a plan has written, in the order of the first write to each object. */
export class Future {
  readonly all = new Map<string, Planned>();
  private readonly byKind = new Map<string, Planned[]>();
  private readonly namespaces = new Map<string, Planned>();

  find(reference: Reference): Planned | undefined {
    return this.all.get(keyOf(reference));
  }

  ofKind(reference: Omit<Reference, 'name' | 'namespace'>): readonly Planned[] {
    return this.byKind.get(kindKey(reference)) ?? [];
  }

  /** Notes that an object goes from `before` to `after`. */
  put(
    subject: Pick<Planned, 'reference' | 'cluster' | 'type'>,
    before: KubeObject | undefined,
    after: KubeObject | undefined,
  ): Planned {
    const { reference, cluster } = subject;
    const planned = this.find(reference) ?? this.add({ ...subject, real: before, now: before, tasks: [] });
    const { origin } = cluster.context;
    if (origin && planned.tasks.at(-1) !== origin) planned.tasks.push(origin);
    planned.now = after;
    if (after) return planned;
    planned.removed = planned.real !== undefined;
    planned.stated = undefined;
    for (const held of this.heldBy(planned)) Object.assign(held, { now: undefined, removed: held.real !== undefined });
    return planned;
  }

  namespace(cluster: string, name: string | undefined): Planned | undefined {
    return this.namespaces.get(`${cluster} ${name}`);
  }

  /** The planned CRD of a kind. */
  definition(cluster: string, { plural, group }: ResourceType): Planned | undefined {
    return this.find({ cluster, ...DEFINITION, namespace: undefined, name: `${plural}.${group}` });
  }

  definitions(cluster: string): readonly Planned[] {
    return this.ofKind({ cluster, ...DEFINITION });
  }

  private add(planned: Planned): Planned {
    const { reference } = planned;
    this.all.set(keyOf(reference), planned);
    const siblings = this.byKind.get(kindKey(reference)) ?? [];
    siblings.push(planned);
    this.byKind.set(kindKey(reference), siblings);
    if (isNamespace(reference)) this.namespaces.set(`${reference.cluster} ${reference.name}`, planned);
    return planned;
  }

  /** What goes with a namespace or a CRD. */
  private heldBy({ reference }: Planned): readonly Planned[] {
    const { cluster, name } = reference;
    if (isNamespace(reference)) {
      return [...this.all.values()].filter(
        (one) => one.reference.cluster === cluster && one.reference.namespace === name,
      );
    }
    const isInstance = ({ type, reference }: Planned): boolean =>
      reference.cluster === cluster && `${type?.plural}.${type?.group}` === name;
    return reference.kind === DEFINITION.kind ? [...this.all.values()].filter(isInstance) : [];
  }
}

/** Whether nothing that the cluster now keeps in a namespace, or of a CRD's kind, would be there. */
export function startsEmpty(holder: Planned | undefined): boolean {
  return holder !== undefined && (!holder.real || holder.removed === true);
}
