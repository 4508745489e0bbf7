// The package's exports. modules/custom/surface.ts declares and documents them.

import { defineModule as define, isModule } from '../modules/custom/define.ts';
import { defineClusterModule as defineForCluster } from '../modules/custom/define-cluster.ts';
import type * as Api from '../modules/custom/surface.ts';
import { ModuleFailure as Failure, type Module } from '../modules/sdk/module.ts';
import { runModule as run } from '../modules/sdk/run.ts';
import { Session } from '../modules/sdk/session.ts';
import { toDict, toJsonObject } from '../modules/values/json.ts';
import { parseJson } from '../modules/values/json-parse.ts';
import { moduleNamed } from './actions/by-name.ts';
import { jsonLine } from './report/json-lines.ts';
import { shownEvent } from './report/shown.ts';

export const defineModule: typeof Api.defineModule = define;
export const defineClusterModule: typeof Api.defineClusterModule = defineForCluster;
export const ModuleFailure: typeof Api.ModuleFailure = Failure;

export const runPlaybook: typeof Api.runPlaybook = async (playbooks, options = {}) => {
  const { extraVars, tags, skipTags, onEvent, ...same } = options;
  const runner = await import('./execute/run.ts');
  const session = new Session();
  const { exitCode, stats } = await runner.runPlaybook({
    ...same,
    session,
    playbooks: typeof playbooks === 'string' ? [playbooks] : playbooks,
    extraVars: extraVars && [toDict(extraVars)],
    settings: { ...(tags && { tags: [...tags] }), ...(skipTags && { skipTags: [...skipTags] }) },
    // An event is a line of the JSON report, whose shapes `PlaybookEvent` lists.
    onEvent:
      onEvent &&
      ((event) => onEvent(parseJson(jsonLine(shownEvent(event, session), session)) as unknown as Api.PlaybookEvent)),
  });
  return { exitCode, stats: Object.fromEntries(stats) };
};

export const runModule: typeof Api.runModule = async (given, args = {}, options = {}) => {
  const { check = false, diff = false, cwd = process.cwd(), env = process.env } = options;
  const { signal = new AbortController().signal } = options;
  const module = await moduleFor(given);
  const name = typeof given === 'string' ? given : module.schema.title;
  const session = new Session();
  const call = { name, checkMode: check, diffMode: diff, cwd, env, signal, session };
  return toJsonObject(await run(module, toDict(args), call).finally(() => session.close()));
};

async function moduleFor(given: string | Api.Module): Promise<Module> {
  if (isModule(given)) return given;
  if (typeof given !== 'string') throw new TypeError("runModule takes a module's name, or what defineModule returned");
  return moduleNamed(given);
}
