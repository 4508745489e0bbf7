import { describeError } from '../values/errors.ts';
import { toDict, toValue } from '../values/json.ts';
import type { Dict } from '../values/value.ts';
import { coerceArguments } from './arguments.ts';
import { type Module, type ModuleCall, type ModuleContext, ModuleFailure, type ModuleResult } from './module.ts';
import { maskSecrets } from './no-log.ts';

/** Runs a module on raw arguments and answers as `exit_json` or `fail_json` does. It never throws. */
export async function runModule(module: Module, raw: Dict, call: ModuleCall): Promise<Dict> {
  const warnings = new Set<string>();
  const secrets = new Set<string>();
  const context: ModuleContext = Object.assign({}, call, {
    warn: (message: string) => warnings.add(message),
    hide: (secret: string) => secret && secrets.add(secret),
  });
  let outcome: ModuleResult;
  try {
    outcome = await module.run(coerceArguments(module.schema, raw, context), context);
  } catch (error) {
    outcome = { msg: describeError(error), ...(error instanceof ModuleFailure && error.result), failed: true };
  }
  const result = toDict({ ...outcome, changed: outcome.changed ?? false });
  if (warnings.size > 0) result.set('warnings', toValue([...warnings]));
  return maskSecrets(result, secrets);
}
