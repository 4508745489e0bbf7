import type { Origin } from '../../../modules/sdk/module.ts';
import { str } from '../../../modules/values/text.ts';
import { type Dict, dictAt, isDict, type Value } from '../../../modules/values/value.ts';
import type { Assignment } from '../../execute/assignment.ts';
import { titleOf } from '../../execute/names.ts';
import { isSet, type TaskOutcome } from '../../execute/outcome.ts';
import type { ActionCall, Mode, Overseer } from '../../execute/overseer.ts';
import { asList } from '../../playbook/keywords.ts';
import { type Play, type Step, type Task, tasksOf } from '../../playbook/model.ts';
import { isCommand } from '../overseers.ts';
import type { Member } from '../record/format.ts';
import { contradict, enclosing, idOf, mayState, names, namesIn, stepOf, tasksAt } from './sites.ts';

/** A site at which the run did not say what should exist. */
export interface Gap {
  readonly site: string;
  readonly task: Task;
  /** Follows the task's name in a sentence. */
  readonly how: string;
}

/** Which parts of a playbook a run has been through, and which it passed over. */
export class Coverage implements Overseer {
  /** The `meta` task that ended something early. */
  earlyEnd: string | undefined;
  /** The words of commands that run kubectl, oc or helm. */
  readonly commandWords = new Set<string>();
  private readonly plays: Play[] = [];
  /** Every task that was loaded, with the site of the include that brought it. */
  private readonly loaded = new Map<Task, string>();
  private readonly reached = new Set<Task>();
  private readonly visited = new Set<string>();
  private readonly gaps = new Map<string, Gap>();
  private readonly sites = new WeakMap<Origin, string>();

  play(play: Play): void {
    this.plays.push(play);
    for (const steps of play.sections) this.load(steps, '');
  }

  included(steps: readonly Step[], by: Task, loopVars: Dict | undefined): void {
    const site = this.siteAt(by, itemIn(loopVars));
    this.visited.add(site);
    this.load(steps, `${site}/`);
  }

  ended(meta: string): void {
    this.earlyEnd ??= meta;
  }

  async task({ task }: Assignment, run: () => Promise<TaskOutcome>): Promise<TaskOutcome> {
    const outcome = await run();
    if (!mayState(task)) return outcome;
    this.reached.add(task);
    for (const { result, loopVars } of outcome.items?.length ? outcome.items : [outcome]) {
      const how = isSet(result, 'failed') ? 'failed' : isSet(result, 'skipped') ? 'was skipped' : undefined;
      if (how) this.pass(this.siteAt(task, itemIn(loopVars)), task, how);
    }
    return outcome;
  }

  async call(call: ActionCall, run: (args: Dict, mode: Mode) => Promise<Dict>): Promise<Dict> {
    const { task, args, mode, origin, templar, inLoop, isApart } = call;
    if (isCommand(call.action)) for (const word of clusterWordsIn(args)) this.commandWords.add(word);
    if (!mayState(task)) return run(args, mode);
    const site = this.siteAt(task, inLoop ? itemIn(templar.surroundings.variables) : undefined);
    this.visited.add(site);
    this.sites.set(origin, site);
    if (isApart) this.pass(site, task, 'ran in another process');
    if (args.get('label_selectors')) this.pass(site, task, 'leaves objects out by their labels');
    // `failed_when` and `continue_on_error` can hide a failure from the run.
    const result = await run(args, mode).catch((error: unknown) => {
      this.pass(site, task, 'failed');
      throw error;
    });
    const parts = [result, ...asList(dictAt(result, 'result').get('results')).filter(isDict)];
    if (parts.some((part) => isSet(part, 'failed') || isSet(part, 'error'))) this.pass(site, task, 'failed');
    return result;
  }

  siteOf(origin: Origin | undefined): string {
    return (origin && this.sites.get(origin)) ?? '';
  }

  /** Call it once the run is over. It gives every site of the run, for the next to tell which are new. */
  close(): string[] {
    for (const { handlers } of this.plays) this.load(handlers.flat(), '');
    for (const task of this.loaded.keys()) {
      if (!this.reached.has(task)) this.pass(this.siteAt(task, undefined), task, 'did not run');
    }
    return [...new Set([...this.visited, ...this.gaps.keys()])].sort();
  }

  isGap(site: string): boolean {
    return enclosing(site).some((outer) => this.gaps.has(outer));
  }

  /** Finds the gap in which an unstated member may have been stated. `known` are the sites of the last complete run. */
  gapFinder(known: readonly string[]): (member: Member) => Gap | undefined {
    const old = new Set(known);
    const fresh = [...this.gaps.values()].filter(({ site }) => !old.has(site));
    const present = new Set(Array.from(this.loaded.keys(), idOf));
    const byName = new Map<string, Gap[]>();
    for (const gap of new Map(Array.from(this.gaps.values(), (one) => [one.task, one])).values()) {
      for (const name of namesIn(gap.task)) byName.set(name, [...(byName.get(name) ?? []), gap]);
    }
    return (member) => {
      const own = member.sites.flatMap(enclosing).find((site) => this.gaps.has(site));
      if (own !== undefined) return this.gaps.get(own);
      const tasks = member.sites.flatMap(tasksAt);
      const isGone = tasks.length === 0 || tasks.some((id) => !present.has(id));
      // A new gap may be the member's own task or item, edited or moved.
      const isSuspect = ({ site, task }: Gap): boolean =>
        tasks.includes(idOf(task))
          ? member.sites.some((other) => !contradict(site, other))
          : isGone &&
            (names(task, member) !== 'no' ||
              (str(task.source.get('name') ?? '') !== '' && titleOf(task) === member.task));
      return byName.get(member.name)?.find(({ task }) => names(task, member) === 'surely') ?? fresh.find(isSuspect);
    };
  }

  private load(steps: readonly Step[], prefix: string): void {
    for (const task of tasksOf(steps)) if (mayState(task) && !this.loaded.has(task)) this.loaded.set(task, prefix);
  }

  private siteAt(task: Task, item: Value | undefined): string {
    return (this.loaded.get(task) ?? '') + stepOf(task, item);
  }

  private pass(site: string, task: Task, how: string): void {
    if (!this.gaps.has(site)) this.gaps.set(site, { site, task, how });
  }
}

function clusterWordsIn(args: Dict): string[] {
  const text = [...args.values()].flat().map(str).join(' ');
  if (!/\b(?:kubectl|oc|helm)\b/.test(text)) return [];
  return text.replace(/\s(?:-n|--namespace)[\s=]+\S+/g, '').split(/[\s'"/=,;|&()]+/);
}

function itemIn(variables: { get(name: string): Value | undefined } | undefined): Value | undefined {
  return variables?.get(str(variables.get('ansible_loop_var') ?? ''));
}
