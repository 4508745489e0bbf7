import type { JsonObject } from '../../values/json.ts';
import { type KubeObject, numberAt, objectsAt, textAt, valueAt } from '../model/object.ts';
import { groupOf } from '../model/resource-type.ts';

/** Says what an object still lacks, or nothing when the wait is over. It throws a `Hopeless` to end the wait early. */
export type Check = (object: KubeObject) => string | undefined;

/** The object will never get there. */
export class Hopeless extends Error {}

export interface WantedCondition {
  readonly type?: string | undefined;
  readonly status?: string | undefined;
  readonly reason?: string | undefined;
}

/** Ready by the rule for its kind. A kind without one is ready once it exists. */
export const readiness: Check = (object) => RULES.get(`${groupOf(object.apiVersion)}/${object.kind}`)?.(object);

/** Has a condition that describes the object's current generation. */
export function conditionCheck({ type, status = 'True', reason }: WantedCondition): Check {
  return (object) => {
    const found = conditionOf(object, type);
    if (!found) return `it has no condition ${type}`;
    if (textAt(found, 'status')?.toLowerCase() !== status.toLowerCase() || (reason && found.reason !== reason)) {
      return `condition ${describeCondition(found)}, not ${status}${reason ? ` (${reason})` : ''}`;
    }
    const observed = numberAt(found, 'observedGeneration');
    return observed === undefined ? staleness(object) : behind(object, observed);
  };
}

/** Objects to a status that says that it describes an earlier generation. */
export const staleness: Check = (object) => behind(object, numberAt(object, 'status.observedGeneration') ?? Infinity);

/** A scaled object has as many replicas as it asks for, all of them ready. */
export const replicasReady: Check = (object) =>
  unobserved(object) ?? shortOf(object, numberAt(object, 'spec.replicas') ?? 1, ['readyReplicas', 'replicas']);

export const deploymentReady: Check = (object) =>
  unobserved(object) ??
  shortOf(object, numberAt(object, 'spec.replicas') ?? 1, [
    // A paused Deployment does not roll out.
    ...(valueAt(object, 'spec.paused') ? [] : ['updatedReplicas']),
    'availableReplicas',
    'replicas',
  ]);

/** A rollout that its controller has given up timing. It may yet finish, so a wait goes on. */
export function isPastDeadline(object: KubeObject): boolean {
  return conditionOf(object, 'Progressing')?.reason === 'ProgressDeadlineExceeded' && !unobserved(object);
}

export function describeCondition(condition: JsonObject): string {
  const detail = [condition.reason, condition.message].filter(Boolean).join(': ');
  return `${condition.type} is ${condition.status}${detail && ` (${detail})`}`;
}

const RULES = new Map<string, Check>([
  ['apps/Deployment', deploymentReady],
  ['apps/ReplicaSet', replicasReady],
  ['/ReplicationController', replicasReady],
  ['apps/StatefulSet', statefulSetReady],
  ['apps/DaemonSet', daemonSetReady],
  ['batch/Job', jobDone],
  ['/Pod', podReady],
  ['apiextensions.k8s.io/CustomResourceDefinition', conditionCheck({ type: 'Established' })],
]);

function statefulSetReady(object: KubeObject): string | undefined {
  const held = numberAt(object, 'spec.updateStrategy.rollingUpdate.partition') ?? 0;
  const due = rollsOut(object) ? (numberAt(object, 'spec.replicas') ?? 1) - held : 0;
  const updated = numberAt(object, 'status.updatedReplicas') ?? 0;
  return replicasReady(object) ?? (updated < due ? `updatedReplicas is ${updated}, not ${due}` : undefined);
}

function daemonSetReady(object: KubeObject): string | undefined {
  const counts = [...(rollsOut(object) ? ['updatedNumberScheduled'] : []), 'numberReady', 'numberAvailable'];
  return unobserved(object) ?? shortOf(object, numberAt(object, 'status.desiredNumberScheduled') ?? 0, counts);
}

function jobDone(object: KubeObject): string | undefined {
  const failed = conditionOf(object, 'Failed');
  if (failed?.status === 'True') throw new Hopeless(`condition ${describeCondition(failed)}`);
  const over = conditionOf(object, 'Complete')?.status === 'True' || valueAt(object, 'spec.suspend') === true;
  return over ? undefined : 'it has not completed';
}

function podReady(object: KubeObject): string | undefined {
  const phase = textAt(object, 'status.phase');
  if (phase === 'Failed') throw new Hopeless('its phase is Failed');
  const containers = objectsAt(object, 'status.containerStatuses');
  const ready =
    containers.length > 0 ? containers.every(({ ready }) => ready) : conditionOf(object, 'Ready')?.status === 'True';
  return ready || phase === 'Succeeded'
    ? undefined
    : `it is ${phase ?? 'Pending'} and its containers are not all ready`;
}

function rollsOut(object: KubeObject): boolean {
  return textAt(object, 'spec.updateStrategy.type') !== 'OnDelete';
}

function conditionOf(object: KubeObject, type: string | undefined): JsonObject | undefined {
  return objectsAt(object, 'status.conditions').find((condition) => condition.type === type);
}

function unobserved(object: KubeObject): string | undefined {
  return behind(object, numberAt(object, 'status.observedGeneration') ?? 0);
}

function behind({ metadata: { generation = 0 } }: KubeObject, observed: number): string | undefined {
  return observed < generation ? `its status describes generation ${observed}, not ${generation}` : undefined;
}

function shortOf(object: KubeObject, wanted: number, counts: readonly string[]): string | undefined {
  const count = (name: string): number => numberAt(object, `status.${name}`) ?? 0;
  const wrong = counts.find((name) => count(name) !== wanted);
  return wrong && `${wrong} is ${count(wrong)}, not ${wanted}`;
}
