import { changeSetOf } from '../../modules/kubernetes/client/change-set.ts';
import { ignoreStatus } from '../../modules/kubernetes/client/errors.ts';
import type { Session } from '../../modules/sdk/session.ts';
import { messageOf } from '../../modules/values/errors.ts';
import type { RunOptions } from '../execute/options.ts';
import { runPlaybook } from '../execute/run.ts';
import { Clusters, ownContext, type Setting } from './clusters.ts';
import { together } from './overseers.ts';
import { remainderLines } from './prune/lines.ts';
import { type Findings, Review } from './prune/review.ts';
import { missingResults } from './record/doubts.ts';
import { effectsOf, lastingOf } from './record/effects.ts';
import type { Effect, RunRecord } from './record/format.ts';
import { Journal } from './record/journal.ts';
import { describe } from './reference.ts';
import type { StackRequest } from './request.ts';
import { Stack } from './stack.ts';

type Options = RunOptions & { readonly session: Session };

const EXIT = { error: 1, failed: 2 };
/** Later runs add to a run's list, without end if each has its own names. */
const MOST_LATER = 500;

/** Runs playbooks with a stack, a rollback after a failure, or both. Gives the exit code. */
export async function runTracked(options: Options, request: StackRequest, setting: Setting): Promise<number> {
  if (!request.address) return runWithRollback(options, request, setting);
  const stack = new Stack(request.address, setting);
  if (options.check) return checkInStack(stack, options, request, setting);
  try {
    return await runInStack(stack, await lockAndMakeRoom(stack, setting), options, request, setting);
  } finally {
    await stack.unlock();
  }
}

async function runWithRollback(options: Options, request: StackRequest, setting: Setting): Promise<number> {
  const clusters = new Clusters(undefined);
  const context = ownContext(setting);
  const journal = new Journal(clusters, context);
  changeSetOf(options.session).follow(journal);
  const { exitCode } = await runPlaybook({ ...options, overseer: journal });
  await journal.close();
  if (exitCode === 0 || options.check) return exitCode;
  if (setting.signal.aborted) setting.warn('Nothing is rolled back after an interruption.');
  else {
    const lines = [...journal.lines, ...(await missingResults(journal.lines, clusters, context, () => true))];
    await rollBack(effectsOf(lines, new Map()), lastingOf(lines), clusters, undefined, request, setting);
  }
  return exitCode;
}

async function checkInStack(stack: Stack, options: Options, request: StackRequest, setting: Setting): Promise<number> {
  const review = new Review(stack, request, options, await stack.loadOrStartAgain());
  const exitCode = await runReviewed(stack, review, options);
  tell(stack, await review.prune(exitCode, ownContext(setting, [], true)), 'would prune', request, setting);
  return exitCode;
}

async function runInStack(
  stack: Stack,
  madeUid: string | undefined,
  options: Options,
  request: StackRequest,
  setting: Setting,
): Promise<number> {
  const review = new Review(stack, request, options, await stack.loadOrStartAgain());
  const { signal } = stack;
  const { run, log } = stack.begin();
  const journal = new Journal(stack.clusters, stack.context, log, (origin) => review.coverage.siteOf(origin));
  const exitCode = await runReviewed(stack, review, { ...options, signal }, journal);
  const findings = await review.prune(exitCode, ownContext({ ...setting, signal }, [journal]));
  tell(stack, findings, 'pruned', request, setting);
  const finalCode = exitCode || (findings.failures.length > 0 ? EXIT.failed : 0);
  run.status = signal.aborted ? 'interrupted' : finalCode === 0 ? 'succeeded' : 'failed';
  run.lasting = lastingOf(journal.lines);

  await journal.close();
  const effects = await stack.digest(journal.lines);
  const { changed, adopted } = review.enter(madeUid);
  for (const member of adopted) setting.say(`adopted ${describe(member)}`);
  let isRecorded = true;
  try {
    const isNoted = effects.length === 0 && noteLater(run, stack.undoable());
    if (changed || isNoted || log.isOpen || (!stack.exists && exitCode === 0)) await stack.finish(run, effects);
    if (effects.length > 0) setting.say(`Stack ${stack.title}, run ${run.number}: ${run.summary}.`);
  } catch (error) {
    isRecorded = false;
    setting.warn(`The next run or undo will complete the record from the journal. ${messageOf(error)}`);
  }
  if (exitCode !== 0 && request.rollback) {
    if (signal.aborted)
      setting.warn(`Nothing is rolled back after an interruption. Use: playshift stack undo ${stack.title}`);
    else {
      const isWhole = await rollBack(effects, run.lasting, stack.clusters, stack, request, { ...setting, signal });
      if (isRecorded && effects.length > 0) {
        await stack.close(run, isWhole ? 'rolled back' : undefined).catch((error) => setting.warn(messageOf(error)));
      }
    }
  }
  return finalCode || (isRecorded ? 0 : EXIT.error);
}

