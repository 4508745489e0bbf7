import { type Arguments, spec } from '#generated/specs/k8s_scale.js';
import { defineModule, ModuleFailure, type ModuleResult } from '../sdk/module.ts';
import { InputError, messageOf } from '../values/errors.ts';
import { type Api, connect } from './client/cluster.ts';
import { hideFields } from './model/hidden-fields.ts';
import type { KubeObject } from './model/object.ts';
import { diffOf } from './model/outcome.ts';
import { replicasReady } from './objects/readiness.ts';
import { scaleObject } from './objects/scale.ts';
import { WaitFailure } from './objects/wait.ts';
import { settle } from './objects/wait-arguments.ts';
import { isStillCurrent } from './pace/versions.ts';
import { loadDefinitions } from './task/definitions.ts';

export default defineModule(spec, async (args, context) => {
  const cluster = connect(args, context);
  const targets: [Api, KubeObject][] = [];
  for (const definition of await loadDefinitions(args, context)) {
    const api = await cluster.api(definition.kind, definition.apiVersion);
    for (const live of await select(api, definition, args.label_selectors)) targets.push([api, live]);
  }
  const results: ModuleResult[] = [];
  for (const [api, live] of targets) {
    const result = await scale(api, live, args);
    if (targets.length === 1) return result;
    const { failed, ...tolerated } = result;
    results.push(args.continue_on_error ? tolerated : result);
    if (failed && !args.continue_on_error) return { ...summarize(results), failed, msg: result.msg };
    if (failed) context.warn(String(result.msg));
  }
  return targets.length > 0 ? summarize(results) : { result: {}, duration: args.wait ? 0 : undefined };
});

async function select(api: Api, { metadata }: KubeObject, selectors: readonly string[]): Promise<KubeObject[]> {
  if (metadata.name) return [await api.require(metadata)];
  const labelSelector = selectors.join(',').trim();
  if (!labelSelector) throw new InputError(`Give the name of the ${api.type.kind} to scale, or label_selectors`);
  return api.list({ ...api.locate(metadata), labelSelector });
}

async function scale(api: Api, object: KubeObject, args: Arguments): Promise<ModuleResult> {
  const { context } = api.cluster;
  const result: ModuleResult = { changed: false, result: {}, duration: args.wait ? 0 : undefined };
  try {
    let objection: string | undefined;
    const outcome = await scaleObject(api, object, args.replicas, (live, current) => {
      objection = unmetPrecondition(api, live, current, args);
      return !objection;
    });
    if (objection) {
      context.warn(objection);
      return { ...result, warning: objection };
    }
    result.changed = outcome.changed;
    if (context.diffMode) result.diff = diffOf(outcome, ['status', ...(args.hidden_fields ?? [])]);
    const wait = { check: replicasReady, timeout: args.wait_timeout, sleep: args.wait_sleep };
    const settled = await settle(
      api,
      outcome.after,
      args.wait && outcome.changed && object.kind !== 'Job' ? wait : undefined,
    );
    return { ...result, ...settled, result: hideFields(settled.result, args.hidden_fields) };
  } catch (error) {
    const msg = (error instanceof WaitFailure ? 'Resource scaling timed out. ' : '') + messageOf(error);
    return { ...result, ...(error instanceof ModuleFailure && error.result), failed: true, msg };
  }
}

function unmetPrecondition(
  api: Api,
  live: KubeObject,
  current: number | undefined,
  args: Arguments,
): string | undefined {
  const { kind, metadata } = live;
  const subject = `for object kind=${kind} name=${metadata.name} namespace=${metadata.namespace}.`;
  if (current === undefined) throw new ModuleFailure(`Failed to retrieve the available count ${subject}`);
  if (args.resource_version && !isStillCurrent(api, live, args.resource_version)) {
    return `expected resource version ${args.resource_version} does not match with actual ${metadata.resourceVersion} ${subject}`;
  }
  if ((args.current_replicas ?? current) === current) return undefined;
  return `current replicas ${args.current_replicas} does not match with actual ${current} ${subject}`;
}

function summarize(results: readonly ModuleResult[]): ModuleResult {
  const diffs = results.flatMap(({ changed, diff }) => (changed && diff) || []);
  return { changed: results.some(({ changed }) => changed), results, diff: diffs.length > 0 ? diffs : undefined };
}
