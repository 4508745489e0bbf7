import { repr, str } from '../../modules/values/text.ts';
import { type Dict, dictOf, isDict, type Value } from '../../modules/values/value.ts';
import { PlaybookError } from '../playbook/errors.ts';
import { loadRoleInclude, loadTaskFile } from '../playbook/includes.ts';
import type { Scope, Step, Task } from '../playbook/model.ts';
import { extendScope, varsOf } from '../playbook/scope.ts';
import type { TaskInfo } from './events.ts';
import type { Frame } from './frame.ts';
import { eventFor, failureOf, isSet, type TaskOutcome } from './outcome.ts';
import { rememberFailure } from './record.ts';
import type { Included } from './sequel.ts';

/** One file or role with one loop item, and the hosts that asked for it. */
interface Request {
  readonly args: Dict;
  readonly outcome: TaskOutcome;
  readonly hosts: Set<string>;
}

/** Loads what an `include_tasks` or `include_role` task chose on each host. */
export async function loadIncludes(
  task: Task,
  info: TaskInfo,
  outcomes: readonly { host: string; outcome: TaskOutcome }[],
  frame: Frame,
): Promise<{ included: Included[]; failed: Set<string> }> {
  const { stats, emit, variables } = frame.batch.run;
  const failed = new Set<string>();
  const included: Included[] = [];
  for (const request of groupRequests(outcomes)) {
    const hosts = [...request.hosts];
    try {
      const { name, steps } = await load(task, request, frame);
      emit({ type: 'include', name, hosts, label: eventFor(request.outcome, info, '').label });
      for (const host of hosts) stats.count(host, 'ok');
      included.push({ steps, hosts });
    } catch (error) {
      if (error instanceof PlaybookError) throw error;
      const outcome = { ...request.outcome, ...failureOf(error, task), loopVars: undefined };
      outcome.result.set('reason', outcome.problem.message);
      for (const host of hosts.filter((one) => !failed.has(one))) {
        failed.add(host);
        if (frame.rescuable) rememberFailure(task, info.name, outcome.result, variables.state(host));
        stats.count(host, frame.rescuable ? 'rescued' : 'failed');
        emit(eventFor(outcome, info, host, frame.rescuable ? 'rescued' : undefined));
      }
    }
  }
  return { included, failed };
}

/** Hosts that ask for the same thing run it together. */
function groupRequests(outcomes: readonly { host: string; outcome: TaskOutcome }[]): Request[] {
  const requests = new Map<string | number, Request>();
  for (const { host, outcome: whole } of outcomes) {
    for (const [index, outcome] of (whole.items ?? [whole]).entries()) {
      const args = outcome.result.get('include_args');
      if (isSet(outcome.result, 'skipped') || !isDict(args)) continue;
      const item: Value = outcome.loopVars?.get(outcome.loopVars.get('ansible_loop_var') ?? '') ?? null;
      const key = outcomes.length === 1 ? index : repr([index, outcome.result.get('include') ?? null, args, item]);
      const request = requests.get(key) ?? { args, outcome, hosts: new Set<string>() };
      requests.set(key, request);
      request.hosts.add(host);
    }
  }
  return [...requests.values()];
}

async function load(
  task: Task,
  { args, outcome }: Request,
  { batch }: Frame,
): Promise<{ name: string; steps: Step[] }> {
  const { outer } = task;
  const params = [...outer.params, varsOf(task.source), ...(outcome.loopVars ? [outcome.loopVars] : [])];
  const apply = args.get('apply');
  const scope: Scope = extendScope(
    { ...outer, params, collections: task.scope.collections },
    isDict(apply) ? apply : dictOf({}),
  );
  if (task.action.statement === 'include_role') {
    const step = await loadRoleInclude(task, args, scope, batch.loader);
    return { name: step.role.fullName, steps: [step] };
  }
  const { path, steps } = await loadTaskFile(str(outcome.result.get('include') ?? ''), scope, task.place, batch.loader);
  return { name: path, steps };
}
