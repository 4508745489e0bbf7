import { repr, str } from '../../modules/values/text.ts';
import { type Dict, dictOf, isDict } from '../../modules/values/value.ts';
import { PlaybookError } from '../playbook/errors.ts';
import { handlerLists } from '../playbook/handlers.ts';
import { loadRoleInclude, loadTaskFile } from '../playbook/includes.ts';
import type { Scope, Step, Task } from '../playbook/model.ts';
import { extendScope, varsOf } from '../playbook/scope.ts';
import type { Assignment } from './assignment.ts';
import type { Batch } from './batch.ts';
import { before, isRescuable } from './cursor.ts';
import { rememberFailure } from './failed-task.ts';
import { eventFor, failureOf, isSet, type TaskOutcome } from './outcome.ts';
import { type Order, type Part, Router } from './route.ts';

/** One file or role with one loop item, and the hosts that asked for it. */
interface Request {
  readonly args: Dict;
  readonly outcome: TaskOutcome;
  readonly hosts: Set<string>;
}

export interface HostOutcome {
  readonly host: string;
  readonly outcome: TaskOutcome;
}

/** Loads what an include chose on each host, and puts it in that host's way. Gives the hosts for which it could not. */
export async function include(
  outcomes: readonly HostOutcome[],
  { task, info, batch }: Omit<Assignment, 'host'>,
  order: Order,
): Promise<Set<string>> {
  const { stats, emit, variables } = batch.run;
  const router = new Router(batch, order);
  const failed = new Set<string>();
  const ways = new Map(outcomes.map(({ host }): [string, Part[][]] => [host, []]));
  for (const request of groupRequests(outcomes)) {
    const hosts = [...request.hosts];
    try {
      const { name, steps } = await load(task, request, batch);
      batch.run.options.overseer?.included?.(steps, task, request.outcome.loopVars);
      const parts = task.scope.inHandlers ? router.tasks(handlerLists(steps).flat(), 'task') : await router.file(steps);
      emit({ type: 'include', name, hosts, label: eventFor(request.outcome, info, '').label });
      for (const host of hosts) {
        stats.count(host, 'ok');
        ways.get(host)?.push(parts);
      }
    } catch (error) {
      if (error instanceof PlaybookError) throw error;
      const outcome = { ...request.outcome, ...failureOf(error, task), loopVars: undefined };
      outcome.result.set('reason', outcome.problem.message);
      for (const host of hosts.filter((one) => !failed.has(one))) {
        failed.add(host);
        const isRescued = isRescuable(batch.of(host).cursor);
        if (isRescued) rememberFailure(task, info.name, outcome.result, variables.state(host));
        stats.count(host, isRescued ? 'rescued' : 'failed');
        emit(eventFor(outcome, info, host, isRescued ? 'rescued' : undefined));
      }
    }
  }
  for (const [host, way] of ways) batch.of(host).cursor = before(way.flat(), batch.of(host).cursor);
  return failed;
}

/** Hosts that ask for the same thing run it together. */
function groupRequests(outcomes: readonly HostOutcome[]): Request[] {
  const requests = new Map<string, Request>();
  for (const { host, outcome: whole } of outcomes) {
    const repeats = new Map<string | number, number>();
    for (const [index, outcome] of (whole.items ?? [whole]).entries()) {
      const args = outcome.result.get('include_args');
      if (isSet(outcome.result, 'skipped') || !isDict(args)) continue;
      const asked =
        outcomes.length === 1 ? index : repr([outcome.result.get('include') ?? null, args, outcome.loopVars ?? null]);
      repeats.set(asked, (repeats.get(asked) ?? 0) + 1);
      const key = `${repeats.get(asked)} ${asked}`;
      const request = requests.get(key) ?? { args, outcome, hosts: new Set<string>() };
      requests.set(key, request);
      request.hosts.add(host);
    }
  }
  return [...requests.values()];
}

async function load(task: Task, { args, outcome }: Request, batch: Batch): Promise<{ name: string; steps: Step[] }> {
  const { outer } = task;
  const params = [...outer.params, varsOf(task.source), ...(outcome.loopVars ? [outcome.loopVars] : [])];
  const apply = args.get('apply');
  const scope: Scope = extendScope(
    { ...outer, params, collections: task.scope.collections },
    isDict(apply) ? apply : dictOf({}),
  );
  if (task.action.statement === 'include_role') {
    const step = await loadRoleInclude(task, args, scope, batch.loader, outcome.loopVars);
    return { name: str(args.get('name') ?? args.get('role') ?? step.role.fullName), steps: [step] };
  }
  const { path, steps } = await loadTaskFile(str(outcome.result.get('include') ?? ''), scope, task.place, batch.loader);
  return { name: path, steps };
}
