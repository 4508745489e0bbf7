import { spec } from '#generated/specs/helm_plugin_info.js';
import { defineModule } from '../sdk/module.ts';
import { listPlugins } from './program/plugins.ts';
import { withHelm } from './program/run.ts';

export default defineModule(spec, (args, context) =>
  withHelm(args.binary_path, context, async (helm) => {
    const { ran, plugins } = await listPlugins(helm);
    const named = plugins.filter(({ name }) => !args.plugin_name || name === args.plugin_name);
    return { ...ran, plugin_list: named.map(({ name, version, description }) => ({ name, version, description })) };
  }),
);
