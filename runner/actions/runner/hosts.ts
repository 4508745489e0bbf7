import { spec } from '#generated/specs/group_by.js';
import { equals } from '../../../modules/values/equality.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { str } from '../../../modules/values/text.ts';
import { type Dict, dictOf, type Value } from '../../../modules/values/value.ts';
import type { Inventory } from '../../inventory/inventory.ts';
import type { Action } from '../action.ts';
import { defineAction } from './define.ts';

const NAME_KEYS = ['name', 'hostname', 'host'];
const GROUP_KEYS = ['groups', 'groupname', 'group'];

/** Every argument besides the name and the groups is a variable of the new host. */
export const addHost: Action = (args, { changeInventory, templar, task }) => {
  const first = (keys: readonly string[]): Value => keys.map((key) => args.get(key)).find(Boolean) ?? '';
  const [, name = '', port] = /^(.*?)(?:(?<!:.*):(\d+))?$/s.exec(str(first(NAME_KEYS))) ?? [];
  if (name === '') throw new InputError('add_host needs the name of a host');
  const given = first(GROUP_KEYS);
  const groups = (Array.isArray(given) ? given.map(str) : str(given).split(',')).flatMap((group) => group.trim() || []);
  const vars: Dict = new Map([...args].filter(([key]) => ![...NAME_KEYS, ...GROUP_KEYS].includes(str(key))));
  if (port) vars.set('ansible_ssh_port', Number(port));
  const held: Dict = new Map(
    [...vars].map(([key, value]) => [key, templar.vaultBehind(task.args.get(key) ?? null) ?? value]),
  );
  const changed = changeInventory((inventory) => enrol(inventory, name, groups, held));
  return dictOf({ changed, add_host: dictOf({ host_name: name, groups, host_vars: vars }) });
};

export const groupBy = defineAction(spec, (args, { host, changeInventory }) => {
  const [name = '', ...parents] = [args.key, ...args.parents].map((group) => group.replaceAll(' ', '-'));
  const changed = changeInventory((inventory) => {
    const group = inventory.group(name);
    const member = inventory.find(host);
    const before = group.hosts.size + group.parents.size;
    for (const parent of parents) inventory.addChild(parent, name);
    if (member) inventory.join(member, name);
    return group.hosts.size + group.parents.size !== before;
  });
  return { changed, add_group: name, parent_groups: parents };
});

function enrol(inventory: Inventory, name: string, groups: readonly string[], vars: Dict): boolean {
  const known = inventory.hosts.get(name);
  const isSame =
    known !== undefined &&
    groups.every((group) => group === 'all' || inventory.groups.get(group)?.hosts.has(known)) &&
    [...vars].every(([key, value]) => known.vars.has(key) && equals(known.vars.get(key) ?? null, value));
  for (const group of ['all', ...groups]) inventory.addHost(name, group, vars);
  return !isSame;
}
