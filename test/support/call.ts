import { runModule } from '../../modules/sdk/run.ts';
import { Session } from '../../modules/sdk/session.ts';
import { toDict, toJsonObject } from '../../modules/values/json.ts';

/** Calls a module in this process and gives its result as plain data. */
export async function callModule(module, args, call = {}) {
  const result = await runModule(module, args instanceof Map ? args : toDict(args), {
    name: module.schema.title,
    checkMode: false,
    diffMode: false,
    env: {},
    cwd: import.meta.dirname,
    signal: new AbortController().signal,
    session: new Session(),
    ...call,
  });
  return toJsonObject(result);
}
