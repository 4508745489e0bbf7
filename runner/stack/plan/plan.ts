import { changeSetOf } from '../../../modules/kubernetes/client/change-set.ts';
import { ignoreStatus } from '../../../modules/kubernetes/client/errors.ts';
import type { ModuleContext } from '../../../modules/sdk/module.ts';
import type { Session } from '../../../modules/sdk/session.ts';
import type { Place } from '../../../modules/values/place.ts';
import { waitOutDelay } from '../../execute/between-tries.ts';
import type { RunEvent } from '../../execute/events.ts';
import type { RunOptions } from '../../execute/options.ts';
import { runPlaybook } from '../../execute/run.ts';
import { ownContext, type Setting } from '../clusters.ts';
import { together } from '../overseers.ts';
import { type Findings, Review } from '../prune/review.ts';
import type { StackRequest } from '../request.ts';
import { Stack } from '../stack.ts';
import { changeOf, inSteadyOrder, type PlannedChange } from './changes.ts';
import { type Drift, DriftWatch } from './drift.ts';
import { ShadowFiles } from './files.ts';
import { Foresight, type Unpredicted } from './foresight.ts';
import { Overlay } from './overlay.ts';

/** What a run would do. */
export interface Plan {
  /** The one that the run would give. */
  readonly exitCode: number;
  readonly changes: readonly PlannedChange[];
  readonly unpredicted: readonly Unpredicted[];
  /** The files of this machine that the run would change. */
  readonly files: readonly string[];
  readonly failures: readonly Failure[];
  readonly stack?: StackPlan | undefined;
}

export interface StackPlan extends Findings {
  readonly title: string;
  readonly server: string;
  readonly prunes: boolean;
  readonly drift: readonly Drift[];
}

export interface Failure {
  readonly task: string | undefined;
  readonly place: Place | undefined;
  readonly message: string;
}

/** Goes through playbooks as a run would, and writes nothing. */
export async function makePlan(
  given: RunOptions & { session: Session },
  request: StackRequest,
  setting: Setting,
): Promise<Plan> {
  const options = { ...given, check: false };
  const { session } = options;
  const overlay = new Overlay();
  const files = new ShadowFiles(session);
  const foresight = new Foresight(overlay, files);
  const context = ownContext(setting, [overlay], true);
  const stack = request.address && new Stack(request.address, setting);
  const review = stack && new Review(stack, request, options, await stack.loadOrStartAgain());
  const drift = stack && new DriftWatch(stack);
  if (stack && !stack.exists) await planNamespace(stack, context);
  for (const follower of [stack?.concealment, review?.ledger.follower, overlay, drift?.follower]) {
    if (follower) changeSetOf(session).follow(follower);
  }
  const failures = new Failures();
  const { exitCode } = await runPlaybook({
    ...options,
    sparesCache: true,
    overseer: together(review?.coverage ?? {}, foresight),
    betweenTries: foresight.betweenTries(waitOutDelay),
    onEvent(event): void {
      review?.hear(event);
      failures.hear(event);
      options.onEvent?.(event);
    },
  });
  const findings = await review?.prune(exitCode, context);
  const pruneFailures = findings?.failures.map((message) => ({ task: undefined, place: undefined, message })) ?? [];
  return {
    exitCode: exitCode || (pruneFailures.length > 0 ? 2 : 0),
    changes: inSteadyOrder(overlay.future.all.values()).flatMap(
      (planned) => changeOf(planned, foresight.hiddenFields, session) ?? [],
    ),
    unpredicted: [...foresight.unpredicted.values()],
    files: [...files.changed],
    failures: [...failures.found, ...pruneFailures],
    stack: stack &&
      findings &&
      drift && {
        ...findings,
        title: stack.title,
        server: stack.home.connection.server,
        prunes: request.prune,
        drift: setting.signal.aborted ? [] : await drift.find(),
      },
  };
}

/** The run would create the namespace of its record first. */
async function planNamespace(stack: Stack, context: ModuleContext): Promise<void> {
  const namespaces = await stack.home.api('Namespace', 'v1');
  const isMissing = await namespaces.get({ name: stack.address.namespace }).then((found) => !found, ignoreStatus(403));
  if (isMissing) await stack.makeNamespace(context);
}

class Failures {
  readonly found: Failure[] = [];
  /** Those of the running loop, which count only if the whole task fails. */
  private items: string[] = [];

  hear(event: RunEvent): void {
    if (event.type === 'error') this.found.push({ task: undefined, place: event.place, message: event.message });
    if (event.type === 'task') this.items = [];
    if (event.type !== 'result' && event.type !== 'item') return;
    if (event.handled || (event.status !== 'failed' && event.status !== 'unreachable')) return;
    const message = event.problem?.message ?? String(event.result.get('msg') ?? 'Task failed');
    if (event.type === 'item') this.items.push(message);
    else
      this.found.push({
        task: event.task.name,
        place: event.task.place,
        message: (event.looped && this.items[0]) || message,
      });
  }
}
