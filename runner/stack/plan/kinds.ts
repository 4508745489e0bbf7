import { type KubeObject, objectsAt, textAt, textsAt } from '../../../modules/kubernetes/model/object.ts';
import type { ResourceType } from '../../../modules/kubernetes/model/resource-type.ts';
import { isJsonObject } from '../../../modules/values/json.ts';

const VERBS = ['create', 'delete', 'get', 'list', 'patch', 'update', 'watch'];

/** What discovery would say once a CRD is served. */
export function typesDefinedBy(definition: KubeObject | undefined): ResourceType[] {
  const [group = '', kind = '', plural = ''] = ['group', 'names.kind', 'names.plural'].map((path) =>
    textAt(definition, `spec.${path}`),
  );
  return objectsAt(definition, 'spec.versions')
    .filter(({ served }) => served)
    .map(({ name, subresources }) => ({
      apiVersion: `${group}/${name}`,
      group,
      kind,
      plural,
      singular: textAt(definition, 'spec.names.singular') ?? kind.toLowerCase(),
      shortNames: textsAt(definition, 'spec.names.shortNames'),
      categories: textsAt(definition, 'spec.names.categories'),
      namespaced: textAt(definition, 'spec.scope') === 'Namespaced',
      verbs: VERBS,
      subresources: isJsonObject(subresources) ? Object.keys(subresources) : [],
    }));
}

/** Whether a task means this type by a kind, which without a version may carry its group: `widgets.example.com`. */
export function answersTo(type: ResourceType, written: string, apiVersion: string | undefined): boolean {
  const [name = '', ...rest] = written.toLowerCase().split('.');
  const inGroup = apiVersion ? `/${type.apiVersion}`.endsWith(`/${apiVersion}`) : type.group.startsWith(rest.join('.'));
  return inGroup && [type.kind.toLowerCase(), type.plural, type.singular, ...type.shortNames].includes(name);
}
