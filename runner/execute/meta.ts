import { didYouMean } from '../../modules/sdk/suggest.ts';
import { InputError } from '../../modules/values/errors.ts';
import { str } from '../../modules/values/text.ts';
import { dictOf } from '../../modules/values/value.ts';
import { PlaybookError } from '../playbook/errors.ts';
import type { Task } from '../playbook/model.ts';
import type { Batch } from './batch.ts';
import { withoutFailures } from './cursor.ts';
import { flushHandlers } from './handlers.ts';
import { firstFalse } from './keywords.ts';
import { selectHosts } from './play-hosts.ts';
import type { Order } from './route.ts';
import { announce } from './task.ts';

type Meta = (hosts: readonly string[], batch: Batch, task: Task, order: Order) => unknown;

const endHosts: Meta = (hosts, batch) => {
  for (const host of hosts) batch.end(host);
};

const METAS = new Map<string, Meta>(
  Object.entries({
    noop: () => undefined,
    // A local connection keeps no state.
    reset_connection: () => undefined,
    flush_handlers: (hosts, batch, task, order) => {
      if (task.scope.inHandlers) throw new InputError('a handler cannot be flush_handlers', task.place);
      return flushHandlers(hosts, order, batch);
    },
    end_host: endHosts,
    end_role: (hosts, batch, { scope: { role } }) => {
      for (const host of hosts) {
        let move = batch.nextMove(host);
        for (; move.stop && !(move.stop.kind === 'role end' && move.stop.role === role); move = batch.nextMove(host))
          batch.of(host).cursor = move.cursor;
      }
    },
    end_batch: (_hosts, batch, ...rest) => endHosts(batch.reachable(), batch, ...rest),
    end_play: (_hosts, batch, ...rest) => {
      batch.endsPlay = true;
      endHosts(batch.reachable(), batch, ...rest);
    },
    clear_facts: (_hosts, batch) => {
      for (const host of batch.hosts) batch.run.states.clearFacts(host);
    },
    clear_host_errors: (_hosts, batch) => {
      for (const host of batch.hosts) {
        batch.run.lost.delete(host);
        batch.failed.delete(host);
        batch.of(host).cursor = withoutFailures(batch.of(host).cursor);
      }
    },
    refresh_inventory: async (_hosts, batch) => {
      const { run, play } = batch;
      run.variables.inventory = await run.readInventory();
      for (const change of run.inventoryChanges) change(run.variables.inventory);
      const { hosts } = await selectHosts(play, await run.staticTemplar(play, play.scope), run, true);
      const listed = new Set(hosts);
      batch.relist(hosts);
      for (const host of batch.hosts) if (!listed.has(host)) batch.end(host);
    },
  } satisfies Record<string, Meta>),
);

/** These are decided once, by the first host's `when`. */
const FOR_ALL_HOSTS = new Set(['end_play', 'end_batch', 'clear_facts', 'clear_host_errors', 'refresh_inventory']);
const UNCONDITIONAL = new Set(['noop', 'reset_connection', 'refresh_inventory']);

/** A `meta` task steers the run, and is not counted in the recap. */
export async function runMeta(task: Task, hosts: readonly string[], order: Order, batch: Batch): Promise<void> {
  const { variables, emit, warn } = batch.run;
  const [first = ''] = hosts;
  const templar = await variables.templarFor(batch.subject(task.scope, first));
  const name = str((await templar.render(task.args.get('_raw_params') ?? task.args.get('free_form') ?? '')) ?? '');
  const meta = metaNamed(name, task);
  const info = await announce(task, templar, batch);
  const once = FOR_ALL_HOSTS.has(name);
  if (task.scope.inHandlers) batch.markHandled(task, once ? batch.hosts : hosts);
  const when = UNCONDITIONAL.has(name) ? [] : task.scope.when;
  if (when.length < task.scope.when.length) warn(`meta: ${name} ignores its when`, task.place);
  const chosen: string[] = [];
  for (const host of once ? [first] : hosts) {
    const holds = async (): Promise<boolean> =>
      !(await firstFalse(when, await variables.templarFor(batch.subject(task.scope, host))));
    if (!(await (batch.run.options.overseer?.condition?.({ task, info, host, batch }, holds) ?? holds()))) {
      const result = dictOf({ msg: name, skip_reason: `${name} conditional evaluated to False` });
      emit({ type: 'result', task: info, host, status: 'skipped', result, ...QUIET });
    } else chosen.push(host);
  }
  if (chosen.length === 0) return;
  await meta(chosen, batch, task, order);
  if (name.startsWith('end_')) batch.run.options.overseer?.ended?.(name);
}

export function metaNamed(name: string, { scope, place }: Task): Meta {
  if (name === 'end_role' && (!scope.role || scope.inHandlers)) {
    const where = scope.inHandlers ? 'from a handler' : 'from outside of a role';
    throw new PlaybookError(`Cannot execute 'end_role' ${where}`, place);
  }
  const meta = METAS.get(name);
  if (!meta) throw new PlaybookError(`invalid meta action requested: ${name}.${didYouMean(name, METAS.keys())}`, place);
  return meta;
}

const QUIET = { delegate: undefined, verbose: false, showDiff: false, problem: undefined, seconds: 0 };
