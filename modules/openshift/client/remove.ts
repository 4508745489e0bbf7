import type { Api } from '../../kubernetes/client/cluster.ts';
import { type KubeObject, textAt } from '../../kubernetes/model/object.ts';
import { deleteExisting } from '../../kubernetes/objects/delete.ts';
import { WaitFailure, waitUntilGone } from '../../kubernetes/objects/wait.ts';
import type { Oc } from './oc.ts';

/** Without it, a Job or a ReplicationController would leave its pods behind. */
export const WITH_DEPENDENTS = { propagationPolicy: 'Background' };
export const DELETION_SECONDS = 60;

/** Deletes objects and, as `oc delete` does, waits for them to go. Those that linger only give a warning. */
export async function removeObjects(oc: Oc, objects: readonly KubeObject[]): Promise<void> {
  const lingering: [Api, KubeObject][] = [];
  for (const object of objects) {
    const api = await oc.cluster.api(object.kind, object.apiVersion);
    const { answer } = oc.note(await deleteExisting(api, object, WITH_DEPENDENTS));
    // A Status with the UID says that the object has gone. A Project's, which comes at once, has none.
    if (answer && !textAt(answer, 'details.uid') && !oc.context.checkMode) lingering.push([api, object]);
  }
  const deadline = Date.now() + DELETION_SECONDS * 1000;
  for (const [api, object] of lingering) {
    try {
      await waitUntilGone(api, object, { timeout: Math.max(deadline - Date.now(), 0) / 1000 });
    } catch (error) {
      if (!(error instanceof WaitFailure)) throw error;
      oc.context.warn(`${api.describe(object.metadata)} is still being deleted after ${DELETION_SECONDS} seconds.`);
    }
  }
}
