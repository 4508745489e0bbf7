import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Cluster, connect } from '../../modules/kubernetes/client/cluster.ts';
import type { Lease } from '../../modules/kubernetes/objects/lease.ts';
import { Session } from '../../modules/sdk/session.ts';
import { describeError, messageOf } from '../../modules/values/errors.ts';
import { describePlace } from '../../modules/values/place.ts';
import type { Warn } from '../playbook/files.ts';
import { watchSaves } from './authoring/saves.ts';
import { Dependents } from './control/dependents.ts';
import { Controller, type Manager } from './controller.ts';
import { leaseFor, standBy } from './election.ts';
import { type OperatorOptions, watchedNamespaces } from './options.ts';
import { OwnerProxy } from './ownership/proxy.ts';
import { Folders } from './reconcile/folders.ts';
import { Player } from './reconcile/player.ts';
import { Stage } from './reconcile/stage.ts';
import { healthServer, metricsApiServer, metricsServer } from './serve/endpoints.ts';
import { type Listener, listen } from './serve/http.ts';
import { Metrics } from './serve/metrics.ts';
import { contentsOf, readWatches } from './watches/watches.ts';

export interface StopSignals {
  /** Start no more runs, and wait for the current ones. */
  readonly stop: AbortSignal;
  /** Wait no longer. */
  readonly force: AbortSignal;
}

const [PROXY_PORT, METRICS_API_PORT] = [8888, 5050];
/** For the runs that were cut short to say so in their status. */
const LAST_WORDS_MS = 5000;

/** Runs an operator until it is stopped or loses its Lease. Gives the exit code, and throws if it cannot start. */
export async function runOperator(options: OperatorOptions, signals: StopSignals): Promise<number> {
  const [session, life] = [new Session(), new AbortController()];
  try {
    return await operate(options, signals, session, life);
  } finally {
    life.abort(new Error('the operator has stopped'));
    await session.close();
  }
}

/** Aborting `life` ends every request of the operator's own. */
async function operate(
  options: OperatorOptions,
  signals: StopSignals,
  session: Session,
  life: AbortController,
): Promise<number> {
  const { cwd, env, log } = options;
  const warn: Warn = (message, place) => log.info(message, { place: place && describePlace(place) });
  const watches = readWatches(options.watchesFile, options, warn);
  const folders = new Folders();
  session.onClose(() => folders.close());
  const stage = new Stage(options, folders.root);
  for (const message of stage.unheeded) warn(message);
  const load = async (): Promise<void> => {
    for (const content of contentsOf(watches)) await stage.load(content, session, warn);
  };
  await load();

  const call = { name: 'operator', checkMode: false, diffMode: false, env, cwd, session, signal: life.signal };
  const cluster = connect({}, { ...call, warn, hide: () => {} });
  const lease = options.election && leaseFor(options.election, cluster);
  session.onClose(() => lease?.abandon());
  const fence = (): void => {
    if (lease && !lease.held) throw new Error('The operator has lost its Lease, and writes no more');
  };
  const [metrics, proxy] = [new Metrics(), new OwnerProxy(cluster, fence)];
  await serve(options, cluster, metrics, proxy);

  const leader = { name: options.election?.name ?? '' };
  if (lease) {
    metrics.leader.set(leader, 0);
    if (!(await standBy(lease, signals.stop, log.named('leaderelection')))) return 0;
    metrics.leader.set(leader, 1);
  }
  const player = new Player({ options, cluster, stage, folders, proxy, userMetrics: metrics.users });
  const dependents = options.injectOwner
    ? new Dependents(cluster, watches, watchedNamespaces(env), life.signal, log.named('dependents'))
    : undefined;
  const manager: Manager = { options, cluster, watches, dependents, player, folders, metrics, fence };
  const controllers = watches.map((watch) => new Controller(watch, manager));
  for (const controller of controllers) controller.start(life.signal);
  if (options.reload) {
    const rerun = (): void => {
      log.info('A file was saved, so every resource runs again');
      for (const controller of controllers) controller.rerunAll();
    };
    const refuse = (error: unknown): void =>
      log.error('A saved file cannot be loaded', { error: describeError(error) });
    watchSaves(contentsOf(watches), cwd, life.signal, () => void load().then(rerun, refuse));
  }
  return supervise(controllers, manager, lease, signals, life);
}

async function serve(options: OperatorOptions, cluster: Cluster, metrics: Metrics, proxy: OwnerProxy): Promise<void> {
  const { session } = cluster.context;
  const { health, metrics: endpoint, proxyPort, metricsApiPort } = options;
  const log = options.log.named('server');
  const loopback = (purpose: string, given: number | undefined, usual: number): Listener => ({
    purpose,
    host: '127.0.0.1',
    port: given ?? usual,
    orAnyPort: given === undefined,
  });
  proxy.port = await listen(proxy.server, loopback('the proxy', proxyPort, PROXY_PORT), session, log);
  await listen(metricsApiServer(metrics), loopback('the metrics API', metricsApiPort, METRICS_API_PORT), session, log);
  if (endpoint)
    await listen(await metricsServer(endpoint, metrics, cluster), { ...endpoint, purpose: 'metrics' }, session, log);
  if (health) await listen(healthServer(), { ...health, purpose: 'health probes' }, session, log);
}

async function supervise(
  controllers: readonly Controller[],
  { options: { log, shutdownMs }, player }: Manager,
  lease: Lease | undefined,
  { stop, force }: StopSignals,
  life: AbortController,
): Promise<number> {
  const wait = (milliseconds: number): Promise<undefined> => sleep(milliseconds, undefined, { ref: false });
  const lost = aborted(lease?.lost);
  await Promise.race([aborted(stop), lost]);
  log.info('Stopping, and waiting for the runs in progress');
  const drained = Promise.all(controllers.map(({ queue }) => queue.drain())).then(() => true);
  const patience = shutdownMs < 0 ? [] : [wait(shutdownMs)];
  const finished = await Promise.race([drained, lost, aborted(force), ...patience]);
  const loss: unknown = lease?.lost.reason;
  if (finished && !loss) return 0;
  const reason = loss ?? new Error('The operator was stopped before the run had finished');
  log.error(messageOf(reason));
  player.interrupt(reason);
  if (loss) life.abort(loss);
  await Promise.race([drained, wait(LAST_WORDS_MS)]);
  return 1;
}

async function aborted(signal = new AbortController().signal): Promise<undefined> {
  if (!signal.aborted) await once(signal, 'abort');
}
