import { expect, test } from 'vitest';
import { agrees, describePath, landed, reverted } from '../../runner/stack/fields.ts';

const named = (...names) => names.map((name) => ({ name }));

test.each([
  [
    'an added label goes, and one added since stays',
    {},
    { labels: { a: 1 } },
    { labels: { a: 1, b: 2 } },
    { labels: { b: 2 } },
    [],
  ],
  ['a removed field comes back', { a: 1, b: 1 }, { b: 1 }, { b: 2 }, { a: 1, b: 2 }, []],
  ['a field that was removed since stays away', { a: 1 }, { a: 2 }, {}, {}, ['a']],
  [
    'an item comes back in its place',
    { env: named('a', 'b') },
    { env: named('b') },
    { env: named('b', 'c') },
    { env: named('a', 'b', 'c') },
    [],
  ],
  [
    'an added item that was edited stays whole',
    { env: [] },
    { env: [{ name: 'a', x: 1, y: 1 }] },
    { env: [{ name: 'a', x: 2, y: 1 }] },
    { env: [{ name: 'a', x: 2, y: 1 }] },
    ['env[a]'],
  ],
  [
    'a list without names is one field',
    { args: ['a'] },
    { args: ['b'] },
    { args: ['b', 'c'] },
    { args: ['b', 'c'] },
    ['args'],
  ],
  ['finalizers are a set', {}, { finalizers: ['a'] }, { finalizers: ['a', 'b'] }, { finalizers: ['b'] }, []],
  [
    'false and zero are values',
    { a: false, b: 0 },
    { a: true, b: 1 },
    { a: true, b: 1, c: 1 },
    { a: false, b: 0, c: 1 },
    [],
  ],
])('%s', (_name, before, after, live, expected, stayed) => {
  const paths = [];
  expect(reverted(live, before, after, (path) => paths.push(describePath(path)))).toEqual(expected);
  expect(paths).toEqual(stayed);
});

test.each([
  [{ cpu: '500m', policy: 'Always' }, { cpu: '0.5', off: false, none: [] }, true],
  [{ key: 'theirs' }, { key: 'ours' }, false],
  [{}, { key: 'ours' }, false],
])('%j agrees with %j: %s', (live, stated, verdict) => {
  expect(agrees(live, stated)).toBe(verdict);
});

test("a lost write claims the fields that show it, and not someone else's", () => {
  const after = landed({ a: 1, b: 1, c: 1 }, { a: 2, b: 2, c: 1 }, { a: 2, b: 3, c: 3, d: 3 }, false);
  expect(after).toEqual({ a: 2, b: 1, c: 1 });
});
