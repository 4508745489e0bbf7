import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileRegex, escapeRegex, RegexError } from '../../modules/values/regex/index.ts';
import CASES from '../cases/regex.json' with { type: 'json' };

function answer(pattern, text) {
  try {
    const compiled = compileRegex(pattern);
    const matches = Array.from(compiled.finditer(text), (found) => [found.text, ...found.groups()]);
    return [matches, compiled.sub('<\\g<0>>', text), compiled.fullmatch(text) !== undefined];
  } catch (error) {
    if (error instanceof RegexError) return [error.message];
    throw error;
  }
}

test('generated patterns give the matches or the error that Python 3.14 gives', () => {
  for (const [pattern, text, ...python] of CASES) expect.soft(answer(pattern, text), pattern).toEqual(python);
});

test.each([
  ['(?P<a>x)(y)?', '[\\g<a>|\\2|\\g<1>0]', 'x', '[x||x0]'],
  ['x', '\\n\\\\\\.\\101$&', 'x', '\n\\\\.A$&'],
  ['x*', '-', 'abxd', '-a-b--d-'],
  ['a$', 'b', 'a\na\n', 'a\nb\n'],
  ['(?x) a \\  b # comment', 'c', 'a b', 'c'],
  ['a{x}|{{', '', 'a{x}{{', ''],
])('%s is replaced by %s', (pattern, replacement, text, expected) => {
  expect(compileRegex(pattern).sub(replacement, text)).toBe(expected);
});

test('findall, split and span follow the groups', () => {
  expect(compileRegex('(\\w)=(\\d)?').findall('a=1 b=')).toEqual([
    ['a', '1'],
    ['b', ''],
  ]);
  expect(compileRegex('(,)|;').split('a,b;c;d', 2)).toEqual(['a', ',', 'b', null, 'c;d']);
  expect(compileRegex('a(?P<n>b+)').search('xabb').span('n')).toEqual([2, 4]);
  expect(compileRegex('a(b*)?').match('a').group(1)).toBe('');
});

test.each([
  ['\\N{DASH}', 'does not support \\N'],
  ['('.repeat(5000), 'nested more than 200 deep'],
])('what cannot be translated is refused by name (%#)', (pattern, cause) => {
  expect(() => compileRegex(pattern)).toThrow(cause);
});

test('any pattern gives matches or an error with a position', () => {
  const unit = fc.constantFrom(...'ab1 é😀\n-^$.|*+?{},()[]\\<>=!:#Pkwi', '(?', '(?P<n>', '\\b');
  const holds = (pattern, text) => {
    const [outcome] = answer(pattern, text);
    if (!Array.isArray(outcome)) expect(outcome).toMatch(/ at position \d+$/);
  };
  fc.assert(fc.property(fc.string({ unit }), fc.string({ unit }), holds), { seed: 1, numRuns: 1500 });
});

test('escaped text matches itself, even in a verbose pattern', () => {
  const holds = (text) => compileRegex(escapeRegex(text), { verbose: true }).fullmatch(text) !== undefined;
  fc.assert(fc.property(fc.oneof(fc.string(), fc.string({ unit: 'binary' })), holds), { seed: 1, numRuns: 500 });
});
