import type { JsonObject } from '../../../modules/values/json.ts';
import { LOOPBACK } from '../control-plane.ts';
import type { Container, Pod } from './objects.ts';

type Stage = 'unpullable' | 'initializing' | 'running' | 'completed';

const INVALID_HOST = /^[^/]*\.invalid(:\d+)?\//;

/** Whether the pod's status already describes its containers. */
export function isSettled({ spec, status }: Pod): boolean {
  const images = (...lists: (readonly Container[] | undefined)[]): string =>
    lists.flatMap((list) => list?.map(({ image }) => image) ?? []).join();
  return (
    ['Succeeded', 'Failed'].includes(status.phase) ||
    images(spec.initContainers, spec.containers) === images(status.initContainerStatuses, status.containerStatuses)
  );
}

/** What a kubelet would report if every container started at once, and a Job's also succeeded. */
export function podStatus({ metadata, spec, status }: Pod, address: string): JsonObject {
  const { initContainers = [], containers } = spec;
  const pullable = ({ image }: Container): boolean => !INVALID_HOST.test(image);
  const initialized = initContainers.every(pullable);
  const started = initialized && containers.every(pullable);
  const finished = started && (metadata.ownerReferences ?? []).some(({ kind }) => kind === 'Job');
  const ready = started && !finished;
  const reason = finished ? 'PodCompleted' : 'ContainersNotReady';
  const now = new Date().toISOString();
  const describe = (container: Container, stage: Stage): JsonObject =>
    containerStatus(container, pullable(container) ? stage : 'unpullable', now);
  const lasting = finished ? 'completed' : 'running';
  return {
    phase: finished ? 'Succeeded' : started ? 'Running' : 'Pending',
    hostIP: LOOPBACK,
    podIP: address,
    podIPs: [{ ip: address }],
    startTime: status.startTime ?? now,
    conditions: [
      condition('PodScheduled', true),
      condition('Initialized', initialized, 'ContainersNotInitialized'),
      condition('ContainersReady', ready, reason),
      condition('Ready', ready, reason),
    ],
    initContainerStatuses: initContainers.map((container) =>
      describe(container, container.restartPolicy === 'Always' ? lasting : 'completed'),
    ),
    containerStatuses: containers.map((container) => describe(container, initialized ? lasting : 'initializing')),
  };
}

export function condition(type: string, holds: boolean, reasonIfNot?: string): JsonObject {
  const lastTransitionTime = new Date().toISOString();
  return { type, status: holds ? 'True' : 'False', reason: holds ? undefined : reasonIfNot, lastTransitionTime };
}

function containerStatus({ name, image }: Container, stage: Stage, now: string): JsonObject {
  const states: Record<Stage, JsonObject> = {
    unpullable: { waiting: { reason: 'ImagePullBackOff', message: `Back-off pulling image "${image}"` } },
    initializing: { waiting: { reason: 'PodInitializing' } },
    running: { running: { startedAt: now } },
    completed: { terminated: { exitCode: 0, reason: 'Completed', startedAt: now, finishedAt: now } },
  };
  const running = stage === 'running';
  return { name, image, imageID: '', restartCount: 0, ready: running, started: running, state: states[stage] };
}
