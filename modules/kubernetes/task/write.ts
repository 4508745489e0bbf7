import { InputError } from '../../values/errors.ts';
import type { Api } from '../client/cluster.ts';
import type { KubeObject } from '../model/object.ts';
import { diffOf, type Stored } from '../model/outcome.ts';
import { labelMatcher } from '../model/selectors.ts';
import { apiForWriting, predictCreation } from '../objects/expected.ts';
import { readForWriting } from '../objects/openshift.ts';
import { type ReconcileOptions, reconcileIn, updateExisting } from '../objects/reconcile.ts';
import { applying, applyingOnServer, patching, replacing, type Strategy } from '../objects/strategies.ts';
import { WaitFailure } from '../objects/wait.ts';
import { settle } from '../objects/wait-arguments.ts';
import type { ManageArguments, ObjectResult, Task } from './arguments.ts';
import { adaptToOpenShift } from './okd.ts';
import type { Survey } from './survey.ts';

interface WriteOptions extends Pick<ReconcileOptions, 'query'> {
  readonly survey?: Survey | undefined;
}

/** Creates or updates one object, then waits for it. */
export async function writeObject(
  task: Task,
  definition: KubeObject,
  entry: ObjectResult,
  { query, survey }: WriteOptions,
): Promise<void> {
  const { cluster, args, wait } = task;
  const { kind, apiVersion, metadata } = definition;
  if (args.apply && !metadata.name)
    throw new InputError(`Failed to apply object: name is required to apply ${apiVersion}.${kind}`);
  const api = await apiForWriting(cluster, definition);
  const options = { strategy: adaptToOpenShift(strategyOf(args), cluster.context.name), query };
  let outcome: Stored | undefined;
  if (args.state === 'patched') outcome = api && (await patchIfPresent(api, definition, options));
  else if (api) outcome = await reconcileIn(api, definition, { ...options, known: await survey?.(api) });
  else outcome = await predictCreation(cluster, definition);
  if (!outcome) {
    const warning = `resource 'kind=${kind},name=${metadata.name}' was not found but will not be created as 'state' parameter has been set to 'patched'`;
    cluster.context.warn(warning);
    entry.warnings = [warning];
    return;
  }
  entry.changed = outcome.changed;
  entry.result = outcome.after;
  entry.method = args.apply ? 'apply' : !outcome.before ? 'create' : args.force ? 'replace' : 'update';
  if (cluster.context.diffMode) entry.diff = diffOf(outcome, args.hidden_fields);
  if (!api) return;
  try {
    // A ProjectRequest is answered with a Project.
    const made =
      outcome.after.kind === api.type.kind ? api : await cluster.findApi(outcome.after.kind, api.type.apiVersion);
    Object.assign(entry, await settle(made ?? api, outcome.after, wait));
  } catch (error) {
    if (error instanceof WaitFailure) entry.result = error.object ?? entry.result;
    throw error;
  }
}

/** Whether a definition has the labels that the task selects. If not, its entry says so. */
export function isSelected({ args }: Task, { kind, metadata }: KubeObject, entry: ObjectResult): boolean {
  if (!args.label_selectors || labelMatcher(args.label_selectors)(metadata.labels)) return true;
  entry.msg = `resource 'kind=${kind},name=${metadata.name},namespace=${metadata.namespace ?? 'None'}' filtered by label_selectors.`;
  return false;
}

function strategyOf({ apply, server_side_apply: onServer, force, merge_type: mergeTypes }: ManageArguments): Strategy {
  if (apply) return onServer ? applyingOnServer(onServer.field_manager, onServer.force_conflicts) : applying;
  return force ? replacing : patching(mergeTypes?.length ? mergeTypes : undefined);
}

async function patchIfPresent(
  api: Api,
  definition: KubeObject,
  options: ReconcileOptions,
): Promise<Stored | undefined> {
  const live = await readForWriting(api, definition.metadata);
  return live && updateExisting(api, live, definition, options);
}
