import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { toJson } from '../../modules/values/json.ts';
import { Float } from '../../modules/values/value.ts';
import { loadYaml } from '../../modules/values/yaml/load.ts';
import yedit from '../../modules/yedit/yedit.ts';
import cases from '../cases/yedit.json' with { type: 'json' };
import { callModule } from '../support/call.ts';
import { scratch, standalone } from '../support/playshift.ts';

async function edit(before, args, call = {}) {
  const cwd = scratch(before === null ? {} : { file: before });
  const result = await callModule(yedit, { src: 'file', ...args }, { cwd, ...call });
  const path = join(cwd, 'file');
  return { ...result, cwd, text: existsSync(path) ? readFileSync(path, 'utf8') : null };
}

// What openshift-ansible 3.11 did, with the corrections that docs/yedit.md lists.
test.each(cases)('gives the outcome of openshift-ansible: $id', async ({ input, expected }) => {
  const result = 'file' in input ? await edit(input.file, input.args) : await callModule(yedit, input.args);
  const data = result.text && !result.failed ? toJson(loadYaml({ name: 'file', text: result.text })) : null;
  const outcome = { ...result, data, untouched: result.text === input.file };
  expect(Object.fromEntries(Object.keys(expected).map((key) => [key, outcome[key]]))).toEqual(expected);
  expect(result.module_results).toEqual(result.result);
});

const set = (key, value, more = {}) => ({ key, value, ...more });
const absent = (key, more = {}) => ({ key, state: 'absent', ...more });
const APPEND = { append: true };
const TEXT = { value_type: 'str' };
const SHARED = 'base: &base\n  a: 1\n  b: 2\n';

