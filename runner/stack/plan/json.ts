import type { JsonObject } from '../../../modules/values/json.ts';
import { describePlace, type Place } from '../../../modules/values/place.ts';
import type { Reference } from '../reference.ts';
import type { PlannedChange } from './changes.ts';
import type { Plan, StackPlan } from './plan.ts';

export const ACTIONS = ['create', 'update', 'delete', 'prune'] as const;

/** `--output json`. `mask` is for texts that may hold a secret. */
export function planAsJson(plan: Plan, mask: (text: string) => string): JsonObject {
  const { changes, unpredicted, files, failures, stack } = plan;
  const at = (task: string | undefined, place: Place | undefined): JsonObject => ({
    task: task === undefined ? null : mask(task),
    place: place ? describePlace(place) : null,
  });
  const fieldsOf = (change: PlannedChange): JsonObject => ({
    action: change.action,
    ...nameOf(change, ''),
    context: change.context ?? null,
    ...at(change.task?.name, change.task?.place),
    release: change.release,
    recreated: change.recreated || undefined,
    hidden: change.hidden || undefined,
    diff: change.diff,
  });
  return {
    format: 1,
    changes: changes.map(fieldsOf),
    counts: Object.fromEntries(ACTIONS.map((action) => [action, countOf(plan, action)])),
    notPredicted: unpredicted.map(({ task, place, reason }) => ({ ...at(task, place), reason: mask(reason) })),
    files: files.map(mask),
    failures: failures.map(({ task, place, message }) => ({ ...at(task, place), message: mask(message) })),
    ...(stack && stackFields(stack)),
  };
}

export function countOf({ changes }: Plan, action: PlannedChange['action']): number {
  return changes.filter((change) => change.action === action).length;
}

function stackFields({ title, server, obstacle, orphans, spared, drift }: StackPlan): JsonObject {
  return {
    stack: title,
    notPruned: obstacle ?? null,
    orphans: orphans.map((member) => nameOf(member, server)),
    spared: spared.map(({ member, spared: reason }) => ({ ...nameOf(member, server), reason })),
    drift: drift.map(({ member, change, fields }) => ({
      ...nameOf(member, server),
      change,
      fields: fields.map(({ path, by }) => ({ path, by: [...by] })),
    })),
  };
}

function nameOf({ cluster, apiVersion, kind, namespace, name }: Reference, home: string): JsonObject {
  return { cluster: cluster || home, apiVersion, kind, namespace: namespace ?? null, name };
}
