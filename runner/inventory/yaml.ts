import { InputError } from '../../modules/values/errors.ts';
import { str } from '../../modules/values/text.ts';
import { type Dict, isDict, typeName, type Value } from '../../modules/values/value.ts';
import { placeOfKey, placeOfValue } from '../../modules/values/yaml/places.ts';
import type { Warn } from '../playbook/files.ts';
import type { Inventory } from './inventory.ts';
import { expandHostName } from './ranges.ts';

/** Ansible's YAML inventory: groups, each with `hosts`, `vars` and `children`. */
export function readYamlInventory(groups: Dict, inventory: Inventory, origin: Dict, warn: Warn): void {
  for (const key of groups.keys()) {
    const group = inventory.group(str(key));
    const body = sectionOf(groups, key);
    for (const section of body.keys()) {
      const entries = sectionOf(body, section);
      if (section === 'vars') {
        for (const [name, value] of entries) inventory.assign(group, name, value);
      } else if (section === 'hosts') {
        for (const written of entries.keys()) {
          const { names, port } = expandHostName(str(written), placeOfKey(entries, written));
          const vars: Dict = new Map([
            ...(port === undefined ? [] : [['ansible_port', port] as const]),
            ...sectionOf(entries, written),
          ]);
          for (const name of names) inventory.addHost(name, group.name, vars, origin);
        }
      } else if (section === 'children') {
        readYamlInventory(entries, inventory, origin, warn);
        for (const child of entries.keys()) inventory.addChild(group.name, str(child), placeOfKey(entries, child));
      } else {
        warn(
          `'${str(section)}' in the group '${group.name}' is ignored: a group has hosts, vars and children`,
          placeOfKey(body, section),
        );
      }
    }
  }
}

function sectionOf(parent: Dict, key: Value): Dict {
  const value = parent.get(key) ?? new Map();
  if (typeof value === 'string' && (key === 'hosts' || key === 'children')) return new Map([[value, null]]);
  if (isDict(value)) return value;
  throw new InputError(
    `"${str(key)}" in an inventory must be a dictionary, got ${typeName(value)}`,
    placeOfValue(parent, key),
  );
}
