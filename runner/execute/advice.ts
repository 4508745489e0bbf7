import { equals } from '../../modules/values/equality.ts';
import type { Task } from '../playbook/model.ts';
import { OLDER_ADVICE, tryOlder } from '../template/older/advice.ts';
import type { TaskOutcome } from './outcome.ts';

/** How modules and the API server refuse a number for a text, or a text for a list or dict. */
const WRONG_TYPE =
  /cannot unmarshal|expected (?:string|list|map)|must be of type|unable to convert|cannot be converted/i;

/** Adds to a failure that a value's type caused, if 2.18's typing gives the task other arguments. */
export async function adviseOnTypes(outcome: TaskOutcome, { args }: Task): Promise<TaskOutcome> {
  const { problem, templar } = outcome;
  if (!problem || !WRONG_TYPE.test(problem.message)) return outcome;
  const differs = await tryOlder(templar, async (older) => {
    const newer = older.amid({ settings: templar.surroundings.settings });
    return !equals((await older.render(args)) ?? null, (await newer.render(args)) ?? null);
  });
  const message = `${problem.message}\nAnsible 2.18 gives these arguments other types. ${OLDER_ADVICE}`;
  return differs?.result ? { ...outcome, problem: { message, place: problem.place } } : outcome;
}
