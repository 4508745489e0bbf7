import { same } from '../../../modules/kubernetes/model/compare.ts';
import { LAST_APPLIED } from '../../../modules/kubernetes/model/content.ts';
import type { KubeObject } from '../../../modules/kubernetes/model/object.ts';
import { diffOf } from '../../../modules/kubernetes/model/outcome.ts';
import type { Origin } from '../../../modules/sdk/module.ts';
import type { Session } from '../../../modules/sdk/session.ts';
import { type JsonObject, toDict, toJsonObject } from '../../../modules/values/json.ts';
import { maskSecrets } from '../../report/secrets.ts';
import { contentOf, withoutAnnotations } from '../content.ts';
import { keyOf, kindKey, type Reference } from '../reference.ts';
import type { Planned } from './future.ts';

/** The net effect of a plan on one object. */
export interface PlannedChange extends Reference {
  readonly action: 'create' | 'update' | 'delete' | 'prune';
  readonly context: string | undefined;
  /** The first that writes to it, or the one that deletes it. A prune has none. */
  readonly task: Origin | undefined;
  /** `before` and `after` with the fields that differ, masked. Both are empty if it is hidden. */
  readonly diff: JsonObject;
  /** A task with `no_log` writes to it. */
  readonly hidden: boolean;
  /** It is deleted and made again. */
  readonly recreated: boolean;
  readonly release: string | undefined;
}

export function changeOf(
  planned: Planned,
  hiddenFields: WeakMap<Origin, string[]>,
  session: Session,
): PlannedChange | undefined {
  const { reference, real, now, stated, tasks, release, cluster } = planned;
  const recreated = planned.removed === true && now !== undefined;
  const [before, after] = [real, real ? now : (stated ?? now)].map((object) => object && comparable(object, planned));
  if (!now && !real) return undefined;
  if (now && !recreated && same(before, after)) return undefined;
  const action = !real ? 'create' : now ? 'update' : tasks.length > 0 ? 'delete' : 'prune';
  const hidden = tasks.some(({ noLog }) => noLog);
  const { apiVersion, kind, namespace, name } = reference;
  // What is deleted may hold secrets that this run knows nothing of, so only its name is shown.
  const identity = { apiVersion, kind, metadata: { name, ...(namespace && { namespace }) } };
  const [old, fresh] = [now ? before : identity, now && after].map((object) => object && withoutRecord(object));
  const fields = tasks.flatMap((origin) => hiddenFields.get(origin) ?? []);
  const diff = diffOf({ changed: true, before: hidden ? undefined : old, after: hidden ? undefined : fresh }, fields);
  return {
    ...reference,
    action,
    context: cluster.connection.contextName,
    task: now ? tasks[0] : tasks.at(-1),
    diff: toJsonObject(maskSecrets(session, toDict(diff))),
    hidden,
    recreated,
    release,
  };
}

/** The objects of one kind that a task writes at once are answered in any order, so they go by name. */
export function inSteadyOrder(all: Iterable<Planned>): Planned[] {
  const batches: Planned[][] = [];
  for (const planned of all) {
    const [first] = batches.at(-1) ?? [];
    const isTogether = first?.tasks[0] && first.tasks[0] === planned.tasks[0];
    if (!isTogether || kindKey(first.reference) !== kindKey(planned.reference)) batches.push([]);
    batches.at(-1)?.push(planned);
  }
  return batches.flatMap((batch) => batch.sort((a, b) => (keyOf(a.reference) < keyOf(b.reference) ? -1 : 1)));
}

function comparable(object: KubeObject, { type, hasStatus }: Planned): KubeObject {
  const content = type ? contentOf(object, type) : object;
  return hasStatus ? { ...content, status: object.status } : content;
}

/** The record of an apply only repeats the rest. */
function withoutRecord(object: KubeObject): KubeObject {
  return withoutAnnotations(object, (name) => name === LAST_APPLIED);
}
