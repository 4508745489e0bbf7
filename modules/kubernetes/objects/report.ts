import { ModuleFailure, type ModuleResult } from '../../sdk/module.ts';
import { messageOf } from '../../values/errors.ts';
import type { Api } from '../client/cluster.ts';
import { hideFields } from '../model/hidden-fields.ts';
import { diffOf, type Stored } from '../model/outcome.ts';
import { settle, type Wait } from './wait-arguments.ts';

/** The result of a module that changes one object and may then wait for it. A failed wait still reports the change. */
export async function reportChange(
  api: Api,
  outcome: Stored,
  wait: Wait | undefined,
  hidden?: readonly string[],
): Promise<ModuleResult> {
  const change = { changed: outcome.changed, diff: api.cluster.context.diffMode ? diffOf(outcome, hidden) : undefined };
  try {
    const { result, duration } = await settle(api, outcome.after, wait);
    return { ...change, result: hideFields(result, hidden), duration };
  } catch (error) {
    const details = error instanceof ModuleFailure && error.result;
    throw new ModuleFailure(messageOf(error), { ...change, result: hideFields(outcome.after, hidden), ...details });
  }
}
