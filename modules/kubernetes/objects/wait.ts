import { ModuleFailure } from '../../sdk/module.ts';
import { secondsSince } from '../../values/clock.ts';
import type { Api } from '../client/cluster.ts';
import { hasStatus } from '../client/errors.ts';
import { describeObject, type KubeObject } from '../model/object.ts';
import { isProjectKind } from '../model/project.ts';
import { explain } from './explain.ts';
import { observe, type Subject, type Timing } from './observe.ts';
import { type Check, Hopeless, isPastDeadline } from './readiness.ts';

/** A wait that did not end well. `object` is the one that held it up, as last seen. */
export class WaitFailure extends ModuleFailure {
  constructor(
    message: string,
    readonly object: KubeObject | undefined,
    duration: number,
  ) {
    super(message, { duration });
  }
}

interface Obstacle {
  readonly object?: KubeObject;
  readonly lack: string;
  readonly final?: boolean;
}

/** Waits until an object that has just been read or written passes a check, and gives it as it then is. */
export async function waitForObject(api: Api, object: KubeObject, check: Check, timing: Timing): Promise<KubeObject> {
  if (!obstacleAmong([object], check)) return object;
  const { name, namespace } = object.metadata;
  const [ready = object] = await waitForAll(api, { name, namespace }, check, timing);
  return ready;
}

/** Waits until something matches, and all that matches passes a check. */
export function waitForAll(api: Api, subject: Subject, check: Check, timing: Timing): Promise<KubeObject[]> {
  return waitUntil(api, subject, timing, (objects) => obstacleAmong(objects, check));
}

/** Waits until an object is gone. A newer one of the same name does not count. */
export async function waitUntilGone(api: Api, { metadata }: KubeObject, timing: Timing): Promise<void> {
  await waitUntil(api, { name: metadata.name, namespace: metadata.namespace }, timing, (objects) => {
    const object = objects.find((candidate) => candidate.metadata.uid === metadata.uid);
    return object && { object, lack: 'it still exists' };
  }).catch((error: unknown) => {
    // A user's rights in a project go with it, and OpenShift then forbids the user to look.
    if (!isProjectKind(api.type, 'Project') || !hasStatus(error, 403)) throw error;
  });
}

async function waitUntil(
  api: Api,
  subject: Subject,
  timing: Timing,
  findObstacle: (objects: KubeObject[]) => Obstacle | undefined,
): Promise<KubeObject[]> {
  const started = Date.now();
  let obstacle: Obstacle = { lack: '' };
  for await (const objects of observe(api, subject, timing)) {
    const found = findObstacle(objects);
    if (!found) return objects;
    api.cluster.context.progress?.(
      `${describeObject(api.type.kind, found.object?.metadata ?? subject)}: ${found.lack}`,
    );
    obstacle = found;
    // Among several, the one that failed may yet be replaced.
    if (found.final && subject.name) break;
  }
  const { object, lack, final } = obstacle;
  const name = object?.metadata.name ?? subject.name;
  const headline = final && subject.name ? 'Failed while waiting on resource' : 'Timed out waiting on resource';
  const reasons = [
    `"${api.type.kind}"${name ? ` "${name}"` : ''}: ${headline}: ${lack}`,
    ...(object ? await explain(api.cluster, object) : []),
  ];
  throw new WaitFailure(reasons.map((reason) => reason.replace(/\.?$/, '.')).join(' '), object, secondsSince(started));
}

function obstacleAmong(objects: readonly KubeObject[], check: Check): Obstacle | undefined {
  for (const object of objects) {
    try {
      const lack = check(object);
      if (lack !== undefined)
        return { object, lack: isPastDeadline(object) ? `it is past its progress deadline: ${lack}` : lack };
    } catch (error) {
      if (!(error instanceof Hopeless)) throw error;
      return { object, lack: error.message, final: true };
    }
  }
  return objects.length > 0 ? undefined : { lack: 'it does not exist' };
}