// biome-ignore format: one case on each line
test.each([
  ['keeps the comment on the line', 'a:   1  # one\nb: 2\n', set('a', 5), 'a:   5  # one\nb: 2\n'],
  ['keeps quotes', `a: "x"\nb: 'x'\n`, { edits: [set('a', 'p'), set('b', 'q')] }, `a: "p"\nb: 'q'\n`],
  ['drops quotes for a number', 'a: "x"\n', set('a', 5), 'a: 5\n'],
  ['quotes text that any YAML reader would convert', 'a: x\n', set('a', ['1e3', 'y', 'on', '09']), "a:\n- '1e3'\n- 'y'\n- 'on'\n- '09'\n"],
  ['fills a blank value', 'a: # none\nb: 2\n', set('a', 'x'), 'a: x # none\nb: 2\n'],
  ['tells true from 1', 'a: 1\n', set('a', true), 'a: true\n'],
  ['keeps a whole float', 'a: 1\n', set('a', new Float(2)), 'a: 2.0\n'],
  ['keeps a long integer', 'a: 1\n', set('a', '123456789012345678901'), 'a: 123456789012345678901\n'],
  ['finds a key that is a number', '80: http\n', set('80', 'web'), '80: web\n'],
  ['counts from the end', 'a: [1, 2]\n', set('a[-1]', 3), 'a: [1, 3]\n'],
  ['follows the indentation', 'a:\n    b:\n      - 1\n', set('c.d', [1]), 'a:\n    b:\n      - 1\nc:\n    d:\n      - 1\n'],
  ['adds a key before the comments that follow', 'a:\n  b: 1\n\n# next\nc: 2\n', set('a.d', 3), 'a:\n  b: 1\n  d: 3\n\n# next\nc: 2\n'],
  ['turns a scalar into a dict', 'a: 1 # c\nb: 2\n', set('a', { x: 1 }), 'a: # c\n  x: 1\nb: 2\n'],
  ['turns a dict into a scalar', 'a: # c\n  x: 1\nb: 2\n', set('a', 1), 'a: 1 # c\nb: 2\n'],
  ['changes only what differs in a dict', 'a:\n  x: 1 # c\n  z: 2\n', set('a', { z: 3, x: 1 }), 'a:\n  x: 1 # c\n  z: 3\n'],
  ['inserts into a list', 'a:\n- 1 # one\n- 3 # three\n', set('a', [1, 2, 3]), 'a:\n- 1 # one\n- 2\n- 3 # three\n'],
  ['appends a dict', 'a:\n  - x: 1\n', set('a', { x: 2, z: 3 }, APPEND), 'a:\n  - x: 1\n  - x: 2\n    z: 3\n'],
  ['appends within brackets', 'a: [ 1, 2 ] # c\n', set('a', 3, APPEND), 'a: [ 1, 2, 3 ] # c\n'],
  ['appends within brackets of several lines', 'a: [\n  1 # one\n]\n', set('a', 2, APPEND), 'a: [\n  1, # one\n  2\n]\n'],
  ['writes lines after a bar', 'a: 1 # c\nb: 2\n', set('a', 'x\n\nz\n', TEXT), 'a: | # c\n  x\n\n  z\nb: 2\n'],
  ['quotes lines that would swallow a comment', 'a: 1\n  # c\n', set('a', 'x\nz', TEXT), 'a: "x\\nz"\n  # c\n'],
  ['replaces a block scalar', 'a: >- # c\n  x\n  z\n\nb: 2\n', set('a', 1), 'a: 1 # c\n\nb: 2\n'],
  ['adds after the blank lines of a kept scalar', 'a: |+\n  x\n\n', set('b', 1), 'a: |+\n  x\n\nb: 1\n'],
  ['removes a key with its lines', '# top\na:\n  x: 1 # c\n# next\nb: 2\n', absent('a'), '# top\n# next\nb: 2\n'],
  ['removes the key after a dash', '- a: 1\n  b: 2\n', absent('[0].a'), '- b: 2\n'],
  ['removes the only key', 'a: # c\n  x: 1\nb: 2\n', absent('a.x'), 'a: {} # c\nb: 2\n'],
  ['removes every copy of a repeated key', 'a: 1\nb: 2\na: 3\n', absent('a'), 'b: 2\n'],
  ['removes within braces', 'a: {x: 1, z: 2}\n', absent('a.z'), 'a: {x: 1}\n'],
  ['removes a number from a list', 'a: [80, 443]\n', absent('a', { value: '80', update: true }), 'a: [443]\n'],
  ['replaces an item that is 0', 'a: [0, 1]\n', set('a', 5, { update: true, curr_value: 0 }), 'a: [5, 1]\n'],
  ['adds after a blank value within braces', 'a: {x: }\n', set('a.z', 1), 'a: {x: , z: 1 }\n'],
  ['keeps a comment that touches a quote', 'a: "x"# c\n', set('a', 1), 'a: 1 # c\n'],
  ['fills braces after a document mark', '--- {}\n', set('a', 1), '--- {a: 1}\n'],
  ['keeps the value of a block scalar that ended the file', 'a: |\n  x\n  z', set('b', 1), 'a: |-\n  x\n  z\nb: 1'],
  ['quotes lines before final blanks', 'a: 1\n    ', set('a', 'x\nz', TEXT), 'a: "x\\nz"\n    '],
  ['keeps CRLF and a byte-order mark', '\ufeffa: 1\r\n', set('b.c', 2), '\ufeffa: 1\r\nb:\r\n  c: 2\r\n'],
  ['adds no final line break', 'a: 1', set('b', 2), 'a: 1\nb: 2'],
  ['keeps document marks', '---\n---\na: 1\n...\n---\n', set('b', 2), '---\n---\na: 1\nb: 2\n...\n---\n'],
  ['fills a file of comments', '---\n# nothing yet', set('a', 1), '---\n# nothing yet\na: 1\n'],
  ['leaves a vault value', 'a: !vault |\n  secret\nb: 1\n', set('b', 2), 'a: !vault |\n  secret\nb: 2\n'],
  ['drops a tag that no longer fits', 'a: !!str 1\n', set('a', 2), 'a: 2\n'],
  ['keeps the anchor of a scalar', 'a: &p 1\nb: *p\n', set('a', 2), 'a: &p 2\nb: *p\n'],
  ['lets aliases follow their anchor', `${SHARED}x: *base\nz: {<<: *base}\n`, set('base.a', 5), 'base: &base\n  a: 5\n  b: 2\nx: *base\nz: {<<: *base}\n'],
  ['overrides a merged key', `${SHARED}x:\n  <<: *base\n`, set('x.a', 5), `${SHARED}x:\n  <<: *base\n  a: 5\n`],
  ['edits through an alias without touching the anchor', `${SHARED}x: *base\n`, set('x.a', 5), `${SHARED}x:\n  <<: *base\n  a: 5\n`],
  ['removes a merged key', `${SHARED}x:\n  <<: *base\n  c: 3\n`, absent('x.a'), `${SHARED}x:\n  c: 3\n  b: 2\n`],
  ['writes out an alias whose anchor goes', `${SHARED}x: *base\n`, absent('base'), 'x:\n  a: 1\n  b: 2\n'],
  ['sets a dict that holds an anchor and its alias', 'a:\n  x: &p 1\n  z: *p\n', set('a', { x: 2, z: 1 }), 'a:\n  x: &p 2\n  z: 1\n'],
  ['keeps the layout of JSON', '{\n\t"b": 1e3,\n\t"a": 1\n}\n', set('c.d', 'é'), '{\n\t"b": 1e3,\n\t"a": 1,\n\t"c": {\n\t\t"d": "é"\n\t}\n}\n'],
  ['keeps compact JSON compact', '{"a":[1]}', set('b', { c: [1, 2] }), '{"a":[1],"b":{"c":[1,2]}}'],
  ['removes the last key of JSON', '{\n  "a": 1,\n  "b": 2\n}', absent('b'), '{\n  "a": 1\n}'],
  ['writes a date into JSON as text', '{"a": 1}', set('a', '2024-01-02'), '{"a": "2024-01-02"}'],
  ['creates JSON', null, set('a', 1, { content_type: 'json' }), '{\n    "a": 1\n}\n'],
  ['keeps comments when content replaces the data', 'a: 1 # c\nb: 2\n', set('d', 4, { content: 'a: 1' }), 'a: 1 # c\nd: 4\n'],
])('%s', async (_name, before, args, after) => {
  expect(await edit(before, args)).toMatchObject({ changed: true, text: after });
  if (!args.append) expect(await edit(after, args)).toMatchObject({ changed: false, text: after });
});

