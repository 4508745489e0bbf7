import { type KubeObject, numberAt, textAt, valueAt } from '../model/object.ts';
import { groupOf } from '../model/resource-type.ts';

/** Whether the object's controller has given its first answer to it. True of a kind that has none that we know. */
export function isSeen(object: KubeObject): boolean {
  const rule = RULES.get(`${groupOf(object.apiVersion)}/${object.kind}`) ?? isObservedIfEver;
  return Boolean(object.metadata.deletionTimestamp) || rule(object);
}

const RULES = new Map<string, (object: KubeObject) => boolean>([
  ['apps/Deployment', isRollingOut],
  ['apps/StatefulSet', hasPods],
  ['apps/ReplicaSet', hasPods],
  ['/ReplicationController', hasPods],
  ['apps/DaemonSet', isObserved],
  ['apps.openshift.io/DeploymentConfig', isObserved],
  ['policy/PodDisruptionBudget', isObserved],
  ['batch/Job', (job) => Boolean(valueAt(job, 'status.startTime') || valueAt(job, 'spec.suspend'))],
  [
    '/Secret',
    (secret) => secret.type !== 'kubernetes.io/service-account-token' || Boolean(textAt(secret, 'data.token')),
  ],
]);

function isRollingOut(object: KubeObject): boolean {
  return valueAt(object, 'spec.paused') ? isObserved(object) : hasPods(object, 'updatedReplicas');
}

function hasPods(object: KubeObject, count = 'replicas'): boolean {
  return (
    isObserved(object) && (numberAt(object, 'spec.replicas') === 0 || Boolean(numberAt(object, `status.${count}`)))
  );
}

function isObserved(object: KubeObject): boolean {
  return (numberAt(object, 'status.observedGeneration') ?? 0) >= (object.metadata.generation ?? 0);
}

/** A custom kind shows that its operator keeps this field by having it. */
function isObservedIfEver(object: KubeObject): boolean {
  return numberAt(object, 'status.observedGeneration') === undefined || isObserved(object);
}
