import { decodeFile } from '../../modules/sdk/files/text.ts';
import { InputError } from '../../modules/values/errors.ts';
import { str } from '../../modules/values/text.ts';
import { type Dict, dictAt, dictOf, isDict } from '../../modules/values/value.ts';
import { type PlaybookFiles, secretSources } from '../playbook/files.ts';
import { asList } from '../playbook/keywords.ts';
import { outputOf } from '../settings/programs.ts';
import type { Surroundings } from '../settings/settings.ts';
import type { Inventory } from './inventory.ts';

/** A program that answers `--list` and `--host NAME` with JSON. */
export async function readScriptInventory(
  path: string,
  inventory: Inventory,
  origin: Dict,
  where: Surroundings & { readonly files: PlaybookFiles },
): Promise<void> {
  const ask = async (...args: string[]): Promise<Dict> => {
    const name = `the output of ${path}`;
    const source = { name, text: decodeFile(await outputOf(path, args, where), name) };
    secretSources.add(source);
    const answer = where.files.parseJson(source);
    if (isDict(answer)) return answer;
    throw new InputError(`the inventory script ${path} must print a JSON object`);
  };
  const groups = await ask('--list');
  const hosts = new Set<string>();
  for (const [key, value] of groups) {
    if (key === '_meta') continue;
    const group = inventory.group(str(key));
    const body = isDict(value) ? value : dictOf({ hosts: value });
    for (const host of asList(body.get('hosts')))
      hosts.add(inventory.addHost(str(host), group.name, new Map(), origin).name);
    for (const [name, variable] of dictAt(body, 'vars')) inventory.assign(group, name, variable);
    for (const child of asList(body.get('children'))) inventory.addChild(group.name, str(child));
  }
  const meta = dictAt(groups, '_meta');
  for (const host of hosts) {
    inventory.addHost(
      host,
      'ungrouped',
      meta.has('hostvars') ? dictAt(dictAt(meta, 'hostvars'), host) : await ask('--host', host),
    );
  }
}
