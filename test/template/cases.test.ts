import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chai, describe, expect, test } from 'vitest';
import { InputError } from '../../modules/values/errors.ts';
import { dumpJson } from '../../modules/values/json-dump.ts';
import { typeName } from '../../modules/values/value.ts';
import { authored } from '../../runner/template/authored.ts';
import { asFact } from '../../runner/template/older/typing.ts';
import { ROOT, scratch } from '../support/playshift.ts';
import { templarWith } from '../support/templar.ts';

process.env.TZ = 'UTC';
chai.config.truncateThreshold = 0;

// Each case holds what ansible-core 2.20, or 2.18, gave: for a `set_fact` value, a `when`, or a template file's body.
describe.each([
  'templating',
  'templating-2.18',
  'typing-2.18',
  'jinja',
  'filters',
  'lookups',
  'zones',
  'vaults',
  'vaults-2.18',
  'json-query',
  'addresses',
])('%s', (name) => {
  const settings = { ansibleVersion: name.endsWith('2.18') ? '2.18' : '2.20' };
  const cases = JSON.parse(readFileSync(join(ROOT, `test/cases/${name}.json`), 'utf8'));

  test.for(cases)('$id', async (given) => {
    const outcome = await evaluate(given, settings).then(describeValue, (error) => error);
    const source = given.template ?? given.when ?? given.body;
    if (given.expect === 'fails') expect(outcome, source).toBeInstanceOf(InputError);
    else expect(outcome, source).toEqual(given.expect);
  });
});

async function evaluate({ topic, template, when, body, vars, files, env }, settings) {
  const folder =
    files || body || topic.startsWith('lookup') ? scratch({ ...files, 'templates/body.j2': body ?? '' }) : undefined;
  const templar = templarWith(vars, { folder, settings, env: { ...process.env, ...env } }).with({
    inventory_hostname: 'localhost',
    playbook_dir: folder ?? '',
  });
  if (body !== undefined)
    return templar.renderFile(join(folder, 'templates/body.j2'), { syntax: { newline_sequence: '\n' } });
  if (when !== undefined) return templar.condition(authored(when));
  const value = await templar.render(authored(template));
  if (value === undefined) throw new InputError('set_fact has no argument left');
  return asFact(value, templar.surroundings);
}

function describeValue(value) {
  return { json: dumpJson(value, { ensureAscii: false }), type: typeName(value) };
}
