import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { describeError, InputError } from '../../modules/values/errors.ts';
import { describePlace } from '../../modules/values/place.ts';
import { repr } from '../../modules/values/text.ts';
import { dumpYaml } from '../../modules/values/yaml/dump.ts';
import { loadYaml, loadYamlDocuments, MAX_YAML_LENGTH } from '../../modules/values/yaml/load.ts';
import { placeOfKey, placeOfValue } from '../../modules/values/yaml/places.ts';
import cases from '../cases/yaml-load.json' with { type: 'json' };
import { anyValue, awkwardText } from '../support/values.ts';

const load = (text, options) => loadYaml({ name: 'f.yml', text }, options);
const loadAll = (text) => loadYamlDocuments({ name: 'f.yml', text });

function refusal(text) {
  try {
    load(text);
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    return describeError(error);
  }
}

// `documents` is Python's repr of what the loader of ansible-core 2.20 gave, or null where it refused.
describe('as Ansible does', () => {
  const accepted = cases.filter(({ documents }) => documents !== null);

  test.each(accepted)('reads $text, also with CRLF and a byte-order mark', ({ text, documents }) => {
    expect(repr(loadAll(text))).toBe(documents);
    expect(repr(loadAll(text.replace(/^\ufeff?/, '\ufeff').replace(/\r?\n/g, '\r\n')))).toBe(documents);
  });

  test.each(cases.filter(({ documents }) => documents === null))('refuses $text', ({ text }) => {
    expect(refusal(text)).toMatch(/^f\.yml:\d+:\d+: invalid YAML: /);
  });
});

test('empty documents around the one that counts are ignored', () => {
  expect(load('---\n---\n[1]\n---\n# none\n')).toEqual([1]);
  expect(refusal('1\n---\n2\n')).toContain('expected one YAML document, but found 2');
});

test('a manifest keeps dates and = as text, as does a date that does not exist', () => {
  expect(load('[2024-01-02, =]', { manifest: true })).toEqual(['2024-01-02', '=']);
  expect(load('2024-02-30')).toBe('2024-02-30');
});

test('only text values outside !unsafe are offered for templating', () => {
  const value = load('k: v\nn: 1\nu: !unsafe {a: [b]}\n', { text: (text) => text.toUpperCase() });
  expect(repr(value)).toBe("{'k': 'V', 'n': 1, 'u': {'a': ['b']}}");
});

test('places count lines and columns from 1, whatever ends the lines', () => {
  const dict = load('a: 1\r\nb:\r\n  - x\r\n  - "y"\r\n', { places: true });
  expect([placeOfKey(dict, 'b'), placeOfValue(dict.get('b'), 1)].map(describePlace)).toEqual([
    'f.yml:2:1',
    'f.yml:4:5',
  ]);
});

const aliasChain = (count, wrap) =>
  Array.from({ length: count }, (_, at) => `- &a${at} ${at ? wrap(`*a${at - 1}`) : 'x'}\n`).join('');

test.each([
  ['an alias bomb', aliasChain(12, (alias) => `[${Array(9).fill(alias)}]`), /aliases expand to more than the limit/],
  [
    'a merge bomb',
    `- &x {k: 1}\n${aliasChain(12, (alias) => `{<<: [${Array(9).fill(alias)}]}`).replace('&a0 x', '&a0 {}')}`,
    /aliases expand/,
  ],
  ['nesting through aliases', aliasChain(300, (alias) => `[${alias}]`), /nest deeper than 200 levels/],
  ['deep brackets', '['.repeat(100_000), /nesting exceeded/],
  ['deep dashes', '- '.repeat(100_000), /nesting exceeded/],
  ['a huge text', 'x'.repeat(MAX_YAML_LENGTH + 1), /longer than the limit/],
  ['an unquoted template', 'a: {{ secret }}', /^f\.yml:1:4: .* must be quoted$/],
])('refuses %s', (_name, text, message) => {
  expect(refusal(text)).toMatch(message);
});

test('any text gives a value or an error with its place', () => {
  const token = fc.constantFrom(
    '\n',
    '\n  ',
    '- ',
    'a: ',
    '&x ',
    '*x',
    '!!int ',
    '!!binary ',
    '<<: ',
    '0x',
    '\0',
    '\r',
    '\ufeff',
  );
  const property = fc.property(fc.array(fc.oneof(token, awkwardText)), (parts) => {
    expect(refusal(parts.join('')) ?? 'f.yml:1:1: none').toMatch(/^f\.yml:\d+:\d+: /);
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});

test('what is written is read back', () => {
  const style = fc.record({ width: fc.constantFrom(10, 80), defaultFlowStyle: fc.constantFrom(true, false, null) });
  const property = fc.property(anyValue(), style, (value, options) => {
    expect(load(dumpYaml(value, options))).toEqual(value);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
