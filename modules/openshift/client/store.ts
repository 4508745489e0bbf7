import type { Api } from '../../kubernetes/client/cluster.ts';
import { honoursDryRun } from '../../kubernetes/client/dry-run.ts';
import { type ApiError, hasStatus, ignoreStatus, UnknownKindError } from '../../kubernetes/client/errors.ts';
import { same } from '../../kubernetes/model/compare.ts';
import { withMetadata, writableContent } from '../../kubernetes/model/content.ts';
import { STATED } from '../../kubernetes/model/manners.ts';
import { mergeObject, rootOf } from '../../kubernetes/model/merge.ts';
import { describeObject, type KubeObject, objectAt, objectsAt } from '../../kubernetes/model/object.ts';
import { differs, type Stored } from '../../kubernetes/model/outcome.ts';
import { keepTriggered } from '../../kubernetes/model/triggers.ts';
import { deleteExisting } from '../../kubernetes/objects/delete.ts';
import { predictCreation } from '../../kubernetes/objects/expected.ts';
import { reconcile } from '../../kubernetes/objects/reconcile.ts';
import type { Strategy } from '../../kubernetes/objects/strategies.ts';
import { atVersion, patchTo } from '../../kubernetes/objects/update.ts';
import { waitUntilGone } from '../../kubernetes/objects/wait.ts';
import { InputError, messageOf } from '../../values/errors.ts';
import type { JsonObject } from '../../values/json.ts';
import type { Oc } from './oc.ts';
import { DELETION_SECONDS, WITH_DEPENDENTS } from './remove.ts';
import { attempt } from './reply.ts';

/** What to do with an object that exists and differs. */
export type Update = 'patch' | 'replace' | 'keep';

const DRY_RUN = { query: { dryRun: 'All' } };
const FIXED_FIELD = /immutable|(?:cannot|may not) (?:be )?change|updates .* are forbidden/;
const INJECTED = {
  'service.beta.openshift.io/inject-cabundle': 'service-ca.crt',
  'service.alpha.openshift.io/inject-cabundle': 'service-ca.crt',
  'config.openshift.io/inject-trusted-cabundle': 'ca-bundle.crt',
};

/** Creates an object in the task's namespace, or brings it to what its definition states. */
export function store(oc: Oc, definition: KubeObject, update: Update = 'patch'): Promise<Stored> {
  return attempt(applyCommand(oc), async () => {
    const { apiVersion, kind, metadata } = definition;
    const namespace = metadata.namespace ?? oc.namespace;
    // An exported object carries these, which belong to the one that it was taken from.
    const placed = withMetadata(definition, { namespace, uid: undefined, resourceVersion: undefined });
    try {
      return oc.note(await reconcile(oc.cluster, placed, { strategy: stating(update) }));
    } catch (error) {
      if (!(error instanceof UnknownKindError)) throw error;
      throw new InputError(`${describeObject(kind, metadata)}: the cluster lacks the kind ${kind} in ${apiVersion}`);
    }
  });
}

export function applyCommand(oc: Oc): string {
  return oc.command('apply -f -');
}

/** Replaces an object if `wanted` is a change to it. Where a field cannot change, deletes it and creates it again. */
export async function forceTo(api: Api, live: KubeObject, wanted: JsonObject, whole: KubeObject): Promise<KubeObject> {
  const fresh = withMetadata(writableContent(withoutNulls(whole), api.type), { uid: undefined });
  try {
    if (!differs(live, await patchTo(api, live, wanted, DRY_RUN), api.type)) return live;
  } catch (error) {
    if (!hasStatus(error, 422)) throw error;
  }
  try {
    return await api.replace(live, atVersion(fresh, live.metadata.resourceVersion));
  } catch (error) {
    // Without a dry run to try the definition on, the refusal must show that it has no other fault.
    if (!hasStatus(error, 422) || !(isAboutFixedFields(error) || (await honoursDryRun(api)))) throw error;
    return recreate(api, live, fresh);
  }
}

function stating(update: Update): Strategy {
  return {
    create: (api, definition) => api.create(withoutNulls(definition)),
    async update(api, given, { live }) {
      const definition = keepInjected(keepTriggered(given, live, update === 'replace'), live);
      const wanted = mergeObject(live, writableContent(definition, api.type), rootOf(api.type, STATED));
      if (update === 'keep' || same(live, wanted)) return live;
      return update === 'replace' ? forceTo(api, live, wanted, definition) : patchTo(api, live, wanted);
    },
  };
}

/** OpenShift puts CA certificates into a ConfigMap that asks for them, and puts them back if they are taken out. */
function keepInjected(definition: KubeObject, live: KubeObject): KubeObject {
  if (live.kind !== 'ConfigMap' || definition.data === undefined) return definition;
  const marks = { ...definition.metadata.labels, ...definition.metadata.annotations };
  const keys = Object.entries(INJECTED).flatMap(([mark, key]) => (marks[mark] === 'true' ? [key] : []));
  const injected = Object.entries(objectAt(live, 'data')).filter(([key]) => keys.includes(key));
  if (injected.length === 0) return definition;
  return { ...definition, data: { ...objectAt(definition, 'data'), ...Object.fromEntries(injected) } };
}

function isAboutFixedFields({ body }: ApiError): boolean {
  const causes = objectsAt(body, 'details.causes');
  return causes.length > 0 && causes.every(({ message }) => FIXED_FIELD.test(String(message)));
}

async function recreate(api: Api, live: KubeObject, definition: KubeObject): Promise<KubeObject> {
  // The server looks for the name last, so any other refusal shows a bad definition while the object still stands.
  await api.create(definition, DRY_RUN).catch(ignoreStatus(409));
  await deleteExisting(api, live, WITH_DEPENDENTS);
  if (api.cluster.context.checkMode) return (await predictCreation(api.cluster, definition)).after;
  try {
    await waitUntilGone(api, live, { timeout: DELETION_SECONDS });
    return await api.create(definition);
  } catch (error) {
    throw new Error(`${api.describe(live.metadata)} was deleted but not created again. ${messageOf(error)}`);
  }
}

/** Null asks for a field's absence, but a custom kind would store it. */
function withoutNulls(definition: KubeObject): KubeObject {
  const { apiVersion, kind } = definition;
  const content = mergeObject({}, definition, { shape: undefined, typed: false, manner: STATED });
  return { ...content, apiVersion, kind, metadata: objectAt(content, 'metadata') };
}
