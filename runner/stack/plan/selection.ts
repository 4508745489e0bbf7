import type { Selection } from '../../../modules/kubernetes/client/resource.ts';
import { type KubeObject, textAt } from '../../../modules/kubernetes/model/object.ts';
import { labelMatcher } from '../../../modules/kubernetes/model/selectors.ts';

/** Whether the server would list an object. */
export function selects({ namespace, labelSelector, fieldSelector }: Selection): (object: KubeObject) => boolean {
  const hasLabels = labelMatcher([labelSelector ?? '']);
  const fields = (fieldSelector?.match(/(?:\\.|[^,])+/g) ?? []).map((term) => {
    const [, path = '', sign, value = ''] = /^\s*(.*?)\s*(!=|==?)(.*)$/.exec(term) ?? [];
    return { path, negated: sign === '!=', value: value.replace(/\\(.)/g, '$1') };
  });
  return (object) =>
    (!namespace || (object.metadata.namespace ?? namespace) === namespace) &&
    hasLabels(object.metadata.labels) &&
    fields.every(({ path, negated, value }) => negated !== ((textAt(object, path) ?? '') === value));
}

/** The order of a list. */
export function byName({ metadata: a }: KubeObject, { metadata: b }: KubeObject): number {
  return `${a.namespace}/${a.name}` < `${b.namespace}/${b.name}` ? -1 : 1;
}
