import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import heatResolve from '../../modules/heat/heat_resolve.ts';
import { toJson } from '../../modules/values/json.ts';
import { parseValue } from '../../modules/values/json-parse.ts';
import { callModule } from '../support/call.ts';
import { scratch } from '../support/playshift.ts';

// heat.json has chosen inputs and heat-19.json random ones. The answers were recorded from Heat.
describe.each(['heat.json', 'heat-19.json'])('gives the outcome of Heat for %s', (name) => {
  const cases = parseValue(readFileSync(new URL(`../cases/${name}`, import.meta.url), 'utf8'));
  test.each(cases.map((one, index) => [one.get('id') ?? index, one]))('%s', async (_id, one) => {
    const { failed, msg, resolved } = await callModule(heatResolve, one.get('input'));
    const expected = toJson(one.get('expected'));
    if (expected.failed) expect(msg).toMatch(/^(outputs\.out\.value|parameters\.|heat_template_version)/);
    const resources = expected.resources && resolved.resources;
    expect({ failed, value: resolved?.outputs.out.value, resources }).toEqual(expected);
  });
});

const resolve = (sections, inputs = {}) =>
  callModule(heatResolve, { template: { heat_template_version: 'wallaby', ...sections }, ...inputs });
const out = (value) => ({ outputs: { out: { value } } });

test('conditions drop resources, dependencies and outputs', async () => {
  const { resolved } = await resolve({
    parameters: { stage: { type: 'string', default: 'test' } },
    conditions: { live: { equals: [{ get_param: 'stage' }, 'live'] } },
    resources: {
      web: {
        type: 'Web',
        depends_on: ['backup', 'db'],
        properties: { db: { get_resource: 'db' }, tls: { if: ['live', true] } },
      },
      backup: { type: 'Job', condition: 'live', properties: { at: { get_file: 'missing' } } },
      db: { type: 'Db', condition: { not: 'live' } },
    },
    outputs: { job: { value: { get_resource: 'backup' }, condition: 'live' } },
  });
  expect(resolved).toEqual({
    heat_template_version: '2021-04-16',
    parameters: { stage: 'test' },
    conditions: { live: false },
    resources: { web: { type: 'Web', depends_on: ['db'], properties: { db: 'db' } }, db: { type: 'Db' } },
    outputs: { job: { value: null } },
  });
});

test('parameters win over the environment, and that over defaults', async () => {
  const parameters = Object.fromEntries([...'abcd'].map((name) => [name, { type: 'number', default: 0 }]));
  const environment = 'parameter_defaults: {a: 1, b: 1, c: 1, other: 1}\nparameters: {a: 2, b: 2}\n';
  const { resolved } = await resolve({ parameters }, { environment, parameters: { a: 3, 'OS::stack_name': 'shop' } });
  expect(resolved.parameters).toEqual({ a: 3, b: 2, c: 1, d: 0, 'OS::stack_name': 'shop' });
});

test('reads a file with CRLF and a byte-order mark, in which dates are text', async () => {
  const cwd = scratch({
    't.yml': '\ufeffheat_template_version: 2015-10-15\r\noutputs:\r\n  out: {value: 2024-01-02 03:04:05}\r\n',
  });
  const { resolved } = await callModule(heatResolve, { src: 't.yml' }, { cwd });
  expect(resolved.outputs.out.value).toBe('2024-01-02 03:04:05');
});

test('warns that a custom constraint is not checked', async () => {
  const image = { type: 'string', default: 'x', constraints: [{ custom_constraint: 'glance.image' }] };
  const { warnings } = await resolve({ parameters: { image } });
  expect(warnings).toEqual(['parameters.image: the custom constraint glance.image was not checked.']);
});

describe('a hidden parameter', () => {
  const withSecret = (schema, sections = {}) =>
    resolve(
      { parameters: { key: { type: 'string', hidden: true, ...schema } }, ...sections },
      { parameters: { key: 'hunter2' } },
    );
  const secret = { get_param: 'key' };

  test.each([
    [{ type: 'number' }],
    [{ type: 'json' }],
    [{ constraints: [{ length: { min: 12 } }] }],
    [{ constraints: [{ allowed_values: ['hunter3'] }] }],
    [{}, out({ get_file: secret })],
    [{}, out({ get_param: { list_join: ['-', ['a', secret]] } })],
    [{}, out({ get_resource: { str_split: ['2', secret, 0] } })],
    [{}, out({ if: [secret, 1, 2] })],
  ])('stays out of the message for %j %j', async (schema, sections) => {
    const result = await withSecret(schema, sections);
    expect(result.failed).toBe(true);
    expect(JSON.stringify(result)).not.toContain('hunter');
  });

  test('is masked among the parameters, but given where the template asks for it', async () => {
    const { resolved } = await withSecret({}, out(secret));
    expect(resolved).toMatchObject({ parameters: { key: '******' }, ...out('hunter2') });
  });
});

const nest = (depth, wrap, core) => Array.from({ length: depth }).reduce(wrap, core);
const hundred = Array.from({ length: 100 }, (_, index) => String(index));
const chain = Object.fromEntries(Array.from({ length: 500 }, (_, index) => [`c${index}`, { not: `c${index + 1}` }]));

// biome-ignore format: one case on each line
test.each([
  [out([0, { a: { get_param: 'x' } }]), /^outputs\.out\.value\[1]\.a\.get_param: there is no parameter 'x'/],
  [out({ yaql: { expression: '1' } }), /^outputs\.out\.value\.yaql: playshift does not support the function yaql/],
  [out({ Ref: 'x' }), /^outputs\.out\.value\.Ref: The function Ref is not supported in this version/],
  [{ parameters: { size: { type: 'string' } } }, /^parameters\.size: no value was given/],
  [{ parameters: { n: { type: 'number', default: 9, constraints: [{ range: { max: 5 }, description: 'too many' }] } } }, /^parameters\.n: the default 9 is not valid: too many/],
  [{ resources: { a: { type: 'A', propertes: {} } } }, /^resources\.a: .* Did you mean 'properties'/],
  [{ resources: { a: { type: 'A', depends_on: 'b' } } }, /^resources\.a: depends_on: there is no resource 'b'/],
  [{ conditions: { a: { not: 'b' }, b: { not: 'a' } } }, /^conditions\.b\.not: the condition 'a' depends on itself/],
  [{ conditions: { a: { equals: [{ get_attr: ['x', 'y'] }, 1] } } }, /get_attr cannot be used in a condition/],
  [{ heat_template_version: '2015-10-15', conditions: {} }, /in version 2015-10-15, the template may have only/],
  [{ conditions: chain }, /nest deeper than 200 levels/],
  [out(nest(300, (inner) => [inner], 1)), /nest deeper than 200 levels/],
  [out({ repeat: { template: 'a', for_each: { a: hundred, b: hundred, c: hundred } } }), /1000000 copies are more than the limit/],
  [out(nest(6, (template) => ({ repeat: { template, for_each: { a: hundred } } }), 1)), /builds more than the limit/],
  [out(nest(8, (a) => ({ str_replace: { template: 'a'.repeat(100), params: { a } } }), 'x')), /builds more than the limit/],
])('refuses with the place and the cause: %#', async (sections, message) => {
  expect(await resolve(sections)).toMatchObject({ failed: true, msg: expect.stringMatching(message) });
});
