import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, relative } from 'node:path';
import { OVERLAY } from '../installation.ts';
import { readSettings, type Surroundings } from '../settings/settings.ts';
import { PLUGIN_FILE, PLUGIN_FOLDER } from './layout.ts';

/** The variables that make Ansible load the overlay. They override ansible.cfg, so they repeat its paths. */
export function overlayVariables(surroundings: Surroundings): Record<string, string> {
  return Object.fromEntries(
    pluginPaths(OVERLAY, surroundings).map(([key, paths]) => [`ANSIBLE_${key.toUpperCase()}`, paths.join(delimiter)]),
  );
}

/** The same for an ansible.cfg in the working directory, with paths that stay true when the project moves. */
export function overlayConfiguration(overlay: string, surroundings: Surroundings): string {
  const { cwd, env } = surroundings;
  const home = env.HOME ?? homedir();
  const portable = (path: string): string => {
    if (path.startsWith(`${home}/.ansible/`)) return `~/${relative(home, path)}`;
    return path.startsWith(`${cwd}/`) ? relative(cwd, path) : path;
  };
  const lines = pluginPaths(overlay, surroundings).map(([key, paths]) => {
    const own = paths.filter((path) => path !== join(OVERLAY, PLUGIN_FOLDER));
    return `${key} = ${own.map(portable).join(delimiter)}\n`;
  });
  return `[defaults]\n${lines.join('')}`;
}

function pluginPaths(overlay: string, surroundings: Surroundings): [key: string, paths: string[]][] {
  if (overlay.includes(delimiter)) throw new Error(`Ansible cannot load plugins from ${overlay}: its path has a colon`);
  // Ansible passes over a folder that is not there. Once the plugin is loaded, it looks for the other files.
  const plugin = join(OVERLAY, PLUGIN_FILE);
  if (!existsSync(plugin)) throw new Error(`${plugin} is missing, so nothing was run. Install playshift again.`);
  const { becomePlugins, varsPlugins } = readSettings(surroundings);
  const withOurs = (paths: readonly string[]): string[] => [...new Set([join(overlay, PLUGIN_FOLDER), ...paths])];
  return [
    ['become_plugins', withOurs(becomePlugins)],
    ['vars_plugins', withOurs(varsPlugins)],
  ];
}
