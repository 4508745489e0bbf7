import { Counter, collectDefaultMetrics, exponentialBuckets, Gauge, Histogram, Registry } from 'prom-client';
import manifest from '../../../package.json' with { type: 'json' };
import type { WorkQueue } from '../control/queue.ts';
import { describeKind, type Kind } from '../watches/watches.ts';
import { UserMetrics } from './user-metrics.ts';

export interface Measurement {
  readonly failed: boolean;
  readonly requeued: boolean;
  /** Whether it came to a success or a failure of the resource, as against finding it gone. */
  readonly concluded: boolean;
  readonly seconds: number;
  readonly waitedSeconds: number;
}

const RESULTS = ['success', 'error', 'requeue', 'requeue_after'];
const QUEUE_BUCKETS = exponentialBuckets(1e-8, 10, 12);
const RECONCILE_BUCKETS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 15, 20, 30, 60];

/** ansible-operator's and controller-runtime's families of metrics, under their names and labels. */
export class Metrics {
  readonly registry = new Registry();
  readonly users = new UserMetrics(this.registry);
  private readonly queues = new Map<string, WorkQueue>();

  readonly leader = new Gauge(this.family('leader_election_master_status', '1 while this process leads.', 'name'));
  private readonly results = new Gauge(
    this.family('ansible_operator_reconcile_result', 'Runs, by result.', 'GVK result'),
  );
  private readonly runs = new Histogram(this.family('ansible_operator_reconciles', 'Seconds that runs took.', 'GVK'));
  private readonly total = new Counter(
    this.family('controller_runtime_reconcile_total', 'Reconciles, by result.', 'controller result'),
  );
  private readonly errors = new Counter(
    this.family('controller_runtime_reconcile_errors_total', 'Reconciles that failed.', 'controller'),
  );
  private readonly times = new Histogram({
    ...this.family('controller_runtime_reconcile_time_seconds', 'Seconds that reconciles took.', 'controller'),
    buckets: RECONCILE_BUCKETS,
  });
  private readonly retries = new Counter(this.family('workqueue_retries_total', 'Resources queued for later.'));
  private readonly waits = new Histogram({
    ...this.family('workqueue_queue_duration_seconds', 'Seconds spent in the queue.'),
    buckets: QUEUE_BUCKETS,
  });
  private readonly work = new Histogram({
    ...this.family('workqueue_work_duration_seconds', 'Seconds of work on a resource.'),
    buckets: QUEUE_BUCKETS,
  });

  constructor() {
    const build = new Gauge(this.family('ansible_operator_build_info', 'The release of playshift.', 'commit version'));
    build.set({ commit: '', version: `playshift-${manifest.version}` }, 1);
    this.sample('controller_runtime_max_concurrent_reconciles', 'Runs allowed at once.', (queue) => queue.concurrency);
    this.sample('controller_runtime_active_workers', 'Runs in progress.', ({ ages }) => ages.length);
    this.sample('workqueue_depth', 'Resources that wait for a run.', ({ depth }) => depth);
    this.sample('workqueue_adds_total', 'Resources that joined the queue.', ({ added }) => added);
    this.sample('workqueue_unfinished_work_seconds', 'Seconds that the runs in progress have taken.', ({ ages }) =>
      ages.reduce((sum, age) => sum + age, 0),
    );
    this.sample('workqueue_longest_running_processor_seconds', 'The age of the oldest run.', ({ ages }) =>
      Math.max(0, ...ages),
    );
    // Sampling the event loop more often would keep an idle operator awake.
    collectDefaultMetrics({ register: this.registry, eventLoopMonitoringPrecision: 1000 });
  }

  /** Gives the function that takes the measurements of a kind's controller. */
  addController(kind: Kind, queue: WorkQueue): (measurement: Measurement) => void {
    const controller = `${kind.kind}-${kind.version}-controller`.toLowerCase();
    const [GVK, line] = [describeKind(kind), { controller, name: controller }];
    this.queues.set(controller, queue);
    for (const result of RESULTS) this.total.inc({ controller, result }, 0);
    this.errors.inc({ controller }, 0);
    this.retries.inc(line, 0);
    return ({ failed, requeued, concluded, seconds, waitedSeconds }) => {
      this.total.inc({ controller, result: failed ? 'error' : requeued ? 'requeue_after' : 'success' });
      this.times.observe({ controller }, seconds);
      this.work.observe(line, seconds);
      this.waits.observe(line, waitedSeconds);
      if (failed) this.errors.inc({ controller });
      if (failed || requeued) this.retries.inc(line);
      if (!concluded) return;
      this.results.inc({ GVK, result: failed ? 'failed' : 'succeeded' });
      this.runs.observe({ GVK }, seconds);
    };
  }

  private family(
    name: string,
    help: string,
    labels = 'controller name',
  ): { name: string; help: string; labelNames: string[]; registers: Registry[] } {
    return { name, help, labelNames: labels.split(' '), registers: [this.registry] };
  }

  /** A figure that is read from each queue at the time of a scrape. */
  private sample(name: string, help: string, read: (queue: WorkQueue) => number): void {
    const named = name.startsWith('workqueue');
    const metric: Counter | Gauge = new (name.endsWith('_total') ? Counter : Gauge)({
      ...this.family(name, help),
      collect: () => {
        metric.reset();
        for (const [controller, queue] of this.queues)
          metric.inc({ controller, ...(named && { name: controller }) }, read(queue));
      },
    });
  }
}
