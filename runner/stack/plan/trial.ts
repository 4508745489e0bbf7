import { randomUUID } from 'node:crypto';
import type { Write } from '../../../modules/kubernetes/client/change-set.ts';
import { ApiError, hasStatus } from '../../../modules/kubernetes/client/errors.ts';
import { predictWrite } from '../../../modules/kubernetes/client/predict.ts';
import { isRemoval } from '../../../modules/kubernetes/client/write.ts';
import { withMetadata, writableContent } from '../../../modules/kubernetes/model/content.ts';
import type { KubeObject } from '../../../modules/kubernetes/model/object.ts';
import { differs } from '../../../modules/kubernetes/model/outcome.ts';
import { rfc3339 } from '../../../modules/values/clock.ts';
import { referTo } from '../reference.ts';
import { type Future, startsEmpty } from './future.ts';

const FIRST_VERSION = '1';

/** The answer that a write would get, after all that the plan has written. `dryRun` sends it to the real cluster. */
export async function tryOut(write: Write, future: Future, dryRun: () => Promise<KubeObject>): Promise<KubeObject> {
  const { api, target, before, subresource } = write;
  const { server } = api.cluster.connection;
  const planned = future.find(referTo(server, api, target));
  const namespace = future.namespace(server, target.namespace);
  if (namespace && !namespace.now && !isRemoval(write)) {
    throw new Error(`Failed to create ${api.describe(target)}: an earlier task deletes its namespace`);
  }
  // The server would judge a custom object by the schema that the plan replaces.
  const isLocal = future.definition(server, api.type) !== undefined;
  if (!isLocal && !planned && !startsEmpty(namespace)) {
    try {
      return stamped(await dryRun(), write);
    } catch (error) {
      if (!lacksPlanned(error, future)) throw error;
    }
  }
  const merged = await predictWrite(write);
  if (isRemoval(write)) return merged;
  if (isLocal || subresource || (before && !differs(before, merged, api.type))) return stamped(merged, write);
  const real = planned?.removed ? undefined : planned?.real;
  const inPlace = namespace?.real !== undefined || !namespace;
  const send = (object: KubeObject): Promise<KubeObject | undefined> => sendWhole(write, object, real, inPlace);
  try {
    return stamped((await send(merged)) ?? merged, write);
  } catch (error) {
    // What the server filled in at first, such as a Job's selector, may be refused when it is sent back.
    if (!before || (await send(before).catch(() => undefined))) throw error;
    return stamped(merged, write);
  }
}

/** Has the server default and validate a whole object. Gives nothing if it refuses for any other reason. */
async function sendWhole(
  { api, query, target }: Write,
  object: KubeObject,
  real: KubeObject | undefined,
  inPlace: boolean,
): Promise<KubeObject | undefined> {
  const options = { query: { fieldValidation: query?.fieldValidation, dryRun: 'All' } };
  // A namespace that is yet to come cannot take a dry run, so the context's own stands in for it.
  const namespace = inPlace ? target.namespace : api.cluster.namespace;
  const { uid, resourceVersion } = real?.metadata ?? {};
  const body = withMetadata(writableContent(object, api.type), { namespace, uid, resourceVersion });
  const what = `Failed to write object: ${api.describe(target)}`;
  try {
    const answer = await (real
      ? api.replace(real, body, { ...options, what })
      : api.create(body, { ...options, what }));
    return withMetadata(answer, { namespace: target.namespace });
  } catch (error) {
    // An address or port may be held by what the plan deletes.
    if (!(error instanceof ApiError) || (hasStatus(error, 400, 422) && !/allocat/.test(error.message))) throw error;
    return undefined;
  }
}

/** Whether the server misses something, such as a service account or a role, that the plan has created. */
function lacksPlanned(error: unknown, future: Future): boolean {
  const [, name] = (hasStatus(error, 403, 404) && /"([^"]+)" not found/.exec(error.message)) || [];
  return name !== undefined && [...future.all.values()].some(({ now, real }) => !real && now?.metadata.name === name);
}

/** With the metadata that a stored object has. */
function stamped(answer: KubeObject, write: Write): KubeObject {
  if (isRemoval(write)) return answer;
  const { uid, resourceVersion, creationTimestamp } = { ...answer.metadata, ...write.before?.metadata };
  return withMetadata(answer, {
    uid: uid ?? randomUUID(),
    resourceVersion: resourceVersion ?? FIRST_VERSION,
    creationTimestamp: creationTimestamp ?? rfc3339(),
  });
}
