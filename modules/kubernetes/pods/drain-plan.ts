import { type KubeObject, objectsAt, textAt } from '../model/object.ts';

export interface Permissions {
  readonly force?: boolean;
  readonly ignore_daemonsets?: boolean;
  readonly delete_emptydir_data?: boolean;
}

export interface DrainPlan {
  readonly remove: readonly KubeObject[];
  /** Any of these stops the drain. */
  readonly refusals: readonly string[];
  readonly warnings: readonly string[];
}

/** A sort of pod that a drain does not simply remove. */
interface Rule {
  applies(pod: KubeObject): boolean;
  /** Such a pod stays, and later rules do not see it. */
  readonly stays?: boolean;
  /** Without this option the drain is refused, in these words. */
  readonly needs?: readonly [option: keyof Permissions, refusal: string];
  readonly warning: string;
}

const UNMANAGED = 'Pods not managed by ReplicationController, ReplicaSet, Job, DaemonSet or StatefulSet';

const RULES: readonly Rule[] = [
  {
    applies: (pod) => pod.metadata.annotations?.['kubernetes.io/config.mirror'] !== undefined,
    stays: true,
    warning: 'cannot delete mirror Pods using API server',
  },
  {
    applies: (pod) => isLive(pod) && owners(pod).includes('DaemonSet'),
    stays: true,
    needs: ['ignore_daemonsets', 'cannot delete DaemonSet-managed Pods (use option ignore_daemonset set to yes)'],
    warning: 'Ignoring DaemonSet-managed Pods',
  },
  {
    applies: (pod) => isLive(pod) && owners(pod).length === 0,
    needs: ['force', `cannot delete ${UNMANAGED} (use option force set to yes)`],
    warning: `Deleting ${UNMANAGED}`,
  },
  {
    applies: (pod) => isLive(pod) && objectsAt(pod, 'spec.volumes').some(({ emptyDir }) => emptyDir),
    needs: ['delete_emptydir_data', 'cannot delete Pods with local storage'],
    warning: 'Deleting Pods with local storage',
  },
];

/** Decides which of a node's pods go, as `kubectl drain` does. */
export function planDrain(pods: readonly KubeObject[], permissions: Permissions): DrainPlan {
  const [refusals, warnings]: [string[], string[]] = [[], []];
  let remove = pods;
  for (const { applies, stays, needs, warning } of RULES) {
    const names = podNames(remove.filter(applies));
    if (!names) continue;
    if (needs && !permissions[needs[0]]) refusals.push(`${needs[1]}: ${names}.`);
    else warnings.push(`${warning}: ${names}.`);
    if (stays) remove = remove.filter((pod) => !applies(pod));
  }
  return { remove, refusals, warnings };
}

export function podNames(pods: readonly KubeObject[]): string {
  return pods.map(({ metadata }) => `${metadata.namespace}/${metadata.name}`).join(',');
}

function isLive(pod: KubeObject): boolean {
  return !['Succeeded', 'Failed'].includes(textAt(pod, 'status.phase') ?? '');
}

function owners(pod: KubeObject): unknown[] {
  return objectsAt(pod, 'metadata.ownerReferences').map(({ kind }) => kind);
}
