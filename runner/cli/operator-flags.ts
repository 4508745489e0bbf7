import { availableParallelism } from 'node:os';
import { parseDuration } from '../../modules/operator/duration.ts';
import type { Environment } from '../../modules/sdk/module.ts';
import { InputError, messageOf } from '../../modules/values/errors.ts';
import { splitShell } from '../../modules/values/shell.ts';
import { LEVELS, Log, type LogStyle, TIME_ENCODINGS } from '../operator/log.ts';
import {
  type Address,
  type Election,
  MAX_VERBOSITY,
  type MetricsEndpoint,
  type OperatorOptions,
} from '../operator/options.ts';
import type { CommandLine, Flag } from './command.ts';
import { parseLine } from './dispatch.ts';
import { RUN_FLAGS, runOptionsOf } from './run-flags.ts';
import { SANDBOX_FLAGS } from './sandbox-flags.ts';

const text = (describe: string, alias: string[] = []): Flag => ({ type: 'string', describe, alias });
const flag = (describe: string, alias: string[] = []): Flag => ({ type: 'boolean', describe, alias });
const number = (describe: string): Flag => ({ type: 'number', describe });

/** Those of `ansible-operator run`, and then playshift's own. */
export const OPERATOR_FLAGS: Readonly<Record<string, Flag>> = {
  'watches-file': text('The kinds to watch, and what to run for each (./watches.yaml)'),
  'reconcile-period': text('How long after a success a resource runs again; 0 for never (10h)'),
  'max-concurrent-reconciles': number('How many resources of a kind run at once (the CPU count, at least 2)'),
  'inject-owner-ref': flag('Mark and watch what runs create; =false turns both off (true)'),
  'ansible-args': text("More of ansible-playbook's flags, as one shell-quoted text"),
  'ansible-roles-path': text('Sets ANSIBLE_ROLES_PATH'),
  'ansible-collections-path': text('Sets ANSIBLE_COLLECTIONS_PATH'),
  'ansible-verbosity': number('From 0 to 7 (2)'),
  'ansible-log-events': text('What to print of each run: tasks, everything or nothing (tasks)'),
  'metrics-bind-address': text('Where to serve /metrics; 0 for nowhere (:8443)', ['metrics-addr']),
  'metrics-secure': flag('Serve /metrics over HTTPS'),
  'metrics-require-rbac': flag('Serve /metrics only to tokens that may get it; needs --metrics-secure'),
  'enable-http2': flag('Offer HTTP/2 with --metrics-secure'),
  'health-probe-bind-address': text('Where to serve /healthz and /readyz; 0 for nowhere (:6789)'),
  'proxy-port': number('The loopback port for kubectl and helm in tasks (8888 if it is free)'),
  'leader-elect': flag('Run nothing until this process holds a Lease', ['enable-leader-election']),
  'leader-election-id': text("The Lease's name"),
  'leader-election-namespace': text("The Lease's namespace (the pod's)"),
  'leader-elect-lease-duration': text('How long standbys wait after the last renewal (15s)'),
  'leader-elect-renew-deadline': text('How long the leader goes on without a renewal (10s)'),
  'leader-elect-resource-lock': text('Accepted and ignored'),
  'graceful-shutdown-timeout': text('How long to wait for runs after SIGTERM (30s)'),
  'zap-devel': flag('Log for people: the console encoder, at debug level'),
  'zap-encoder': text('json or console (json)'),
  'zap-log-level': text('debug, info, error, panic, or a number for debug (info)'),
  'zap-stacktrace-level': text('Accepted and ignored'),
  'zap-time-encoding': text(`${Object.keys(TIME_ENCODINGS).join(', ')} (rfc3339)`),
  'reconcile-timeout': text('Fail a run that takes longer; 0 for no limit (1h)'),
  'metrics-api-port': number('The loopback port to which programs post metrics (5050 if it is free)'),
  sandbox: flag("Run on a throwaway cluster with the project's CRDs, and run again when a role is saved"),
  ...SANDBOX_FLAGS,
};

/** What a run that the operator starts and reports cannot do. */
const NOT_FOR_RUNS = /^(list-|ask-|syntax-check$|sandbox$|output$|junit$|slowest$)/;
/** With two, one stuck run does not hold up its whole kind. */
const LEAST_CONCURRENCY = 2;

