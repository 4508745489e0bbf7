import type { Origin } from '../../../modules/sdk/module.ts';
import { describePlace, type Place } from '../../../modules/values/place.ts';
import { repr, str } from '../../../modules/values/text.ts';
import { type Dict, dictOf, isDict } from '../../../modules/values/value.ts';
import { actionOf } from '../../actions/resolved.ts';
import type { Assignment } from '../../execute/assignment.ts';
import type { BetweenTries } from '../../execute/between-tries.ts';
import { isSet, statusOf, type TaskOutcome } from '../../execute/outcome.ts';
import type { ActionCall, Mode, Overseer } from '../../execute/overseer.ts';
import { isInclude } from '../../playbook/actions.ts';
import { asList } from '../../playbook/keywords.ts';
import type { Task } from '../../playbook/model.ts';
import { actsOnClusters, claimsNoChange, isCommand } from '../overseers.ts';
import type { ShadowFiles } from './files.ts';
import type { Overlay } from './overlay.ts';

/** A task whose effect the plan does not know. */
export interface Unpredicted {
  readonly task: string;
  readonly place: Place | undefined;
  readonly reason: string;
}

/** Where a variable comes from. An `unknown` one has no value in a plan, and a `doubtful` one lacks a status. */
interface Source {
  readonly task: string;
  readonly is: 'unknown' | 'doubtful';
}

/** What has happened to one task on one host. */
interface Watch {
  readonly host: string;
  /** Objects and lists that the real run may find otherwise. */
  readonly doubts: Set<string>;
  read?: Source;
  notRun?: string;
  /** It ran, but its result or effect is not the real one. */
  partly?: string;
}

