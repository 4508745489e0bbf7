import { basename, resolve } from 'node:path';
import { type Arguments, spec } from '#generated/specs/helm_plugin.js';
import { defineModule, ModuleFailure, type ModuleResult } from '../sdk/module.ts';
import { digestOf, readChart } from './chart/content.ts';
import { splitLogin } from './chart/repositories.ts';
import { changeLocally, noteLocalChange } from './program/local.ts';
import { withPluginSource } from './program/plugin-source.ts';
import { describePlugin, listPlugins, type Plugin } from './program/plugins.ts';
import { type Helm, type Ran, withHelm } from './program/run.ts';

export default defineModule(spec, (args, context) =>
  withHelm(args.binary_path, context, async (helm) => {
    const { ran: listing, plugins } = await listPlugins(helm);
    if (args.state === 'present') return install(helm, args, plugins, listing);
    const plugin = plugins.find(({ name }) => name === args.plugin_name);
    if (args.state === 'latest') return plugin ? update(helm, plugin) : { ...listing, msg: 'Plugin not found' };
    if (!plugin) return { ...listing, msg: 'Plugin not found or is already uninstalled' };
    const ran = await changeLocally(helm, { words: 'plugin uninstall', operands: [plugin.name] });
    return conclude(helm, ran, 'uninstall', 'uninstalled');
  }),
);

async function install(helm: Helm, args: Arguments, plugins: readonly Plugin[], listing: Ran): Promise<ModuleResult> {
  const { plugin_path: source = '', plugin_version: version } = args;
  const { context } = helm;
  const [shown] = splitLogin(source, context);
  const name = describePlugin(resolve(context.cwd, source))?.name;
  // Helm names the folder of a download after its source.
  const folderName = basename(shown).replace(/(?:-v?\d[\w.]*)?\.(?:tgz|tar\.gz)$/, '');
  const present = plugins.find((plugin) =>
    name ? plugin.name === name : basename(plugin.folder ?? '') === folderName,
  );
  if (present && version && present.version.replace(/^v/, '') !== version.replace(/^v/, '')) {
    context.warn(`The plugin ${present.name} is at version ${present.version}. Remove it to install ${version}.`);
  }
  if (present) return { ...listing, msg: 'Plugin already exists' };
  const attempt = (verify: boolean | undefined): Promise<Ran> =>
    withPluginSource(helm, source, (operand, env) =>
      changeLocally(helm, {
        words: 'plugin install',
        flags: { version, verify: verify?.toString() },
        operands: [operand],
        env,
      }),
    );
  let ran = await attempt((await helm.isAtLeast(4)) ? args.verify : undefined);
  if (args.verify === undefined && ran.stderr.includes('does not support verification')) {
    context.warn(`${shown} cannot be signed, so it is installed unverified, as Helm 3 installs every plugin.`);
    ran = await attempt(false);
  }
  if (ran.stderr.includes('plugin already exists')) return { ...ran, msg: 'Plugin already exists' };
  return conclude(helm, ran, 'install', 'installed');
}

async function update(helm: Helm, { name, folder }: Plugin): Promise<ModuleResult> {
  const digest = async (): Promise<string | undefined> => {
    const files = folder ? await readChart(folder) : undefined;
    return files && digestOf(files);
  };
  const before = helm.context.checkMode ? undefined : await digest();
  const ran = await changeLocally(helm, { words: 'plugin update', operands: [name] });
  if (ran.rc === 0 && before && before === (await digest())) return { ...ran, msg: 'Plugin is up to date' };
  return conclude(helm, ran, 'update', 'updated');
}

async function conclude(helm: Helm, ran: Ran, verb: string, done: string): Promise<ModuleResult> {
  if (ran.rc !== 0) throw new ModuleFailure(`Failed to ${verb} the Helm plugin: ${ran.stderr.trim()}`, { ...ran });
  await noteLocalChange(helm, `${done} a Helm plugin`);
  return { ...ran, changed: true, msg: `Plugin ${done} successfully` };
}
