import type { Json } from '../../values/json.ts';
import type { Api, Cluster } from '../client/cluster.ts';
import { hasStatus } from '../client/errors.ts';
import type { CallOptions } from '../client/resource.ts';
import { same, without } from '../model/compare.ts';
import { withMetadata } from '../model/content.ts';
import { type KubeObject, objectsAt } from '../model/object.ts';
import type { Stored } from '../model/outcome.ts';
import { isProjectKind } from '../model/project.ts';
import { apiForWriting, predictCreation, predictDespite } from './expected.ts';
import { readForCreating, requestProject } from './openshift.ts';
import { patching, type Strategy } from './strategies.ts';
import { MAX_CONFLICTS, pauseAfterConflict, updateObject } from './update.ts';

/** Objects that have just been read, by name. A name without an object does not exist. */
export type Known = ReadonlyMap<string | undefined, KubeObject | undefined>;

export interface ReconcileOptions extends Pick<CallOptions, 'query'> {
  /** A strategic merge unless given. */
  readonly strategy?: Strategy | undefined;
  /** Spares the first read. */
  readonly known?: Known | undefined;
}

const DEFAULT_STRATEGY = patching();

/** Creates an object or brings it to its definition. Check mode gives the same outcome and writes nothing. */
export async function reconcile(
  cluster: Cluster,
  definition: KubeObject,
  options: ReconcileOptions = {},
): Promise<Stored> {
  const api = await apiForWriting(cluster, definition);
  return api ? reconcileIn(api, definition, options) : predictCreation(cluster, definition);
}

/** As `reconcile`, for a kind that has been looked up. */
export async function reconcileIn(api: Api, definition: KubeObject, options: ReconcileOptions = {}): Promise<Stored> {
  const desired = addressed(api, definition);
  if (isProjectKind(api.type, 'ProjectRequest'))
    return requestProject(api, withName(desired), { query: options.query });
  // A review, such as SelfSubjectAccessReview, is answered and not stored.
  const readable = desired.metadata.name && api.type.verbs.includes('get');
  let lost = false;
  for (let attempt = 0, named = withName(desired); ; attempt++) {
    const known = attempt === 0 ? options.known : undefined;
    const live: KubeObject | undefined = readable || lost ? await read(api, named, known) : undefined;
    try {
      const outcome = live ? await updateExisting(api, live, named, options) : await create(api, named, options);
      await api.cluster.changes.state(api, outcome.after);
      return lost ? { changed: true, before: undefined, after: outcome.after } : outcome;
    } catch (error) {
      // Someone else created or deleted it in the meantime, or our own create landed unanswered.
      if (!hasStatus(error, live ? 404 : 409) || attempt >= (live ? 1 : MAX_CONFLICTS)) throw error;
      lost ||= !live && error.repeated;
      if (!lost) named = withName(desired);
    }
    await pauseAfterConflict(api, attempt);
  }
}

/** Brings an object that has just been read to its definition. */
export async function updateExisting(
  api: Api,
  live: KubeObject,
  definition: KubeObject,
  { strategy = DEFAULT_STRATEGY, query }: ReconcileOptions = {},
): Promise<Stored> {
  const desired = addressed(api, definition);
  const pinned = desired.metadata.resourceVersion;
  const outcome = await updateObject(api, live.metadata, { live, pinned }, (round) =>
    strategy.update(api, desired, round, { query }),
  );
  if (outcome.changed || !strategy.tracksOwnership) return outcome;
  return { ...outcome, changed: !same(ownership(outcome.before), ownership(outcome.after)) };
}

async function create(
  api: Api,
  definition: KubeObject,
  { strategy = DEFAULT_STRATEGY, query }: ReconcileOptions,
): Promise<Stored> {
  try {
    return { changed: true, before: undefined, after: await strategy.create(api, definition, { query }) };
  } catch (error) {
    return predictDespite(error, api.cluster, definition);
  }
}

function read(api: Api, { metadata }: KubeObject, known: Known | undefined): Promise<KubeObject | undefined> {
  return known?.has(metadata.name) ? Promise.resolve(known.get(metadata.name)) : readForCreating(api, metadata);
}

/** The definition with the kind's own spelling and the namespace that it goes to. */
function addressed(api: Api, definition: KubeObject): KubeObject {
  const { apiVersion, kind } = api.type;
  return { ...withMetadata(definition, { namespace: api.locate(definition.metadata).namespace }), apiVersion, kind };
}

/** Completes `generateName` here, as the server would, so that sending the create again makes no second object. */
function withName(definition: KubeObject): KubeObject {
  const { name, generateName } = definition.metadata;
  if (name || !generateName) return definition;
  const letters = 'bcdfghjklmnpqrstvwxz2456789';
  const suffix = Array.from({ length: 5 }, () => letters[Math.floor(Math.random() * letters.length)]).join('');
  return withMetadata(definition, { name: generateName.slice(0, 58) + suffix });
}

function ownership(object: KubeObject | undefined): Json {
  return objectsAt(object, 'metadata.managedFields')
    .filter(({ operation, subresource }) => operation === 'Apply' && !subresource)
    .sort((a, b) => String(a.manager).localeCompare(String(b.manager)))
    .map((entry) => without(entry, ['time']));
}