// As the yedit role on Galaxy, which follows Python's list.insert.
test.each([
  [1, 'a:\n  - x # one\n  - new\n  - z\n'],
  [-2, 'a:\n  - new\n  - x # one\n  - z\n'],
  [9, 'a:\n  - x # one\n  - z\n  - new\n'],
])('inserts at %i', async (index, after) => {
  const before = 'a:\n  - x # one\n  - z\n';
  expect((await edit(before, set('a', 'new', { insert: true, index }))).text).toBe(after);
  expect((await edit(before, { edits: [set('a', 'new', { action: 'insert', index })] })).text).toBe(after);
});

const only = (one) => ({ value: null, edits: [{ key: 'a', value: 2, ...one }] });

test.each([
  ['an unknown action', 'a: [1]\n', only({ action: 'prepend' }), /put, append, insert, update, got: prepend/],
  ['an action written as a key', 'a: [1]\n', only({ append: true }), /write action: append/],
  ['a misspelt value', 'a: [1]\n', only({ value: null, vaule: 2 }), /unknown vaule, and no value/],
  ['an insert without a place', 'a: [1]\n', { insert: true }, /index is required to insert into a/],
  ['broken YAML', 'a: 1\nb: [\n', {}, /file:3:1: invalid YAML/],
  ['several documents', 'a: 1\n---\nb: 2\n', {}, /expected one YAML document, but found 2/],
  ['YAML given as JSON', 'a: 1\n', { content_type: 'json' }, /file:1:1: invalid JSON/],
  ['another encoding', Buffer.from('a: é\n', 'latin1'), {}, /file is not UTF-8 text: save it as UTF-8/],
  ['a scalar in the way', 'a: 0\n', { key: 'a.b' }, /cannot set a.b: a is of type int, not a dict/],
  ['an edit that would break a merge', `${SHARED}x: {<<: *base}\n`, { key: 'base' }, /cannot change base in/],
  ['a huge file', '#'.repeat(4 * 1024 * 1024 + 1), {}, /larger than the limit of 4194304 bytes/],
  ['a very long key', 'a: 1\n', { key: 'b.'.repeat(201) }, /at most 200 steps/],
])('refuses %s and leaves the file', async (_name, before, args, message) => {
  const { failed, msg, cwd } = await edit(before, { key: 'a', value: 2, ...args });
  expect({ failed, msg }).toEqual({ failed: true, msg: expect.stringMatching(message) });
  expect(readFileSync(join(cwd, 'file')).equals(Buffer.from(before))).toBe(true);
  expect(readdirSync(cwd)).toEqual(['file']);
});

describe('the file', () => {
  test('is not written in check mode, which still gives the diff', async () => {
    const result = await edit('a: 1\n', set('a', 2, { backup: true }), { checkMode: true, diffMode: true });
    expect(result).toMatchObject({ changed: true, text: 'a: 1\n', diff: { before: 'a: 1\n', after: 'a: 2\n' } });
    expect(readdirSync(result.cwd)).toEqual(['file']);
  });

  test('is left alone when edits cancel out', async () => {
    const result = await edit('a: 0x10\n', { edits: [set('a', 2), set('a', 16)] });
    expect(result).toMatchObject({ changed: false, text: 'a: 0x10\n' });
  });

  test('is replaced through a link, and it and its backup keep the mode', async () => {
    const cwd = scratch({ real: 'a: 1\n' });
    chmodSync(join(cwd, 'real'), 0o600);
    symlinkSync('real', join(cwd, 'link'));
    const { ino } = statSync(join(cwd, 'real'));
    const { backup_file: backup } = await standalone('yedit', set('a', 2, { src: 'link', backup: true }), { cwd });
    expect(backup).toMatch(/\/link\.\d{8}T\d{6}$/);
    expect(
      [backup, join(cwd, 'real')].map((path) => [readFileSync(path, 'utf8'), statSync(path).mode & 0o777]),
    ).toEqual([
      ['a: 1\n', 0o600],
      ['a: 2\n', 0o600],
    ]);
    expect(lstatSync(join(cwd, 'link')).isSymbolicLink()).toBe(true);
    expect(statSync(join(cwd, 'real')).ino).not.toBe(ino);
  });
});

test('warns of a malformed key', async () => {
  expect((await edit('a: 1\n', set('a..b', 2))).warnings).toEqual([expect.stringContaining("'a..b'")]);
});
