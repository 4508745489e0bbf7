import { spec } from '#generated/specs/k8s_drain.js';
import { defineModule, ModuleFailure } from '../sdk/module.ts';
import { connect } from './client/cluster.ts';
import { drain, setUnschedulable } from './pods/drain.ts';

export default defineModule(spec, async (args, context) => {
  const { name, state } = args;
  const nodes = await connect(args, context).api('Node', 'v1');
  const node = await nodes.get({ name });
  if (!node) throw new ModuleFailure(`Node ${name} not found.`);
  const marked = (changed: boolean): string =>
    `node ${name} ${changed ? '' : 'already '}marked ${state === 'uncordon' ? '' : 'un'}schedulable.`;
  if (state !== 'drain') {
    const changed = await setUnschedulable(nodes, node, state === 'cordon');
    return { changed, result: marked(changed) };
  }
  const { cordoned, removed } = await drain(nodes, node, args.pod_selectors?.join(','), args.delete_options);
  const pods = removed > 0 ? ` ${removed} Pod(s) ${context.checkMode ? 'would be ' : ''}deleted from node.` : '';
  return { changed: cordoned || removed > 0, result: marked(cordoned) + pods };
});
