import { secondsSince } from '../../values/clock.ts';
import { InputError, messageOf } from '../../values/errors.ts';
import type { Api } from '../client/cluster.ts';
import type { KubeObject } from '../model/object.ts';
import type { Timing } from './observe.ts';
import { type Check, conditionCheck, readiness, staleness, type WantedCondition } from './readiness.ts';
import { waitForObject } from './wait.ts';

/** The arguments of schemas/fragments/kubernetes-wait.json. */
export interface WaitArguments {
  readonly wait?: boolean | undefined;
  readonly wait_condition?: WantedCondition | undefined;
  readonly wait_for?: string | undefined;
  readonly wait_sleep?: number | undefined;
  readonly wait_timeout?: number | undefined;
}

export interface Wait extends Timing {
  readonly check: Check;
}

/** What a task asks to wait for, if anything. Call it before writing, since it refuses a bad expression. */
export async function readWait(args: WaitArguments, byKind: Check = readiness): Promise<Wait | undefined> {
  if (!args.wait && !args.wait_for) return undefined;
  const condition = args.wait_condition?.type ? conditionCheck(args.wait_condition) : undefined;
  const expression = args.wait_for ? await expressionCheck(args.wait_for) : undefined;
  const check: Check = condition || expression ? (object) => condition?.(object) ?? expression?.(object) : byKind;
  return { check, timeout: args.wait_timeout ?? 0, sleep: args.wait_sleep };
}

/** The object once the wait is over, and how long that took. Check mode does not wait. */
export async function settle(
  api: Api,
  object: KubeObject,
  wait: Wait | undefined,
): Promise<{ result: KubeObject; duration?: number }> {
  if (!wait || api.cluster.context.checkMode) return { result: object };
  const started = Date.now();
  return { result: await waitForObject(api, object, wait.check, wait), duration: secondsSince(started) };
}

async function expressionCheck(expression: string): Promise<Check> {
  const { compile, TreeInterpreter } = await import('@jmespath-community/jmespath');
  let tree: ReturnType<typeof compile>;
  try {
    tree = compile(expression);
  } catch (error) {
    throw new InputError(`wait_for is not a valid JMESPath expression: ${messageOf(error)}`);
  }
  return (object) => {
    try {
      // The library's type for JSON differs from ours only in allowing no bigint.
      const value = TreeInterpreter.search(tree, object as Parameters<typeof TreeInterpreter.search>[1]);
      const empty =
        value === '' || value === false || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);
      return empty ? `${expression} is not true` : staleness(object);
    } catch (error) {
      // `length(status.items)` is an error until the field exists.
      if (!/invalid.type/i.test(messageOf(error))) throw new InputError(`wait_for failed: ${messageOf(error)}`);
      return `${expression} cannot be evaluated yet`;
    }
  };
}
