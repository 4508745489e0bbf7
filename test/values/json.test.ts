import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeError } from '../../modules/values/errors.ts';
import { toJson, toValue } from '../../modules/values/json.ts';
import { dumpJson, stringifyJson } from '../../modules/values/json-dump.ts';
import { parseJson, parseValue } from '../../modules/values/json-parse.ts';
import { repr } from '../../modules/values/text.ts';
import { anyValue } from '../support/values.ts';

function outcome(text) {
  try {
    return repr(parseValue(text, 'f.json'));
  } catch (error) {
    return describeError(error);
  }
}

test.each([
  ['[1, 1.0, 1e2, -0, -0.0, 12345678901234567890]', '[1, 1.0, 100.0, 0, -0.0, 12345678901234567890]'],
  ['{"b": 1, "443": 2, "80": 3, "b": 4}', "{'b': 4, '443': 2, '80': 3}"],
  ['[NaN, -Infinity, null, true]', '[nan, -inf, None, True]'],
  ['\r\n "\\ud83d\\ude00\\/"\t', "'😀/'"],
  ['', 'f.json:1:1: invalid JSON: expected a value'],
  ['[1,\n 2,]', 'f.json:2:4: invalid JSON: expected a value'],
  ["{'a': 1}", 'f.json:1:2: invalid JSON: expected a key in double quotes'],
  ['01', 'f.json:1:2: invalid JSON: expected the end of the text'],
  ['['.repeat(1000), 'f.json:1:202: invalid JSON: expected at most 200 levels of nesting'],
])('reads JSON as Python does: %#', (text, expected) => {
  expect(outcome(text)).toBe(expected);
});

test.each([
  [{}, '{"z": [1.0, {}], "\\u00e9": "\\ud83d\\ude00", "a": null}'],
  [{ sortKeys: true, ensureAscii: false, separators: [',', ':'] }, '{"a":null,"z":[1.0,{}],"é":"😀"}'],
  [{ indent: 1, ensureAscii: false }, '{\n "z": [\n  1.0,\n  {}\n ],\n "é": "😀",\n "a": null\n}'],
])('writes JSON as Python does with %j', (style, expected) => {
  expect(dumpJson(parseValue('{"z": [1.0, {}], "é": "😀", "a": null}'), style)).toBe(expected);
});

test.each(['{"b":1,"443":2,"80":3}', '{"n":12345678901234567890}', '12345678901234567890', '{"__proto__":{"a":1}}'])(
  'plain data keeps all of %s',
  (text) => {
    expect(stringifyJson(parseJson(text))).toBe(text);
    expect(dumpJson(toValue(toJson(parseValue(text))), { separators: [',', ':'] })).toBe(text);
  },
);

test('what is written is read back', () => {
  const property = fc.property(anyValue(), (value) => {
    expect(repr(parseValue(dumpJson(value)))).toBe(repr(value));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('damaged JSON is accepted exactly when JSON.parse accepts it, and is otherwise refused with a place', () => {
  const property = fc.property(fc.json(), fc.nat(), fc.constantFrom(...' ",:[]{}\\e.-0\n', ''), (json, at, damage) => {
    const text = json.slice(0, at % json.length) + damage + json.slice((at % json.length) + 1);
    if (/^f\.json:\d+:\d+: invalid JSON/.test(outcome(text))) expect(() => JSON.parse(text)).toThrow();
    else expect(JSON.stringify(JSON.parse(dumpJson(parseValue(text))))).toBe(JSON.stringify(JSON.parse(text)));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
