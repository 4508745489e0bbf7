import { spec } from '#generated/specs/oc_clusterrole.js';
import { objectsAt } from '../kubernetes/model/object.ts';
import type { JsonObject } from '../values/json.ts';
import { manage, unwrapped } from './client/manage.ts';
import { Objects } from './client/objects.ts';
import { defineOcModule } from './client/oc.ts';
import { RBAC } from './policy/bindings.ts';

export default defineOcModule(spec, async (args, oc) => {
  const { name, state } = args;
  const objects = new Objects(oc, 'clusterrole', RBAC);
  let rules = args.rules?.map(asRbacRule);
  if (state === 'present' && name && rules) {
    const [live] = (await objects.find({ name })).objects;
    if (meaning(objectsAt(live, 'rules')) === meaning(rules)) rules = undefined;
  }
  return manage(objects, args, {
    define: () => ({ apiVersion: RBAC, kind: 'ClusterRole', metadata: { name }, rules }),
    listed: unwrapped,
    stored: unwrapped,
  });
});

/** OpenShift 3's own rules could leave the core group out, and were exported with null and empty fields. */
function asRbacRule(rule: JsonObject): JsonObject {
  const filled = Object.entries(rule).filter(([, value]) => value !== null && !(Array.isArray(value) && !value.length));
  const stated: JsonObject = Object.fromEntries(filled);
  return stated.resources ? { apiGroups: [''], ...stated } : stated;
}

/** A text that is the same for rules that differ only in order. */
function meaning(rules: readonly JsonObject[]): string {
  const fieldsOf = (rule: JsonObject): unknown[] =>
    Object.entries(rule).map(([field, values]) => [field, Array.isArray(values) ? values.toSorted() : values]);
  return JSON.stringify(rules.map((rule) => JSON.stringify(fieldsOf(rule).sort())).sort());
}
