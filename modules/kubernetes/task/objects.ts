import { ModuleFailure, type ModuleResult } from '../../sdk/module.ts';
import { describeError } from '../../values/errors.ts';
import { isJsonObject } from '../../values/json.ts';
import type { Cluster } from '../client/cluster.ts';
import { same } from '../model/compare.ts';
import { hideFields } from '../model/hidden-fields.ts';
import type { KubeObject } from '../model/object.ts';
import { inBatches } from '../objects/batch.ts';
import { readWait } from '../objects/wait-arguments.ts';
import type { ManageArguments, ObjectResult, Task } from './arguments.ts';
import { Hashing } from './hashing.ts';
import { readinessFor } from './okd.ts';
import { removeObject } from './remove.ts';
import { surveyFor } from './survey.ts';
import { isSelected, writeObject } from './write.ts';

/** Brings each definition to the task's state, and gives the result that k8s returns. */
export async function manageObjects(
  cluster: Cluster,
  definitions: readonly KubeObject[],
  args: ManageArguments,
): Promise<ModuleResult> {
  const task: Task = { cluster, args, wait: await readWait(args, readinessFor(cluster.context.name)) };
  // `validate` has had its say on unknown fields.
  const query = args.validate && { fieldValidation: 'Ignore' };
  const hashing = new Hashing(task);
  const steps = definitions.map((object): { object: KubeObject; entry: ObjectResult } => ({
    object,
    entry: { changed: false, result: {} },
  }));
  const failures: ModuleResult[] = [];

  /** Says whether to go on. */
  const attempt = async (entry: ObjectResult, act: () => Promise<void>): Promise<boolean> => {
    try {
      await act();
      return true;
    } catch (error) {
      const failure = { ...(error instanceof ModuleFailure && error.result), msg: describeError(error) };
      const tolerated = Boolean(args.continue_on_error) && !cluster.context.signal.aborted;
      Object.assign(entry, tolerated ? { error: failure } : { ...failure, failed: true });
      if (!tolerated) failures.push(failure);
      return tolerated;
    }
  };

  const unstarted = await inBatches(steps, args.concurrency ?? 1, (batch) => {
    const survey = surveyFor(task, batch);
    return ({ object, entry }) =>
      attempt(entry, async () => {
        if (args.state === 'absent') await removeObject(task, hashing.rename(object), entry);
        else if (isSelected(task, object, entry)) {
          await writeObject(task, await hashing.prepare(object, entry), entry, { survey, query });
        }
      });
  });
  for (const { entry } of unstarted)
    Object.assign(entry, { skipped: true, msg: 'Not started, since an earlier object failed' });
  const entries = steps.map(({ entry }) => entry);
  if (failures.length === 0 && !entries.some(({ error }) => error)) {
    for (const [entry, prune] of hashing.prunings(definitions)) if (!(await attempt(entry, prune))) break;
  }
  for (const entry of entries) {
    if (isJsonObject(entry.result)) entry.result = hideFields(entry.result, args.hidden_fields);
  }
  return summarize(entries, failures[0]);
}

function summarize(entries: readonly ObjectResult[], failure: ModuleResult | undefined): ModuleResult {
  const [only] = entries.length === 1 ? entries : [];
  // Playbooks retry until `result is defined`.
  if (only) return only.failed && same(only.result, {}) ? { ...only, result: undefined } : only;
  const diffs = entries.flatMap(({ changed, diff }) => (changed && diff) || []);
  return {
    ...(failure && { ...failure, failed: true }),
    changed: entries.some(({ changed }) => changed),
    result: { results: entries },
    diff: diffs.length > 0 ? diffs : undefined,
  };
}
