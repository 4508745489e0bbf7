import type { ModuleContext } from '../../modules/sdk/module.ts';
import { messageOf } from '../../modules/values/errors.ts';
import { ownContext, type Setting } from './clusters.ts';
import { Overlay } from './plan/overlay.ts';
import { judge, type Verdict } from './prune/judge.ts';
import { removeAll } from './prune/prune.ts';
import { DamagedRecord } from './record/format.ts';
import { describe, isNamespace, keyOf } from './reference.ts';
import type { StackRequest } from './request.ts';
import type { Stack } from './stack.ts';
import { takeBack } from './undo/take-back.ts';

export interface Order extends Pick<StackRequest, 'kinds' | 'timeout'> {
  readonly check: boolean;
}

const EXIT = { ok: 0, error: 1, failed: 2 };

/** Takes back the last run that changed something. Gives the exit code. */
export function undo(stack: Stack, { check, kinds, timeout }: Order, setting: Setting): Promise<number> {
  return holding(stack, check, setting, async (context) => {
    await stack.load();
    requireStack(stack);
    const run = stack.undoable();
    if (!run) {
      setting.say(`The stack ${stack.title} has no run left to undo.`);
      return EXIT.ok;
    }
    const effects = await stack.effectsOf(run);
    setting.say(`Stack ${stack.title}, run ${run.number} of ${run.started} (${run.summary}):`);
    const say = (line: string): void => setting.say(`  ${line}`);
    const { clusters } = stack;
    const options = { clusters, context, stack, kinds, timeout, isImmediate: false, say };
    const reversal = await takeBack(effects, run.lasting, options);
    const { counts } = reversal;
    // After a failure the run stays, so that another undo can finish the job.
    if (!check) await stack.close(run, counts.failed === 0 ? 'undone' : undefined);
    await reversal.settle();
    setting.say(`${check ? 'Would undo' : 'Undid'} run ${run.number}: ${reversal.summary()}.`);
    return counts.failed + counts.unready > 0 ? EXIT.failed : EXIT.ok;
  });
}

/** Deletes all that a prune would if the playbook stated nothing, and then the record. `confirm` may refuse. */
export function destroy(
  stack: Stack,
  { check, kinds }: Order,
  setting: Setting,
  confirm: (question: string) => Promise<boolean>,
): Promise<number> {
  return holding(stack, check, setting, async (context) => {
    await stack.load().catch((error: unknown) => {
      const advice = 'Nothing was deleted. The next run starts a new record, and --adopt fills it.';
      throw error instanceof DamagedRecord ? new Error(`${messageOf(error)}. ${advice}`) : error;
    });
    requireStack(stack);
    const verdicts = [...stack.members.values()].reverse().map((member): Verdict => ({ member }));
    const court = { stack, context, kinds, staying: [], isFinal: true };
    await judge(verdicts, court);
    const doomed = verdicts.filter(({ spared, isOver }) => !spared && !isOver);
    setting.say(`Stack ${stack.title}:`);
    for (const { member } of doomed) setting.say(`  ${check ? 'would delete' : 'to delete'} ${describe(member)}`);
    const spared = verdicts.filter((verdict) => verdict.spared);
    for (const verdict of spared) setting.say(`  spared ${describe(verdict.member)}: ${verdict.spared}`);
    if (check) return EXIT.ok;
    if (!(await confirm(`Delete ${doomed.length} of these, and the stack's record? This cannot be undone. [y/N] `))) {
      setting.say('Nothing was deleted.');
      return EXIT.error;
    }
    // The record's own namespace goes after the record.
    const isHome = ({ member }: Verdict): boolean =>
      !member.cluster && isNamespace(member) && member.name === stack.address.namespace;
    const { removed, failures } = await removeAll(
      doomed.filter((verdict) => !isHome(verdict)),
      court,
      false,
    );
    for (const failure of failures) setting.warn(failure);
    if (failures.length > 0 || spared.some(({ isUnchecked }) => isUnchecked)) {
      for (const member of removed) stack.members.delete(keyOf(member));
      await stack.commit();
      setting.say(`Deleted ${removed.length}. The record stays, so that another try can finish.`);
      return EXIT.failed;
    }
    await stack.remove();
    const last = await removeAll(doomed.filter(isHome), court, false);
    for (const failure of last.failures) setting.warn(failure);
    setting.say(
      `Destroyed the stack ${stack.title}: ${removed.length + last.removed.length} deleted, ${spared.length} spared.`,
    );
    return last.failures.length > 0 ? EXIT.failed : EXIT.ok;
  });
}

export function requireStack({ exists, title, home }: Stack): void {
  if (!exists) throw new Error(`There is no stack ${title} on ${home.connection.server}`);
}

/** Does the work with the stack locked or, to check, as a plan. */
async function holding(
  stack: Stack,
  check: boolean,
  setting: Setting,
  work: (context: ModuleContext) => Promise<number>,
): Promise<number> {
  if (check) return work(ownContext(setting, [new Overlay()], true));
  try {
    if (!(await stack.lock())) requireStack(stack);
    return await work(ownContext({ ...setting, signal: stack.signal }));
  } finally {
    await stack.unlock();
  }
}
