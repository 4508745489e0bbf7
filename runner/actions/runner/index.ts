import { dictOf } from '../../../modules/values/value.ts';
import type { ResolvedAction, TaskAction } from '../resolved.ts';
import { asyncStatus } from './async-status.ts';
import { setFact, setStats } from './facts.ts';
import { addHost, groupBy } from './hosts.ts';
import { assert, debug, fail } from './messages.ts';

/** The executor carries these out once their arguments are rendered. */
const handOver: TaskAction = (args) => dictOf({ include_args: args });

const handOverFile: TaskAction = (args) =>
  dictOf({
    include: args.get('file') ?? args.get('_raw_params') ?? '',
    include_args: new Map([...args].filter(([name]) => name !== 'file' && name !== '_raw_params')),
  });

/** The actions that need no host: they read and change the run itself. */
export const RUNNER_ACTIONS = new Map<string, Pick<ResolvedAction, 'run' | 'unrendered'>>([
  ['debug', { run: debug }],
  ['assert', { run: assert, unrendered: ['that'] }],
  ['fail', { run: fail }],
  ['set_fact', { run: setFact }],
  ['set_stats', { run: setStats }],
  ['add_host', { run: addHost }],
  ['group_by', { run: groupBy }],
  ['async_status', { run: asyncStatus }],
  ['include_vars', { run: async (args, context) => (await import('./include-vars.ts')).includeVars(args, context) }],
  [
    'validate_argument_spec',
    {
      run: async (args, context) => (await import('./argument-spec.ts')).validateArgumentSpec(args, context),
      unrendered: ['argument_spec'],
    },
  ],
  ['meta', { run: handOver }],
  ['include_tasks', { run: handOverFile, unrendered: ['apply'] }],
  ['include_role', { run: handOver, unrendered: ['apply'] }],
  ['import_tasks', { run: handOver }],
  ['import_role', { run: handOver }],
]);
