import { spec } from '#generated/specs/set_stats.js';
import { readBoolean } from '../../../modules/values/boolean.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { type Dict, dictOf } from '../../../modules/values/value.ts';
import { variableNameProblem } from '../../playbook/variable-names.ts';
import { authored } from '../../template/authored.ts';
import { bare, plainCopy } from '../../template/marked-text.ts';
import { asFact } from '../../template/older/typing.ts';
import type { Templar } from '../../template/templar.ts';
import type { Action } from '../action.ts';
import { defineAction } from './define.ts';

export const setFact: Action = async (args, { templar, task }) => {
  const facts = await withRenderedNames(args, templar, task.args);
  const cacheable = readBoolean(facts.get('cacheable') ?? false) ?? false;
  facts.delete('cacheable');
  if (facts.size === 0) throw new InputError('No key/value pairs: set_fact needs a variable to set');
  for (const [name, value] of facts)
    facts.set(name, templar.vaultBehind(task.args.get(name) ?? null) ?? asFact(value, templar.surroundings));
  return dictOf({ ansible_facts: plainCopy(facts, bare), _ansible_facts_cacheable: cacheable });
};

/** As in Ansible, a flag that is no boolean counts as false. */
export const setStats: Action = (args, context) => {
  const flags = [...args].filter(([name, value]) => (name === 'per_host' || name === 'aggregate') && value !== null);
  return storeStats(
    new Map([...args, ...flags.map(([name, value]) => [name, readBoolean(value) ?? false] as const)]),
    context,
  );
};

const storeStats = defineAction(spec, async ({ data, per_host, aggregate }, { templar, task }) => {
  const written = task.args.get('data');
  return {
    ansible_stats: {
      data: await withRenderedNames(data, templar, written instanceof Map ? written : new Map()),
      per_host,
      aggregate,
    },
  };
});

/** A name is a template only if it stands in the task itself, which `written` holds. */
async function withRenderedNames(values: Dict, templar: Templar, written: Dict): Promise<Dict> {
  const named: Dict = new Map();
  for (const [key, value] of values) {
    const isTemplate = typeof key === 'string' && key.includes('{') && written.has(key);
    const name = isTemplate ? ((await templar.render(authored(key))) ?? null) : key;
    const problem = variableNameProblem(name);
    if (problem) throw new InputError(problem);
    named.set(name, value);
  }
  return named;
}
