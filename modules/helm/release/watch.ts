import { setTimeout as sleep } from 'node:timers/promises';
import type { Release, ReleaseWrite } from '../../kubernetes/client/release.ts';
import { describeObject, type KubeObject, objectsAt, textAt } from '../../kubernetes/model/object.ts';
import { explain } from '../../kubernetes/objects/explain.ts';
import { readiness } from '../../kubernetes/objects/readiness.ts';
import { messageOf } from '../../values/errors.ts';
import type { Helm } from '../program/run.ts';
import { liveObject, objectsOf } from './objects.ts';
import { storedRevision } from './storage.ts';

export interface Watch {
  /** Stops watching. After a failure, it gives lines on what was not ready. */
  end(failed: boolean): Promise<string[]>;
}

const FIRST_LOOK_MS = 500;
const LONGEST_PAUSE_MS = 3000;
const AWAITED =
  /^(?:Deployment|StatefulSet|DaemonSet|ReplicaSet|ReplicationController|Job|Pod|PersistentVolumeClaim|Service)$/;

/**
 * Looks at a release's workloads while helm runs, for the live line. Helm does not say which one it gave up on, and
 * with `atomic` it has removed them by the time it fails, so the last look is kept.
 */
export function watchRelease(helm: Helm, { release, verb, before }: ReleaseWrite): Watch {
  const subject = `${verb === 'uninstall' ? 'Uninstalling' : 'Deploying'} release ${release.namespace}/${release.name}`;
  const stop = new AbortController();
  let awaited: KubeObject[] | undefined;
  let findings: string[] = [];
  const look = async (states: RegExp): Promise<void> => {
    const latest = verb === 'uninstall' ? undefined : await storedRevision(helm, release);
    if (latest?.number !== (before?.number ?? 0) + 1 || !states.test(latest.status)) return;
    awaited ??= await objectsOf(release, [...latest.hooks, latest.manifest].join('\n---\n'));
    const found = await laggardsAmong(helm, release, awaited);
    if (found.length > 0 || latest.status === 'failed') findings = found;
  };
  const watching = (async () => {
    for (let pause = FIRST_LOOK_MS; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS)) {
      await sleep(pause, undefined, { signal: stop.signal });
      // Helm's work does not depend on a look, so one that fails is only missed.
      await look(/^pending/).catch(() => {});
      helm.context.progress?.(findings[0] ? `${subject}: ${findings[0]}` : subject);
    }
  })().catch(() => {});
  return {
    async end(failed): Promise<string[]> {
      stop.abort();
      await watching;
      if (!failed) return [];
      await look(/^failed/).catch(() => {});
      return findings;
    },
  };
}

async function laggardsAmong(helm: Helm, release: Release, objects: readonly KubeObject[]): Promise<string[]> {
  const live = await Promise.all(
    objects.filter(({ kind }) => AWAITED.test(kind)).map((one) => liveObject(release, one)),
  );
  const laggards = live.flatMap((object) => {
    const lack = object && lackOf(object);
    return object && lack
      ? [{ object, line: `${describeObject(object.kind, object.metadata)} is not ready: ${lack}` }]
      : [];
  });
  const reasons = laggards[0] ? await explain(release.cluster, laggards[0].object) : [];
  return laggards.flatMap(({ line }, at) =>
    at === 0 ? [line, ...reasons.map((reason) => `  ${helm.privacy.scrub(reason)}`)] : [line],
  );
}

/** Beyond workloads, helm waits for volumes and load balancers. */
function lackOf(object: KubeObject): string | undefined {
  if (object.kind === 'PersistentVolumeClaim' && textAt(object, 'status.phase') !== 'Bound') return 'it is not bound';
  if (textAt(object, 'spec.type') === 'LoadBalancer' && objectsAt(object, 'status.loadBalancer.ingress').length === 0) {
    return 'it has no external address';
  }
  try {
    return readiness(object);
  } catch (hopeless) {
    return messageOf(hopeless);
  }
}