export function operatorOptionsOf(line: CommandLine, log: Log, cwd: string, given: Environment): OperatorOptions {
  const [roles, collections] = [line.text('ansible-roles-path'), line.text('ansible-collections-path')];
  const env = {
    ...given,
    ...(roles && { ANSIBLE_ROLES_PATH: roles }),
    ...(collections && { ANSIBLE_COLLECTIONS_PATH: collections }),
  };
  const runLine = ansibleArguments(line.text('ansible-args') ?? '');
  return {
    cwd,
    env,
    log,
    watchesFile: line.text('watches-file') ?? 'watches.yaml',
    periodMs: duration(line, 'reconcile-period', '10h'),
    timeoutMs: duration(line, 'reconcile-timeout', '1h'),
    shutdownMs: duration(line, 'graceful-shutdown-timeout', '30s'),
    concurrency: Math.max(
      line.number('max-concurrent-reconciles') ?? Math.max(availableParallelism(), LEAST_CONCURRENCY),
      1,
    ),
    injectOwner: line.text('inject-owner-ref') !== 'false',
    verbosity: Math.min(line.number('ansible-verbosity') ?? 2, MAX_VERBOSITY),
    logEvents: logEvents(line, log),
    runOptions: (configured) => runOptionsOf(runLine, configured),
    health: address(line, 'health-probe-bind-address', 6789),
    metrics: metricsEndpoint(line),
    proxyPort: line.number('proxy-port'),
    metricsApiPort: line.number('metrics-api-port'),
    election: line.flag('leader-elect') ? election(line, env) : undefined,
    reload: line.flag('sandbox'),
  };
}

export function logOf(line: CommandLine): Log {
  const choose = <Name extends string>(name: string, names: readonly Name[], fallback: Name): Name => {
    const given = line.text(name)?.toLowerCase() ?? fallback;
    const chosen = names.find((known) => known === given);
    if (!chosen) throw new InputError(`--${name} takes ${names.join(', ')}, got '${given}'`);
    return chosen;
  };
  const forPeople = line.flag('zap-devel');
  const numbered = /^[1-9]\d*$/.test(line.text('zap-log-level') ?? '');
  const encodings: Readonly<Record<string, LogStyle['time']>> = TIME_ENCODINGS;
  return new Log({
    level: numbered ? 'debug' : choose('zap-log-level', LEVELS, forPeople ? 'debug' : 'info'),
    encoder: choose('zap-encoder', ['json', 'console'], forPeople ? 'console' : 'json'),
    time: encodings[choose('zap-time-encoding', Object.keys(encodings), 'rfc3339')] ?? TIME_ENCODINGS.rfc3339,
  });
}

/** A Deployment's `args` pass no shell, so the quotes that authors put around the whole text arrive with it. */
function ansibleArguments(written: string): CommandLine {
  const flags = Object.entries(RUN_FLAGS).filter(([name]) => !NOT_FOR_RUNS.test(name) && !(name in SANDBOX_FLAGS));
  let words: string[];
  try {
    words = splitShell(written.replace(/^'(.*)'$/s, '$1'));
  } catch (error) {
    throw new InputError(`--ansible-args: ${messageOf(error)}`);
  }
  const line = parseLine(words, Object.fromEntries(flags), '--ansible-args');
  if (line.words.length > 0) throw new InputError('--ansible-args takes only flags and their values');
  return line;
}

function duration(line: CommandLine, name: string, fallback: string): number {
  const milliseconds = parseDuration(line.text(name) ?? fallback);
  if (milliseconds !== undefined) return milliseconds;
  throw new InputError(`--${name} takes a duration such as 30s or 1h30m, got '${line.text(name)}'`);
}

/** An author's sandbox is not offered to the network. */
function address(line: CommandLine, name: string, usualPort: number): Address | undefined {
  const written = line.text(name) ?? `${line.flag('sandbox') ? '127.0.0.1' : ''}:${usualPort}`;
  if (written === '0' || written === '') return undefined;
  const [, bracketed, host = bracketed, port] = /^(?:\[(.+)\]|([^:]*)):(\d+)$/.exec(written) ?? [];
  if (!port || Number(port) > 65_535) throw new InputError(`--${name} takes HOST:PORT, :PORT or 0, got '${written}'`);
  return { host: host || undefined, port: Number(port) };
}

function metricsEndpoint(line: CommandLine): MetricsEndpoint | undefined {
  const [secure, requireRbac] = [line.flag('metrics-secure'), line.flag('metrics-require-rbac')];
  if (requireRbac && !secure) throw new InputError('--metrics-require-rbac needs --metrics-secure');
  const bound = address(line, 'metrics-bind-address', 8443);
  return bound && { ...bound, secure, requireRbac, http2: line.flag('enable-http2') };
}

function election(line: CommandLine, env: Environment): Election {
  const name = line.text('leader-election-id') ?? env.OPERATOR_NAME;
  if (!name) throw new InputError('--leader-elect needs --leader-election-id');
  const durationMs = duration(line, 'leader-elect-lease-duration', '15s');
  const renewDeadlineMs = duration(line, 'leader-elect-renew-deadline', '10s');
  if (renewDeadlineMs <= 0 || durationMs <= renewDeadlineMs) {
    throw new InputError('--leader-elect-renew-deadline must be above zero and below --leader-elect-lease-duration');
  }
  return { name, namespace: line.text('leader-election-namespace'), durationMs, renewDeadlineMs };
}

function logEvents(line: CommandLine, log: Log): OperatorOptions['logEvents'] {
  const given = line.text('ansible-log-events')?.toLowerCase() || 'tasks';
  if (given === 'tasks' || given === 'everything' || given === 'nothing') return given;
  log.error(`--ansible-log-events takes tasks, everything or nothing, so '${given}' is ignored`);
  return 'tasks';
}
