import type { Change } from '../../../modules/kubernetes/client/change-set.ts';
import type { ReleaseChange, Revision } from '../../../modules/kubernetes/client/release.ts';
import { foldStringData } from '../../../modules/kubernetes/model/content.ts';
import { APPLY } from '../../../modules/kubernetes/model/manners.ts';
import { mergeObject, rootOf } from '../../../modules/kubernetes/model/merge.ts';
import { isKubeObject, type KubeObject, textAt } from '../../../modules/kubernetes/model/object.ts';
import { type Reference, referToRelease } from '../reference.ts';
import { isInstalled } from '../releases.ts';
import type { Future } from './future.ts';

/** Adds what helm would do to the plan: the release, and each object that its manifest changes. */
export async function planRelease({ release, before, after, objects }: ReleaseChange, future: Future): Promise<void> {
  const { cluster } = release;
  const reference = referToRelease(cluster.connection.server, release);
  const [old, now] = [summaryOf(reference, before), summaryOf(reference, after)];
  future.put({ reference, cluster, type: undefined }, old, now).revision = after;
  for (const change of objects) await planObject(change, release.name, future);
}

/** Values are left out: nothing says which of them are secret, and the objects show their effect. */
function summaryOf(reference: Reference, revision: Revision | undefined): KubeObject | undefined {
  if (!isInstalled(revision)) return undefined;
  const { apiVersion, kind, namespace = '', name } = reference;
  const [chart, version] = ['name', 'version'].map((key) => textAt(revision.chart, `metadata.${key}`));
  return { apiVersion, kind, metadata: { namespace, name }, chart, version, revision: revision.number };
}

async function planObject(change: Change, release: string, future: Future): Promise<void> {
  const { cluster, apiVersion, kind, namespace, name = '' } = change;
  const api = await cluster.findApi(kind, apiVersion);
  const live = await api?.get({ namespace, name });
  const [last, stated] = [change.before, change.after].map((object) => object && foldStringData(object));
  if (!live && !stated) return;
  const merged = api && live && stated ? mergeObject(live, stated, rootOf(api.type, APPLY), last) : stated;
  const reference = { cluster: cluster.connection.server, apiVersion, kind, namespace, name };
  future.put({ reference, cluster, type: api?.type }, live, isKubeObject(merged) ? merged : undefined).release =
    release;
}
