import { gunzipSync } from 'node:zlib';
import type { Release, Revision } from '../../kubernetes/client/release.ts';
import { numberAt, objectAt, objectsAt, textAt } from '../../kubernetes/model/object.ts';
import { readChunks } from '../../sdk/files/replace.ts';
import { messageOf } from '../../values/errors.ts';
import type { Json, JsonObject } from '../../values/json.ts';
import { parseJson } from '../../values/json-parse.ts';
import type { Helm } from '../program/run.ts';

/** The values of HELM_DRIVER that keep releases in the cluster, and where. */
const STORES = new Map([
  ['', 'secrets'],
  ['secret', 'secrets'],
  ['secrets', 'secrets'],
  ['configmap', 'configmaps'],
  ['configmaps', 'configmaps'],
]);
const MAX_RECORD_BYTES = 256 * 1024 * 1024;

/** The latest revision, in whatever state, as the run's followers see it. */
export function readRelease(helm: Helm, release: Release): Promise<Revision | undefined> {
  return release.cluster.changes.around(
    (follower, _release, next) => follower.getRelease?.(release, next),
    release,
    () => storedRevision(helm, release),
  );
}

/** One request finds a release in the cluster. Helm is asked if it keeps them elsewhere, or is a script that may. */
export async function storedRevision(helm: Helm, release: Release): Promise<Revision | undefined> {
  const store = STORES.get(release.driver ?? '');
  if (!store) return fromHelm(helm, release);
  return (await fromCluster(release, store)) ?? (isScript(helm.binary) ? fromHelm(helm, release) : undefined);
}

/** Helm's record of a revision, as it is stored and as `--output json` prints it. */
export function revisionOf(record: Json, labels: JsonObject = {}): Revision {
  return {
    number: numberAt(record, 'version') ?? 0,
    status: textAt(record, 'info.status') ?? 'unknown',
    firstDeployed: textAt(record, 'info.first_deployed') ?? '',
    lastDeployed: textAt(record, 'info.last_deployed') ?? '',
    chart: objectAt(record, 'chart'),
    values: objectAt(record, 'config'),
    manifest: textAt(record, 'manifest') ?? '',
    hooks: objectsAt(record, 'hooks').map((hook) => textAt(hook, 'manifest') ?? ''),
    notes: textAt(record, 'info.notes') ?? '',
    labels,
  };
}

/** Whether the release's objects are meant to exist. */
export function isInstalled(revision: Revision | undefined): revision is Revision {
  return revision !== undefined && revision.status !== 'uninstalled';
}

async function fromCluster({ cluster, namespace, name }: Release, store: string): Promise<Revision | undefined> {
  const list = await cluster.request({
    what: `Failed to read the release ${namespace}/${name}`,
    path: `/api/v1/namespaces/${encodeURIComponent(namespace)}/${store}`,
    query: { labelSelector: `owner=helm,name=${name},status!=superseded` },
  });
  const numberOf = (item: Json): number => Number(textAt(item, 'metadata.labels.version'));
  const [latest] = objectsAt(list, 'items').sort((a, b) => numberOf(b) - numberOf(a));
  if (!latest) return undefined;
  try {
    const data = textAt(latest, 'data.release') ?? '';
    const packed = Buffer.from(store === 'secrets' ? Buffer.from(data, 'base64').toString() : data, 'base64');
    const record = parseJson(gunzipSync(packed, { maxOutputLength: MAX_RECORD_BYTES }).toString());
    return revisionOf(record, objectAt(latest, 'metadata.labels'));
  } catch (error) {
    throw new Error(`Helm's record ${namespace}/${textAt(latest, 'metadata.name')} is damaged: ${messageOf(error)}`);
  }
}

function isScript(path: string): boolean {
  const [start] = readChunks(path);
  return start?.toString('latin1', 0, 2) === '#!';
}

async function fromHelm(helm: Helm, { name }: Release): Promise<Revision | undefined> {
  const status = await helm.attempt({ words: 'status', flags: { output: 'json' }, operands: [name] });
  if (status.rc !== 0 && /release: not found/.test(status.stderr)) return undefined;
  if (status.rc !== 0) throw helm.failure(status);
  // The status leaves the chart out.
  const template = '{{with .Release.Chart.Metadata}}{{.Name}}\n{{.Version}}\n{{.AppVersion}}{{end}}';
  const about = await helm.run({ words: 'get all', flags: { template }, operands: [name] });
  const [chartName, version, appVersion] = about.stdout.split('\n');
  return { ...revisionOf(parseJson(status.stdout)), chart: { metadata: { name: chartName, version, appVersion } } };
}