const WAIT_ARGUMENTS = ['wait', 'wait_for', 'wait_condition'];
const CUT_SHORT = 'it waits for what only the real run brings about';
/** A use of what the server or a controller fills in, but for a field selector. */
const FILLED_IN =
  /(?:\.|(?:\[|attribute=|attr\()\\?['"])(?:status|uid|clusterIPs?|nodePort|resourceVersion)\b(?![\w.]*!?=\w)/;
const MISSING = /not (?:find|found|exist)|no such file|unable to (?:find|retrieve)/i;
const REFUSALS = [400, 403, 409, 422];

/** Keeps every task from writing, and follows what is unknown through the run's variables. */
export class Foresight implements Overseer {
  readonly unpredicted = new Map<string, Unpredicted>();
  /** The `hidden_fields` of each call. */
  readonly hiddenFields = new WeakMap<Origin, string[]>();
  private readonly sources = new Map<string, Source>();
  private readonly running = new Set<Watch>();
  private hasSkippedWork = false;
  private hasLostVariables = false;

  constructor(
    private readonly overlay: Overlay,
    private readonly files: ShadowFiles,
  ) {
    // A lookup does not say whose it is, so every running task shares each doubt.
    overlay.onAnswer = (key, isDoubtful) => {
      for (const { doubts } of this.running) doubts[isDoubtful ? 'add' : 'delete'](key);
    };
  }

  /** While the real cluster alone decides, a task waits as in a run. */
  betweenTries(wait: BetweenTries): BetweenTries {
    return (unmet) => {
      if (!this.isAhead) return wait(unmet);
      for (const watch of this.running) watch.partly = CUT_SHORT;
      return Promise.resolve('accept');
    };
  }

  async task(assignment: Assignment, run: () => Promise<TaskOutcome>): Promise<TaskOutcome> {
    const { task, host, info, batch } = assignment;
    batch.run.variables.watcher = this.watcher;
    const watch: Watch = { host, doubts: new Set() };
    this.running.add(watch);
    const outcome = await run().finally(() => this.running.delete(watch));
    const status = statusOf(outcome.result);
    const { read } = watch;
    const lost = watch.notRun ?? (status === 'failed' ? this.excuse(outcome, watch) : undefined);
    const verb = status === 'skipped' ? 'whether it runs depends on' : 'it uses';
    const reason = lost ?? watch.partly ?? (isBlind(task, watch) ? `${verb} the result of '${read?.task}'` : undefined);
    const is = reason ? 'unknown' : read || watch.doubts.size > 0 ? 'doubtful' : undefined;
    for (const name of namesSetBy(task, outcome)) {
      if (is) this.sources.set(name, { task: read && actionOf(task).family === 'action' ? read.task : info.name, is });
      else this.sources.delete(name);
    }
    const onlyReports = ['debug', 'assert', 'set_fact'].includes(task.action.name) && !lost;
    if (reason && !onlyReports) this.list(task, info.name, reason);
    if (!lost) return outcome;
    this.hasLostVariables ||= isInclude(task.action) || actionOf(task).gives === 'included variables';
    if (actionOf(task).family !== 'action' || isInclude(task.action)) this.skipWork(task);
    // A command always reports a change, and so notifies its handlers.
    const changed = watch.notRun !== undefined && isCommand(task.action) && !task.source.has('changed_when');
    const result = dictOf({ changed, skipped: !changed, failed: false, msg: `Not predicted: ${lost}` });
    return { result, templar: outcome.templar, noLog: outcome.noLog, seconds: outcome.seconds };
  }

  async condition({ task, host, info }: Assignment, decide: () => Promise<boolean>): Promise<boolean> {
    const watch: Watch = { host, doubts: new Set() };
    this.running.add(watch);
    try {
      return await decide();
    } catch (error) {
      if (!watch.read) throw error;
      return false;
    } finally {
      this.running.delete(watch);
      if (isBlind(task, watch))
        this.list(task, info.name, `whether it runs depends on the result of '${watch.read?.task}'`);
    }
  }

  async call(call: ActionCall, run: (args: Dict, mode: Mode) => Promise<Dict>): Promise<Dict> {
    const { task, action, origin, mode } = call;
    const args = actsOnClusters(action) ? this.files.redirect(call) : new Map(call.args);
    const note = (fields: Partial<Watch>): void => {
      for (const watch of this.running) if (watch.host === origin.host) Object.assign(watch, fields);
    };
    if (action.name === 'pause' && (args.has('seconds') || args.has('minutes'))) return dictOf({ changed: false });
    if (action.name === 'k8s_info' && this.isAhead && WAIT_ARGUMENTS.some((name) => isSet(args, name))) {
      for (const name of WAIT_ARGUMENTS) args.delete(name);
      note({ partly: CUT_SHORT });
    }
    if (mode === 'check') return run(args, mode);
    if (args.has('hidden_fields')) this.hiddenFields.set(origin, asList(args.get('hidden_fields')).map(str));
    if (onlyReads(call)) return run(args, 'real');
    const shadowed = this.files.call(call, run);
    const result = await (shadowed ?? run(args, 'planned'));
    const isSeen = shadowed || action.family === 'action' || (actsOnClusters(action) && !call.isApart);
    if (isSet(result, 'skipped') || (isCommand(action) && isSet(result, 'changed'))) {
      note({ notRun: `a plan does not run ${action.name}` });
      this.skipWork(task);
    } else if (!isSeen && isSet(result, 'changed')) {
      note({ partly: `${action.name} would make a change that a plan cannot follow` });
      this.skipWork(task);
    }
    return result;
  }

  /** Whether the real run would have done anything by now. */
  private get isAhead(): boolean {
    return this.hasSkippedWork || this.overlay.future.all.size > 0 || this.files.changed.size > 0;
  }

  private list({ place }: Task, task: string, reason: string): void {
    this.unpredicted.set(`${place && describePlace(place)} ${task}`, { task, place, reason });
  }

  private skipWork({ action }: Task): void {
    if (action.name === 'wait_for') return;
    this.hasSkippedWork = true;
    this.overlay.hasUnseenEffects = true;
  }

  private readonly watcher = [
    {
      keys: (): string[] => [],
      get: (name: string): undefined => {
        const source = this.sources.get(name);
        for (const watch of source ? this.running : []) if (source && watch.read?.is !== 'unknown') watch.read = source;
      },
    },
  ];

  /** Why the real run may well pass where the plan has failed. */
  private excuse(outcome: TaskOutcome, { read, partly, doubts }: Watch): string | undefined {
    const failures = (outcome.items ?? [outcome]).filter(({ result }) => isSet(result, 'failed'));
    const text = failures.map(({ result }) => str(result.get('msg') ?? '')).join('\n');
    const [, undefinedName] = /'(\w+)' is undefined/.exec(text) ?? [];
    if (undefinedName && !this.sources.has(undefinedName)) {
      return this.hasLostVariables ? `'${undefinedName}' may come from an include that was not predicted` : undefined;
    }
    if (read?.is === 'unknown') return `it needs the result of '${read.task}'`;
    if (failures.some(({ result }) => REFUSALS.includes(Number(result.get('status'))))) return undefined;
    if (partly) return partly;
    if (read) return `it needs more of the result of '${read.task}' than a plan can know`;
    if (doubts.size > 0) return 'it needs what only the real run brings about';
    return this.hasSkippedWork && MISSING.test(text) ? 'it needs what a task that was not run may provide' : undefined;
  }
}

/** Whether a task has read a variable whose value, or the part that it needs, only the real run has. */
function isBlind({ source, scope }: Task, { read }: Watch): boolean {
  return (
    read !== undefined &&
    (read.is === 'unknown' || FILLED_IN.test(repr([...source.values(), ...scope.when.map(({ value }) => value)])))
  );
}

/** A command that its author has marked both `check_mode: false` and `changed_when: false`. */
function onlyReads({ task, action, args }: ActionCall): boolean {
  const asks = action.name === 'uri' && /^(?:GET|HEAD)$/i.test(str(args.get('method') ?? 'GET')) && !args.has('dest');
  return (
    task.scope.keywords.get('check_mode')?.value === false && (asks || (isCommand(action) && claimsNoChange(task)))
  );
}

function namesSetBy(task: Task, outcome: TaskOutcome): string[] {
  const facts = (outcome.items ?? [outcome]).flatMap(({ result }) => {
    const given = result.get('ansible_facts');
    return isDict(given) ? [...given.keys()] : [];
  });
  const intended =
    actionOf(task).gives === 'variables' && statusOf(outcome.result) === 'failed' ? task.args.keys() : [];
  return [task.source.get('register') ?? [], ...facts, ...intended].flat().map(str);
}