async function runReviewed(stack: Stack, review: Review, options: Options, journal?: Journal): Promise<number> {
  for (const follower of [stack.concealment, review.ledger.follower, journal ?? {}])
    changeSetOf(options.session).follow(follower);
  const { exitCode } = await runPlaybook({
    ...options,
    overseer: together(review.coverage, journal ?? {}),
    onEvent(event): void {
      review.hear(event);
      options.onEvent?.(event);
    },
  });
  return exitCode;
}

/** The record needs its namespace before the playbook can create it. Gives the UID of one that it has made. */
async function lockAndMakeRoom(stack: Stack, setting: Setting): Promise<string | undefined> {
  if (await stack.lock()) return undefined;
  const made = await stack.makeNamespace(stack.context).catch(ignoreStatus(409));
  if (made) setting.say(`Created the namespace ${stack.address.namespace} for the record of the stack ${stack.title}.`);
  if (!(await stack.lock())) throw new Error(`The cluster takes no Lease in the namespace ${stack.address.namespace}`);
  return made?.metadata.uid;
}

/** An undo passes over a run that changed no object, and must still name what that run did. */
function noteLater(run: RunRecord, earlier: RunRecord | undefined): boolean {
  if (!earlier || earlier === run) return false;
  const known = new Set(earlier.lasting.map((line) => line.replace(/^in a later run, /, '')));
  const lines = known.size < MOST_LATER || run.lasting.length === 0 ? run.lasting : ['more of the same'];
  const added = lines.filter((line) => !known.has(line));
  earlier.lasting = [...earlier.lasting, ...added.map((line) => `in a later run, ${line}`)];
  return added.length > 0;
}

function tell({ title }: Stack, findings: Findings, verb: string, { prune }: StackRequest, setting: Setting): void {
  const lines = [...findings.pruned.map((member) => `${verb} ${describe(member)}`), ...remainderLines(findings, prune)];
  if (lines.length > 0) setting.say(`Stack ${title}:`);
  for (const line of lines) setting.say(`  ${line}`);
  for (const failure of findings.failures) setting.warn(failure);
}

/** Says whether nothing failed. */
async function rollBack(
  effects: readonly Effect[],
  lasting: readonly string[],
  clusters: Clusters,
  stack: Stack | undefined,
  { kinds, timeout }: StackRequest,
  setting: Setting,
): Promise<boolean> {
  const { takeBack } = await import('./undo/take-back.ts');
  setting.say('Rolling back, since the run failed:');
  const say = (line: string): void => setting.say(`  ${line}`);
  const reversal = await takeBack(effects, lasting, {
    clusters,
    context: ownContext(setting),
    stack,
    kinds,
    timeout,
    isImmediate: true,
    say,
  });
  await reversal.settle();
  setting.say(`Rolled back: ${reversal.summary()}.`);
  return reversal.counts.failed === 0;
}
