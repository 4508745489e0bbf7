import { type Arguments, spec } from '#generated/specs/k8s_log.js';
import { defineModule, ModuleFailure } from '../sdk/module.ts';
import { type Api, type Cluster, connect } from './client/cluster.ts';
import { ApiError } from './client/errors.ts';
import { objectAt, objectsAt, type Target, textAt } from './model/object.ts';
import { selectorText } from './model/selectors.ts';

const FAILURE = 'Unable to retrieve log from Pod due to';

export default defineModule(spec, async (args, context) => {
  const cluster = connect(args, context);
  const { api, target } = await findSource(cluster, args);
  let log = '';
  try {
    for (const container of args.all_containers ? await containersOf(api, target) : [args.container]) {
      const query = {
        container,
        sinceSeconds: args.since_seconds,
        tailLines: args.tail_lines,
        previous: args.previous || undefined,
      };
      log += await cluster.text({ path: api.path(target, 'log'), query, what: FAILURE });
    }
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const missing = error.status === 404 && textAt(error.body, 'details.name') === target.name && !args.all_containers;
    throw new ModuleFailure(
      missing ? `${api.describe(target)} not found.` : `${FAILURE}: ${textAt(error.body, 'message') ?? error.reason}`,
    );
  }
  return { log, log_lines: log.split('\n') };
});

/** The named object if it has a log, else the first pod that it or the selectors lead to. */
async function findSource(cluster: Cluster, args: Arguments): Promise<{ api: Api; target: Target }> {
  const { name, label_selectors: selectors } = args;
  if (name && selectors.length > 0) throw new ModuleFailure('Only one of name or label_selectors can be provided');
  if (!name && selectors.length === 0) throw new ModuleFailure('name must be provided, or else label_selectors');
  const namespace = args.namespace || cluster.namespace;
  let labelSelector = selectors.join(',');
  if (name) {
    const api = await cluster.api(args.kind, args.api_version);
    const target = { name, namespace };
    if (api.type.subresources.includes('log')) return { api, target };
    labelSelector = selectorText(objectAt(await api.require(target), 'spec.selector'));
    if (!labelSelector) throw new ModuleFailure(`${api.describe(target)} has no log, and selects no pods`);
  }
  const pods = await cluster.api('Pod', 'v1');
  const [pod] = await pods.list({ namespace, labelSelector });
  if (!pod) throw new ModuleFailure(`No pods in namespace ${namespace} matched selector ${labelSelector}`);
  return { api: pods, target: pod.metadata };
}

async function containersOf(api: Api, target: Target): Promise<string[]> {
  const object = await api.require(target);
  const containers = objectsAt(object, api.type.kind === 'Pod' ? 'spec.containers' : 'spec.template.spec.containers');
  if (containers.length === 0) throw new ModuleFailure(`${api.describe(target)} lists no containers`);
  return containers.map(({ name }) => String(name));
}
