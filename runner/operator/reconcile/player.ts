import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { changeSetOf } from '../../../modules/kubernetes/client/change-set.ts';
import type { Cluster } from '../../../modules/kubernetes/client/cluster.ts';
import type { KubeObject } from '../../../modules/kubernetes/model/object.ts';
import { hostSlot } from '../../../modules/operator/host.ts';
import { Session } from '../../../modules/sdk/session.ts';
import { isJsonObject, type Json, toDict } from '../../../modules/values/json.ts';
import { runPlaybook } from '../../execute/run.ts';
import { trustOf } from '../../template/trust.ts';
import { secretsOf } from '../../vault/secrets.ts';
import { keyOf } from '../control/keys.ts';
import { after } from '../control/timer.ts';
import type { Log } from '../log.ts';
import { isTrue, MAX_VERBOSITY, type OperatorOptions, verbosityOf, wholeNumber } from '../options.ts';
import type { Claim } from '../ownership/claim.ts';
import { ownershipFollower } from '../ownership/follower.ts';
import type { OwnerProxy } from '../ownership/proxy.ts';
import type { UserMetrics } from '../serve/user-metrics.ts';
import { describeKind, type Watch } from '../watches/watches.ts';
import type { Ending } from './conditions.ts';
import { endingOf, Failures } from './ending.ts';
import { type Folders, remove } from './folders.ts';
import { maskKept, RunOutput } from './output.ts';
import type { Stage } from './stage.ts';
import { variablesOf } from './variables.ts';

export const ANNOTATION_PREFIX = 'ansible.sdk.operatorframework.io/';

export interface Job {
  /** Unique to the run. */
  readonly id: string;
  readonly watch: Watch;
  readonly resource: KubeObject;
  readonly finalizing: boolean;
  readonly claim: Claim;
  readonly log: Log;
}

export interface Played extends Ending {
  /** What the first `requeue_after` asked for. */
  readonly requeueMs: number | undefined;
}

export interface PlayerParts {
  readonly options: OperatorOptions;
  /** Its session lends the connections. */
  readonly cluster: Cluster;
  readonly stage: Stage;
  readonly folders: Folders;
  readonly proxy: OwnerProxy;
  readonly userMetrics: UserMetrics;
}

/** Runs a resource's playbook or role, in a session of its own. */
export class Player {
  private readonly running = new Set<AbortController>();
  private interruption: unknown;

  constructor(private readonly parts: PlayerParts) {}

  /** Ends the runs in progress, and any that is about to start, as failures with this cause. */
  interrupt(reason: unknown): void {
    this.interruption ??= reason;
    for (const run of this.running) run.abort(reason);
  }

  async play(job: Job): Promise<Played> {
    const { options, cluster, folders, proxy, userMetrics } = this.parts;
    const session = new Session(cluster.context.session);
    const sawSecret = (secret: Json): void => {
      if (isJsonObject(secret)) secretsOf(session).addSecretData(toDict({ kind: 'Secret', data: secret.data }));
    };
    if (job.watch.kind === 'Secret') sawSecret(job.resource);
    changeSetOf(session).follow(ownershipFollower(job.claim, proxy.port, cluster.connection));
    let requeueMs: number | undefined;
    hostSlot(session).host = {
      requeueAfter: (milliseconds) => {
        requeueMs ??= milliseconds;
      },
      recordMetric: (order) => userMetrics.record(order),
    };
    const [life, pass] = [new AbortController(), proxy.admit(job.resource, { claim: job.claim, sawSecret })];
    life.signal.addEventListener('abort', pass.revoke);
    if (this.interruption) life.abort(this.interruption);
    this.running.add(life);
    const overdue = (): void =>
      life.abort(new Error(`The run was stopped at its limit of ${options.timeoutMs / 1000} s (--reconcile-timeout)`));
    const cancel = options.timeoutMs > 0 ? after(options.timeoutMs, overdue) : undefined;
    const scratch = join(folders.root, `run-${job.id}`);
    try {
      mkdirSync(scratch, { recursive: true, mode: 0o700 });
      writeFileSync(join(scratch, 'kubeconfig'), pass.kubeconfig, { mode: 0o600 });
      const ending = await this.run(job, session, scratch, life.signal);
      return { ...ending, requeueMs: life.signal.aborted ? undefined : requeueMs };
    } finally {
      cancel?.();
      pass.revoke();
      this.running.delete(life);
      remove(scratch);
    }
  }

  private async run(job: Job, session: Session, scratch: string, signal: AbortSignal): Promise<Ending> {
    const { watch, resource, finalizing } = job;
    const { options, stage, folders } = this.parts;
    const { name, namespace = '', annotations } = resource.metadata;
    const content = (finalizing && watch.finalizer?.content) || watch.content;
    const common = stage.optionsFor(content, folders.workingFolder(watch, keyOf(resource.metadata)));
    const asked = wholeNumber(annotations?.[`${ANNOTATION_PREFIX}verbosity`]);
    const verbosity = Math.min(asked ?? verbosityOf(watch, options), MAX_VERBOSITY);
    // One resource's facts are not another's.
    const settings = { ...common.settings, verbosity, factCaching: 'memory' };
    const style = {
      events: options.logEvents,
      verbose: Boolean(asked || common.settings.verbosity),
      whole: isTrue(options.env.ANSIBLE_DEBUG_LOGS),
      title: `${describeKind(watch)}, ${name}/${namespace}`,
    };
    const output = new RunOutput(style, settings, session, job.log.named('logging_event_handler'));
    const kubeconfig = join(scratch, 'kubeconfig');
    const failures = new Failures();
    const outcome = await runPlaybook({
      ...common,
      settings,
      session,
      signal,
      // kubectl and helm keep a cache for each server address, and every run has its own.
      env: {
        KUBECACHEDIR: join(scratch, 'cache'),
        ...common.env,
        KUBECONFIG: kubeconfig,
        K8S_AUTH_KUBECONFIG: kubeconfig,
      },
      extraVars: [...(common.extraVars ?? []), variablesOf(watch, resource, finalizing, trustOf(session).author)],
      onEvent: (event) => {
        failures.handle(event);
        output.handle(event);
      },
    });
    output.finish();
    return endingOf(outcome, failures.found, (text) => maskKept(session, text));
  }
}
