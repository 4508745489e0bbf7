import { spec } from '#generated/specs/group_by.js';
import { InputError } from '../../../modules/values/place.ts';
import { str } from '../../../modules/values/text.ts';
import { type Dict, dictOf, type Value } from '../../../modules/values/value.ts';
import type { TaskAction } from '../resolved.ts';
import { defineAction } from './define.ts';

const NAME_KEYS = ['name', 'hostname', 'host'];
const GROUP_KEYS = ['groups', 'groupname', 'group'];

/** Every argument besides the name and the groups is a variable of the new host. */
export const addHost: TaskAction = (args) => {
  const first = (keys: readonly string[]): Value => keys.map((key) => args.get(key)).find(Boolean) ?? '';
  const [, name = '', port] = /^(.*?)(?:(?<!:.*):(\d+))?$/s.exec(str(first(NAME_KEYS))) ?? [];
  if (name === '') throw new InputError('name, host or hostname needs to be provided');
  const given = first(GROUP_KEYS);
  const groups = (Array.isArray(given) ? given.map(str) : str(given).split(',')).flatMap((group) => group.trim() || []);
  const vars: Dict = new Map([...args].filter(([key]) => ![...NAME_KEYS, ...GROUP_KEYS].includes(str(key))));
  if (port) vars.set('ansible_port', Number(port));
  return dictOf({ add_host: dictOf({ host_name: name, groups, host_vars: vars }) });
};

export const groupBy = defineAction(spec, ({ key, parents }) => ({
  add_group: key.replaceAll(' ', '-'),
  parent_groups: parents.map((parent) => parent.replaceAll(' ', '-')),
}));
