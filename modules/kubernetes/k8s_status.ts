import { type Arguments, spec } from '#generated/specs/k8s_status.js';
import { defineModule, ModuleFailure } from '../sdk/module.ts';
import { InputError } from '../values/errors.ts';
import type { JsonObject } from '../values/json.ts';
import { connect } from './client/cluster.ts';
import { INCLUDING, MERGE_PATCH } from './model/manners.ts';
import { mergeObject } from './model/merge.ts';
import { objectAt, objectsAt } from './model/object.ts';
import { reportChange } from './objects/report.ts';
import { editObject } from './objects/update.ts';
import { readWait } from './objects/wait-arguments.ts';

export default defineModule(spec, async (args, context) => {
  const wanted = wantedStatus(args);
  const wait = await readWait(args);
  const api = await connect(args, context).api(args.kind, args.api_version);
  const { apiVersion, kind, subresources } = api.type;
  if (!subresources.includes('status')) {
    throw new ModuleFailure(`Resource ${apiVersion}.${kind} does not support the status subresource`);
  }
  const outcome = await editObject(
    api,
    args,
    (draft) => {
      draft.status = args.replace ? wanted : mergeStatus(objectAt(draft, 'status'), wanted, args.replace_lists);
    },
    { subresource: 'status' },
  );
  return reportChange(api, outcome, wait);
});

function wantedStatus({ status = {}, conditions = [] }: Arguments): JsonObject {
  if (conditions.length === 0) return status;
  if (status.conditions)
    throw new InputError('You cannot specify conditions in both the `status` and `conditions` parameters');
  return { ...status, conditions };
}

function mergeStatus(stored: JsonObject, wanted: JsonObject, replaceLists: boolean): JsonObject {
  const merged = mergeObject(stored, wanted, {
    shape: undefined,
    typed: false,
    manner: replaceLists ? MERGE_PATCH : INCLUDING,
  });
  const conditions = objectsAt(wanted, 'conditions');
  if (conditions.length === 0) return merged;
  const byType = new Map(objectsAt(stored, 'conditions').map((condition) => [condition.type, condition]));
  for (const condition of conditions) {
    const previous = byType.get(condition.type);
    // A condition that keeps its status has made no transition.
    const since = previous?.status === condition.status ? previous?.lastTransitionTime : undefined;
    byType.set(condition.type, { lastTransitionTime: since, ...condition });
  }
  return { ...merged, conditions: [...byType.values()] };
}
