import { isKubeObject, type KubeObject, numberAt, objectAt } from '../model/object.ts';
import { differs } from '../model/outcome.ts';
import { isProjectKind } from '../model/project.ts';
import { changeOf, type Write } from './change-set.ts';
import { honoursDryRun } from './dry-run.ts';
import { ApiError, ignoreStatus } from './errors.ts';
import { predictWrite } from './predict.ts';

type Send = (write: Write) => Promise<KubeObject>;
/** What an entry is about. */
type Subject = Pick<Write, 'api' | 'verb' | 'before' | 'subresource'>;

/** Takes a write past the run's followers to the server, and makes its entry in the change set. */
export async function carryOut(write: Write, send: Send): Promise<KubeObject> {
  const { changes } = write.api.cluster;
  const deliver: Send = (final) => sendOrPredict(final, send);
  // A review, such as SelfSubjectAccessReview, is answered and not stored.
  if (write.query?.dryRun || isReview(write)) return deliver(write);
  const stream = await streamBefore(write);
  let answer: KubeObject;
  try {
    answer = await changes.around((follower, current, next) => follower.write?.(current, next), write, deliver);
  } catch (error) {
    if (error instanceof ApiError && error.repeated) await recordIfLanded(write);
    throw error;
  }
  if (stream) await recordImport(stream, answer);
  else await record(write, isRemoval(write) ? undefined : answer);
  return answer;
}

export function isRemoval({ verb }: Write): boolean {
  return verb === 'delete' || verb === 'evict';
}

async function sendOrPredict(write: Write, send: Send): Promise<KubeObject> {
  const { api, before, target } = write;
  const { checkMode } = api.cluster.context;
  if ((checkMode || write.query?.dryRun) && !isReview(write) && !(await honoursDryRun(api, write.subresource)))
    return predictWrite(write);
  const answer = await send(write);
  // OpenShift answers with the Project. The sandbox's stand-in, being a CRD, cannot.
  if (answer.kind === 'ProjectRequest' && isProjectKind(api.type, 'ProjectRequest')) {
    return (await api.cluster.api('Project', api.type.apiVersion)).require(target);
  }
  if (write.subresource !== 'scale' || !before) return answer;
  // The answer is a Scale, and both the task and the entry are about the object.
  if (!checkMode) return api.require(target);
  return { ...before, spec: { ...objectAt(before, 'spec'), replicas: numberAt(answer, 'spec.replicas') ?? 0 } };
}

/** An ImageStreamImport is not stored. What it changes is the stream of its name, which the user may not read. */
async function streamBefore({ api: { cluster, type }, target }: Write): Promise<Subject | undefined> {
  if (type.kind !== 'ImageStreamImport' || cluster.context.checkMode) return undefined;
  const api = await cluster.findApi('ImageStream', type.apiVersion);
  return api
    ?.get(target, { unpaced: true })
    .then((before): Subject => ({ api, verb: 'patch', before }), ignoreStatus(403));
}

/** The answer has no stream if the server was only asked about the image. */
async function recordImport(stream: Subject, answer: KubeObject): Promise<void> {
  const { apiVersion, kind } = stream.api.type;
  const after = { ...objectAt(answer, 'status.import'), apiVersion, kind };
  if (isKubeObject(after)) await record(stream, after);
}

async function record({ api, verb, before, subresource }: Subject, after: KubeObject | undefined): Promise<void> {
  if (before && after ? !differs(before, after, api.type, subresource) : before === after) return;
  const change = changeOf(api.cluster, before, after);
  await api.cluster.changes.record({ ...change, subresource, verb: verb === 'evict' ? verb : change.verb });
}

/** The answer to an earlier try was lost, and the refusal of the next may only mean that it had been carried out. */
async function recordIfLanded(write: Write): Promise<void> {
  const { api, target, before } = write;
  if (api.cluster.context.checkMode || !api.type.verbs.includes('get')) return;
  const now = await api.get(target);
  const stands = now && (!before || now.metadata.uid === before.metadata.uid);
  if (isRemoval(write) ? !stands || now.metadata.deletionTimestamp : stands) {
    await record(write, isRemoval(write) ? undefined : now);
  }
}

function isReview({ api: { type } }: Write): boolean {
  return type.kind.endsWith('Review') && !type.verbs.includes('get');
}
