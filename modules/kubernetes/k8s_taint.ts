import { type Arguments, spec } from '#generated/specs/k8s_taint.js';
import { defineModule, ModuleFailure } from '../sdk/module.ts';
import { isJsonObject, type Json, type JsonObject } from '../values/json.ts';
import { connect } from './client/cluster.ts';
import { type KubeObject, objectAt, objectsAt } from './model/object.ts';
import { diffOf } from './model/outcome.ts';
import { editObject } from './objects/update.ts';

type Taint = Arguments['taints'][number];

/** Fields whose keys are data, not names in the API. */
const DATA_FIELDS = new Set(['labels', 'annotations', 'capacity', 'allocatable', 'fieldsV1']);

export default defineModule(spec, async (args, context) => {
  const nodes = await connect(args, context).api('Node', 'v1');
  const live = await nodes.get({ name: args.name });
  if (!live) throw new ModuleFailure(`Node '${args.name}' has not been found.`);
  const edit = (draft: KubeObject): void => {
    const taints = (args.state === 'present' ? withTaints : withoutTaints)(objectsAt(draft, 'spec.taints'), args);
    draft.spec = { ...objectAt(draft, 'spec'), taints: taints.length > 0 ? taints : undefined };
  };
  const outcome = await editObject(nodes, live.metadata, edit, { live });
  return {
    changed: outcome.changed,
    result: args.state === 'present' ? asPythonModel(outcome.after) : {},
    diff: context.diffMode ? diffOf(outcome) : undefined,
  };
});

function withTaints(existing: JsonObject[], { taints, replace }: Arguments): JsonObject[] {
  const result = existing.filter((taint) => !replace || taints.some((wanted) => names(wanted, taint)));
  for (const wanted of taints) {
    const { key, effect, value } = wanted;
    const known = result.filter((taint) => names(wanted, taint));
    if (known.length === 0 && !effect) throw new ModuleFailure(`The taint '${key}' is new, so it needs an effect`);
    if (known.length === 0) result.push({ key, effect, value: value || undefined });
    // A taint that is named without a value keeps the one that it has.
    else if (value !== undefined || replace) for (const taint of known) taint.value = value || undefined;
  }
  return result;
}

function withoutTaints(existing: JsonObject[], { taints }: Arguments): JsonObject[] {
  return existing.filter((taint) => !taints.some((unwanted) => names(unwanted, taint)));
}

function names({ key, effect }: Taint, taint: JsonObject): boolean {
  return taint.key === key && (!effect || taint.effect === effect);
}

/** The Node as the Python client spells it, which is what playbooks read from this module. */
function asPythonModel(node: KubeObject): Json {
  const taints = objectsAt(node, 'spec.taints').map((taint) => ({ timeAdded: null, value: null, ...taint }));
  return snakeCase({
    ...node,
    spec: { unschedulable: null, ...objectAt(node, 'spec'), taints: taints.length > 0 ? taints : null },
  });
}

function snakeCase(value: Json): Json {
  if (Array.isArray(value)) return value.map(snakeCase);
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).map(([key, item = null]) => [
    key.replace(/(?<=[A-Z])(?=[A-Z][a-z])|(?<=[a-z\d])(?=[A-Z])/g, '_').toLowerCase(),
    DATA_FIELDS.has(key) ? item : snakeCase(item),
  ]);
  return Object.fromEntries(entries);
}
