import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { textAt } from '../../kubernetes/model/object.ts';
import { canAccess } from '../../sdk/files/status.ts';
import { readYamlFile } from '../chart/content.ts';
import type { Helm, Ran } from './run.ts';

export interface Plugin {
  readonly name: string;
  readonly version: string;
  readonly description: string;
  readonly folder: string | undefined;
}

/** What `helm plugin list` names. Its table cuts descriptions short, and in Helm 4 has none, so the files give those. */
export async function listPlugins(helm: Helm): Promise<{ ran: Ran; plugins: Plugin[] }> {
  const [ran, setting] = [await helm.run({ words: 'plugin list' }), await helm.settings()];
  const installed = setting('HELM_PLUGINS')
    .split(':')
    .filter((root) => canAccess(root))
    .flatMap((root) => readdirSync(root).map((entry) => describePlugin(join(root, entry))));
  const rows = ran.stdout.split('\n').slice(1);
  const plugins = rows.flatMap((row) => {
    const [name, version] = row.split('\t').map((cell) => cell.trim());
    if (!name || version === undefined) return [];
    const { description = '', folder } = installed.find((plugin) => plugin?.name === name) ?? {};
    return [{ name, version, description, folder }];
  });
  return { ran, plugins };
}

/** The plugin in a folder, if it has one. */
export function describePlugin(folder: string): Plugin | undefined {
  const about = readYamlFile(join(folder, 'plugin.yaml'));
  const name = textAt(about, 'name');
  const description = textAt(about, 'description') ?? textAt(about, 'config.longHelp') ?? '';
  return name ? { name, version: textAt(about, 'version') ?? '', description, folder } : undefined;
}
