import { dictOf } from '../../../modules/values/value.ts';
import type { Statement } from '../../playbook/actions.ts';
import type { Action } from '../action.ts';
import type { ResolvedAction } from '../resolved.ts';
import { asyncStatus } from './async-status.ts';
import { setFact, setStats } from './facts.ts';
import { addHost, groupBy } from './hosts.ts';
import { assert, debug, fail } from './messages.ts';

type RunnerAction = Omit<ResolvedAction, 'name' | 'names' | 'family'>;

/** The executor carries these out once their arguments are rendered. */
const handOver: Action = (args) => dictOf({ include_args: args });

const handOverFile: Action = (args) =>
  dictOf({
    include: args.get('file') ?? args.get('_raw_params') ?? '',
    include_args: new Map([...args].filter(([name]) => name !== 'file' && name !== '_raw_params')),
  });

const reroutes = (): boolean => true;
const onlyReads = (): boolean => true;

function statement(name: Statement, action: RunnerAction): [string, RunnerAction] {
  return [name, { ...action, statement: name, reroutes, lacks: () => ['failed'] }];
}

/** The actions that need no host: they read and change the run itself. */
export const RUNNER_ACTIONS = new Map<string, RunnerAction>([
  ['debug', { run: debug, onlyReads, gives: 'nothing' }],
  ['assert', { run: assert, onlyReads, unrendered: ['that'] }],
  ['fail', { run: fail }],
  ['set_fact', { run: setFact, onlyReads, gives: 'variables', reroutes: (args) => args.has('ansible_connection') }],
  ['set_stats', { run: setStats, gives: 'statistics' }],
  ['add_host', { run: addHost, gives: 'a host', onceForAll: true, reroutes }],
  ['group_by', { run: groupBy, reroutes }],
  ['async_status', { run: asyncStatus, needsEnvironment: true }],
  [
    'include_vars',
    {
      run: async (args, context) => (await import('./include-vars.ts')).includeVars(args, context),
      gives: 'included variables',
      reroutes,
    },
  ],
  [
    'validate_argument_spec',
    {
      run: async (args, context) => (await import('./argument-spec.ts')).validateArgumentSpec(args, context),
      unrendered: ['argument_spec'],
    },
  ],
  statement('meta', { run: handOver }),
  statement('include_tasks', { run: handOverFile, unrendered: ['apply'] }),
  statement('include_role', { run: handOver, unrendered: ['apply'] }),
  statement('import_tasks', { run: handOver }),
  statement('import_role', { run: handOver }),
]);
