import type { Environment } from '../../modules/sdk/module.ts';
import type { RunOptions } from '../execute/options.ts';
import type { Settings, Surroundings } from '../settings/settings.ts';
import type { Log } from './log.ts';
import type { Kind } from './watches/watches.ts';

/** What the flags of `playshift operator` say. A duration of zero means no period, or no limit. */
export interface OperatorOptions extends Surroundings {
  readonly log: Log;
  readonly watchesFile: string;
  readonly periodMs: number;
  readonly timeoutMs: number;
  readonly shutdownMs: number;
  /** For each kind. */
  readonly concurrency: number;
  readonly injectOwner: boolean;
  readonly verbosity: number;
  readonly logEvents: 'tasks' | 'everything' | 'nothing';
  /** What `--ansible-args` makes of the configured settings. */
  readonly runOptions: (configured: Settings) => RunOptions & { settings: Settings };
  readonly health: Address | undefined;
  readonly metrics: MetricsEndpoint | undefined;
  /** Without it, 8888 or else any free port. */
  readonly proxyPort: number | undefined;
  /** Where programs post metrics. Without it, 5050 if that is free. */
  readonly metricsApiPort: number | undefined;
  readonly election: Election | undefined;
  /** Run every resource again when a role or playbook is saved. */
  readonly reload: boolean;
}

/** Without a host, every interface. */
export interface Address {
  readonly host: string | undefined;
  readonly port: number;
}

export interface MetricsEndpoint extends Address {
  readonly secure: boolean;
  readonly requireRbac: boolean;
  readonly http2: boolean;
}

export interface Election {
  readonly name: string;
  /** Without it, the pod's. */
  readonly namespace: string | undefined;
  readonly durationMs: number;
  readonly renewDeadlineMs: number;
}

export const MAX_VERBOSITY = 7;

/** None means all. */
export function watchedNamespaces(env: Environment): string[] {
  return [...new Set((env.WATCH_NAMESPACE ?? '').split(',').flatMap((name) => name.trim() || []))];
}

export function concurrencyOf(kind: Kind, { env, concurrency }: OperatorOptions): number {
  const given = wholeNumber(variableOf('MAX_CONCURRENT_RECONCILES', kind, env) ?? variableOf('WORKER', kind, env));
  return given || concurrency;
}

export function verbosityOf(kind: Kind, { env, verbosity }: OperatorOptions): number {
  const given = wholeNumber(variableOf('ANSIBLE_VERBOSITY', kind, env));
  return given !== undefined && given <= MAX_VERBOSITY ? given : verbosity;
}

/** Any other text is ignored. */
export function wholeNumber(text: string | undefined): number | undefined {
  return text !== undefined && /^\+?\d+$/.test(text) ? Number(text) : undefined;
}

/** Go's words for true. */
export function isTrue(text = ''): boolean {
  return /^(1|t|true)$/i.test(text);
}

function variableOf(prefix: string, { kind, group }: Kind, env: Environment): string | undefined {
  return env[`${prefix}_${kind}_${group}`.replaceAll('.', '_').toUpperCase()];
}
