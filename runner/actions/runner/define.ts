import { defineModule, type ModuleResult } from '../../../modules/sdk/module.ts';
import { runModule } from '../../../modules/sdk/run.ts';
import type { ModuleSpec } from '../../../modules/sdk/schema.ts';
import { InputError } from '../../../modules/values/errors.ts';
import type { Action, ActionContext } from '../action.ts';

/** An action whose arguments a schema checks. An error in a template or file keeps its place. */
export function defineAction<Arguments>(
  spec: ModuleSpec<Arguments>,
  run: (args: Arguments, context: ActionContext) => ModuleResult | Promise<ModuleResult>,
): Action {
  return async (raw, context) => {
    let located: InputError | undefined;
    const module = defineModule(spec, async (args) => {
      try {
        return await run(args, context);
      } catch (error) {
        if (error instanceof InputError && error.place) located = error;
        throw error;
      }
    });
    const result = await runModule(module, raw, context);
    if (located) throw located;
    return result;
  };
}
