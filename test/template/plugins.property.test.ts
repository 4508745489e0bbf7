import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../modules/values/errors.ts';
import { interpolate, parseIni } from '../../modules/values/ini.ts';
import { bytesOf, decodeText } from '../../runner/template/filters/arguments.ts';
import { Address, parseAddress } from '../../runner/template/filters/network/address.ts';
import { jsonQuery } from '../../runner/template/filters/query/search.ts';
import { readRows } from '../../runner/template/lookups/csvfile.ts';

const RUNS = { seed: 1, numRuns: 500 };
const madeOf = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((parts) => parts.join(''));

function errorOf(run) {
  try {
    run();
  } catch (error) {
    return error;
  }
}

test('quoted CSV rows are read back', () => {
  const rows = fc.array(fc.array(madeOf('a', ',', '"', '\n', '\r', ' '), { minLength: 1 }));
  const write = (row) => row.map((field) => `"${field.replaceAll('"', '""')}"`).join(',');
  fc.assert(
    fc.property(rows, (table) => {
      expect([...readRows(table.map(write).join('\r\n'), ',')]).toEqual(table);
    }),
    RUNS,
  );
});

test('any INI text gives sections or a located error, and any value expands or is refused', () => {
  const texts = madeOf('[s]\n', 'a=', 'b:', '\n', ' ', '%', '%(a)s', '%(b)s', '#', '[', 'x');
  fc.assert(
    fc.property(texts, fc.boolean(), (text, allowNoValue) => {
      let sections = new Map();
      const error = errorOf(() => {
        sections = parseIni({ name: 'f', text }, { fold: String, allowNoValue, firstSection: 'top' });
      });
      if (error) expect(error.place.offset).toBeLessThan(text.length);
      for (const section of sections.values()) {
        expect(errorOf(() => interpolate('a', (key) => section.get(key))) ?? new InputError('')).toBeInstanceOf(
          InputError,
        );
      }
    }),
    RUNS,
  );
});

test('any query gives a value or an input error', () => {
  const queries = madeOf(...'a . [ ] [*] [] [? | == < `1` ` \' " ! && @ , : -1 { } ( ) length( sort_by( &'.split(' '));
  const data = new Map([['a', [1, 'x', new Map([['a', null]])]]]);
  fc.assert(
    fc.property(queries, (query) => {
      const error = errorOf(() => expect(jsonQuery(data, [query], new Map())).toBeDefined());
      if (error) expect(error).toBeInstanceOf(InputError);
    }),
    RUNS,
  );
});

test('an address is read back from its text', () => {
  const groups = fc.array(fc.constantFrom(0n, 0n, 1n, 0xffffn, 0xabcn), { minLength: 8, maxLength: 8 });
  fc.assert(
    fc.property(groups, fc.nat(128), (parts, prefix) => {
      const address = new Address(
        parts.reduce((number, part) => (number << 16n) | part),
        128,
        prefix,
      );
      expect(parseAddress(address.cidr())).toEqual(address);
    }),
    RUNS,
  );
});

test('any bytes survive being text, as between b64decode and b64encode', () => {
  fc.assert(
    fc.property(fc.uint8Array(), (bytes) => bytesOf(decodeText(Buffer.from(bytes))).equals(bytes)),
    RUNS,
  );
});
