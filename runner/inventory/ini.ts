import { InputError, messageOf } from '../../modules/values/errors.ts';
import type { Place, Source } from '../../modules/values/place.ts';
import { splitShell } from '../../modules/values/shell.ts';
import type { Dict, Value } from '../../modules/values/value.ts';
import { readMarks } from '../playbook/json.ts';
import { PYTHON_WORDS, readLiteral } from '../template/older/literal.ts';
import type { Author } from '../template/trust.ts';
import type { Inventory } from './inventory.ts';
import { expandHostName } from './ranges.ts';

const WORDS = new Map<string, Value>([...PYTHON_WORDS, ['set()', []], ['...', '...']]);

/** Ansible's INI inventory: `[group]`, `[group:vars]` and `[group:children]`. */
export function readIniInventory(source: Source, inventory: Inventory, origin: Dict, author: Author): void {
  let [group, kind] = ['ungrouped', 'hosts'];
  const declared = new Set(inventory.groups.keys());
  const mentioned = new Map<string, Place>();
  for (const { 0: raw, index } of source.text.matchAll(/[^\r\n]+/g)) {
    const line = raw.trim();
    const place = { source, offset: index };
    if (line === '' || /^[#;]/.test(line)) continue;
    const header = /^\[([^:\]\s]+)(?::(\w+))?\]\s*(?:#.*)?$/.exec(line);
    if (header) {
      [, group = '', kind = 'hosts'] = header;
      if (!['hosts', 'vars', 'children'].includes(kind))
        throw new InputError(`Section [${group}:${kind}] has unknown type: ${kind}`, place);
      group = inventory.group(group).name;
      if (kind === 'vars') mentioned.set(group, place);
      else declared.add(group);
    } else if (/^\[.*\]$/.test(line)) {
      throw new InputError('Invalid section entry: a group name has no spaces', place);
    } else if (kind === 'hosts') {
      readHost(line, place, author, (name, vars) => inventory.addHost(name, group, vars, origin));
    } else if (kind === 'vars') {
      inventory.assign(inventory.group(group), ...readPair(line, place, author));
    } else {
      const child = line.replace(/\s*#.*/, '');
      if (/\s/.test(child)) throw new InputError('Expected one group name', place);
      inventory.addChild(group, child, place);
      mentioned.set(inventory.group(child).name, place);
    }
  }
  for (const [name, place] of mentioned) {
    if (!declared.has(name))
      throw new InputError(`the group '${name}' is used here but has no section of its own`, place);
  }
}

function readHost(line: string, place: Place, author: Author, add: (name: string, vars: Dict) => void): void {
  let words: string[];
  try {
    words = splitShell(line.replace(/("(?:[^"\\]|\\.)*"|'[^']*')|#.*/g, '$1'));
  } catch (error) {
    throw new InputError(`Error parsing host definition: ${messageOf(error)}`, place);
  }
  const [written = '', ...pairs] = words;
  if (written === '---' || /[^:]:$/.test(written))
    throw new InputError(`Invalid host pattern '${written}': is this YAML?`, place);
  const { names, port } = expandHostName(written, place);
  const vars: Dict = new Map(pairs.map((pair) => readPair(pair, place, author)));
  if (port !== undefined) vars.set('ansible_port', port);
  for (const name of names) add(name, vars);
}

function readPair(text: string, place: Place, author: Author): Parameters<Dict['set']> {
  const split = text.indexOf('=');
  if (split < 1) throw new InputError('Expected key=value', place);
  return [text.slice(0, split).trim(), readValue(text.slice(split + 1).trim(), place, author)];
}

/** A Python literal if it is one, so `True` is a boolean and `true` is text. */
function readValue(text: string, place: Place, author: Author): Value {
  const literal = readLiteral(text, WORDS);
  if (literal === undefined) return author(text, place);
  return readMarks(literal, { text: (part) => author(part, place), vault: (sealed) => sealed });
}
