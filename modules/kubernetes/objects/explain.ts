import type { Cluster } from '../client/cluster.ts';
import { type KubeObject, objectAt, objectsAt, textAt, textsAt } from '../model/object.ts';
import { selectorText } from '../model/selectors.ts';
import { describeCondition } from './readiness.ts';

const SHOWN = 3;

/** Why an object is not ready, as far as we may read it: its conditions, its pods' reasons and the last events. */
export async function explain(cluster: Cluster, object: KubeObject): Promise<string[]> {
  const { namespace, deletionTimestamp } = object.metadata;
  const list = async (kind: string, selector: object): Promise<KubeObject[]> =>
    (await cluster.api(kind, 'v1')).list({ namespace, ...selector });
  const labelSelector = selectorText(objectAt(object, 'spec.selector'));
  const owned = labelSelector && object.kind !== 'Service' ? await list('Pod', { labelSelector }).catch(() => []) : [];
  const pods = (object.kind === 'Pod' ? [object] : owned).filter((pod) => podReason(pod)).slice(0, SHOWN);
  const about = [...new Set([object, ...pods.slice(0, 1)])];
  const events = await Promise.all(
    about.map(({ metadata }) => list('Event', { fieldSelector: `involvedObject.uid=${metadata.uid}` }).catch(() => [])),
  );
  const finalizers = deletionTimestamp ? textsAt(object, 'metadata.finalizers') : [];
  return [
    ...finalizers.map((finalizer) => `Finalizer ${finalizer} remains`),
    ...objectsAt(object, 'status.conditions')
      .filter(({ type, status }) => (status === 'True') === /Fail|Degraded|Remaining/.test(String(type)))
      .map((condition) => `Condition ${describeCondition(condition)}`),
    ...pods.map((pod) => `Pod ${pod.metadata.name}: ${podReason(pod)}`),
    ...events
      .flat()
      .sort((a, b) => timeOf(a).localeCompare(timeOf(b)))
      .slice(-SHOWN)
      .map((event) => `Event ${event.reason}: ${event.message}`),
  ];
}

function podReason(pod: KubeObject): string | undefined {
  const containers = [...objectsAt(pod, 'status.initContainerStatuses'), ...objectsAt(pod, 'status.containerStatuses')];
  const causes = [
    ...containers
      .filter(({ ready }) => !ready)
      .flatMap((status) => ['waiting', 'terminated'].map((state) => objectAt(status.state, state))),
    ...objectsAt(pod, 'status.conditions').filter(({ status }) => status === 'False'),
  ];
  const cause = causes.find(({ reason }) => reason);
  if (cause) return [cause.reason, cause.message].filter(Boolean).join(': ');
  return textAt(pod, 'status.phase') === 'Pending' ? 'Pending' : undefined;
}

function timeOf(event: KubeObject): string {
  return textAt(event, 'lastTimestamp') ?? textAt(event, 'eventTime') ?? '';
}
