import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import blockinfile from '../../modules/builtin/blockinfile.ts';
import lineinfile from '../../modules/builtin/lineinfile.ts';
import replace from '../../modules/builtin/replace.ts';
import { codecFor } from '../../modules/sdk/files/encoding.ts';
import { callModule } from '../support/call.ts';
import { scratch } from '../support/playshift.ts';

const bytes = (text) => Buffer.from(text, 'latin1');
const noise = fc.string({
  unit: fc.constantFrom(...'a \r\n\0\x80\xa9\xc3\xe2\xed\xf0\x9f\xff', '\r\n', '\xef\xbb\xbf'),
});

test.each([
  ['lineinfile', lineinfile, { regexp: '^old$', line: 'new' }],
  ['blockinfile', blockinfile, { block: 'new', marker: '{mark}' }],
  ['replace', replace, { regexp: '^old$', replace: 'new' }],
])('%s keeps every byte outside its edit', async (_name, module, args) => {
  const path = join(scratch(), 'f');
  const holds = async (before, after, newline) => {
    const file = (word) => bytes(before + ['', 'BEGIN', word, 'END', after].join(newline));
    writeFileSync(path, file('old'));
    expect(await callModule(module, { path, ...args })).toMatchObject({ changed: true });
    expect(readFileSync(path)).toEqual(file('new'));
  };
  await fc.assert(fc.asyncProperty(noise, noise, fc.constantFrom('\n', '\r\n'), holds), { seed: 1, numRuns: 100 });
});

test.each(['utf-8', 'ascii', 'latin_1', 'cp1252', 'ISO-8859-7', 'koi8-r'])(
  '%s reads and writes back any bytes',
  (name) => {
    const { decode, encode } = codecFor(name);
    const holds = (data) => encode(decode(Buffer.from(data))).equals(data);
    fc.assert(fc.property(fc.oneof(fc.uint8Array(), noise.map(bytes)), holds), { seed: 1, numRuns: 300 });
  },
);

test.each([
  ['cp1252', '\x80\n', '\x80\n\xe9\n'],
  ['utf-16', '\xfe\xff\x20\xac\0\n', '\xfe\xff\x20\xac\0\n\0\xe9\0\n'],
  ['utf-16', '\xff\xfe\xac\x20\n\0', '\xff\xfe\xac\x20\n\0\xe9\0\n\0'],
])('a file in %s is matched and written in it', async (encoding, before, after) => {
  const path = join(scratch({ f: bytes(before) }), 'f');
  await callModule(replace, { path, encoding, regexp: '€\n', replace: '€\né\n' });
  expect(readFileSync(path)).toEqual(bytes(after));
});

test.each([
  ['ascii', "'ascii' codec can't encode"],
  ['shift_jis', 'unknown encoding: shift_jis'],
])('a line that cannot be written in %s leaves the file alone', async (encoding, cause) => {
  const path = join(scratch({ f: 'a\n' }), 'f');
  expect((await callModule(lineinfile, { path, encoding, line: 'é' })).msg).toContain(cause);
  expect(readFileSync(path, 'utf8')).toBe('a\n');
});
