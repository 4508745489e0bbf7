import type { Api } from '../../../modules/kubernetes/client/cluster.ts';
import { ignoreStatus } from '../../../modules/kubernetes/client/errors.ts';
import { type KubeObject, textAt } from '../../../modules/kubernetes/model/object.ts';
import { until } from '../until.ts';
import type { Hook } from './admission.ts';
import { ownedBy } from './control.ts';
import { isStandIn } from './kinds.ts';

/** Deletes a stand-in when someone creates a CRD of its name, which would otherwise be refused as a duplicate. */
export function givingWay(definitions: Api): Hook {
  return {
    operation: 'CREATE',
    group: definitions.type.group,
    resource: definitions.type.plural,
    async admit({ object, dryRun }) {
      const live = dryRun || !object.metadata.name ? undefined : await definitions.get(object.metadata);
      if (!live || !isStandIn(live)) return undefined;
      await definitions.delete(live).catch(ignoreStatus(404, 409));
      const gone = async (): Promise<boolean> => !(await definitions.get(live.metadata));
      await until(`the stand-in ${live.metadata.name} to go`, definitions.cluster.context.signal, gone, 25);
      return undefined;
    },
  };
}

/** Gives up the stand-ins' fields, so that a server-side apply over one meets no conflict. */
export async function disown(definitions: Api, standIns: readonly KubeObject[]): Promise<void> {
  // With no entry at all, the server would credit every field to an unknown manager.
  const entry = { manager: 'playshift', operation: 'Update', apiVersion: definitions.type.apiVersion };
  const managedFields = [{ ...entry, fieldsType: 'FieldsV1', fieldsV1: { 'f:spec': { 'f:group': {} } } }];
  const projects = standIns.find((definition) => textAt(definition, 'spec.names.kind') === 'Project');
  const patches = standIns.map((definition) => {
    // A request means nothing without the kind that it makes, so it goes when that does.
    const dependent = projects && textAt(definition, 'spec.names.kind') === 'ProjectRequest';
    const metadata = { managedFields, ownerReferences: dependent ? ownedBy(projects) : undefined };
    return definitions.patch(definition, { type: 'merge', body: { metadata } });
  });
  await Promise.all(patches);
}
