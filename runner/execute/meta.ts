import { didYouMean } from '../../modules/sdk/suggest.ts';
import { InputError } from '../../modules/values/errors.ts';
import { str } from '../../modules/values/text.ts';
import { dictOf } from '../../modules/values/value.ts';
import { PlaybookError } from '../playbook/errors.ts';
import type { Task } from '../playbook/model.ts';
import type { Frame } from './frame.ts';
import { firstFalse } from './keywords.ts';
import type { Sequel } from './sequel.ts';
import { announce } from './task.ts';

type Meta = (hosts: readonly string[], frame: Frame, task: Task) => unknown;

const endBatch: Meta = (_hosts, { batch }) => {
  for (const host of batch.hosts) batch.ended.add(host);
};

const METAS = new Map<string, Meta>(
  Object.entries({
    noop: () => undefined,
    // A local connection keeps no state.
    reset_connection: () => undefined,
    flush_handlers: (_hosts, _frame, task) => {
      if (task.scope.inHandlers) throw new InputError('flush_handlers cannot be used as a handler', task.place);
    },
    end_host: (hosts, { batch }) => {
      for (const host of hosts) batch.ended.add(host);
    },
    end_role: (hosts, { role }, task) => {
      if (!role || task.scope.inHandlers)
        throw new InputError("Cannot execute 'end_role' from outside of a role or in a handler", task.place);
      for (const host of hosts) role.ended.add(host);
    },
    end_batch: endBatch,
    end_play: (hosts, frame, task) => {
      frame.batch.endsPlay = true;
      endBatch(hosts, frame, task);
    },
    clear_facts: (hosts, { batch }) => {
      for (const host of hosts) batch.run.variables.state(host).clearFacts();
    },
    clear_host_errors: (_hosts, { batch }) => {
      // They come back for the next play.
      for (const host of batch.all) if (batch.run.lost.delete(host)) batch.ended.add(host);
    },
    refresh_inventory: async (_hosts, { batch: { run } }) => {
      run.variables.inventory = await run.readInventory();
      for (const change of run.inventoryChanges) change(run.variables.inventory);
    },
  } satisfies Record<string, Meta>),
);

/** These are decided once, by the first host's `when`. */
const FOR_ALL_HOSTS = new Set(['end_play', 'end_batch', 'clear_host_errors', 'refresh_inventory']);

/** A `meta` task steers the run, and is not counted in the recap. */
export async function runMeta(task: Task, hosts: readonly string[], frame: Frame): Promise<Sequel> {
  const { batch } = frame;
  const { variables, emit } = batch.run;
  const [first = ''] = hosts;
  const templar = await variables.templarFor(batch.subject(task.scope, first));
  const name = str((await templar.render(task.args.get('_raw_params') ?? task.args.get('free_form') ?? '')) ?? '');
  const meta = metaNamed(name, task);
  const info = await announce(task, templar, batch);
  const chosen: string[] = [];
  for (const host of FOR_ALL_HOSTS.has(name) ? [first] : hosts) {
    if (await firstFalse(task.scope.when, await variables.templarFor(batch.subject(task.scope, host)))) {
      const result = dictOf({ msg: name, skip_reason: `${name} conditional evaluated to False` });
      emit({ type: 'result', task: info, host, status: 'skipped', result, ...QUIET });
    } else chosen.push(host);
  }
  if (chosen.length > 0) await meta(chosen, frame, task);
  return name === 'flush_handlers' ? { failed: [], flush: chosen } : { failed: [] };
}

export function metaNamed(name: string, { place }: Task): Meta {
  const meta = METAS.get(name);
  if (!meta) throw new PlaybookError(`invalid meta action requested: ${name}.${didYouMean(name, METAS.keys())}`, place);
  return meta;
}

const QUIET = { delegate: undefined, verbose: false, showDiff: false, problem: undefined, seconds: 0 };
