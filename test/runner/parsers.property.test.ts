import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../modules/values/errors.ts';
import { readIniInventory } from '../../runner/inventory/ini.ts';
import { Inventory } from '../../runner/inventory/inventory.ts';
import { authored } from '../../runner/template/authored.ts';
import { matchHosts } from '../../runner/template/host-patterns.ts';
import { parseKeyValues } from '../../runner/template/key-value.ts';
import { decryptVault, encryptVault } from '../../runner/vault/cipher.ts';

const OPTIONS = { seed: 20, numRuns: 2000 };
const textOf = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 16 }).map((parts) => parts.join(''));

function errorOf(work) {
  try {
    work();
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    return error;
  }
}

test('any INI inventory gives hosts or a located error', () => {
  const text = textOf(
    '[',
    ']',
    '[g]',
    ':vars',
    ':children',
    'g',
    'h',
    '\n',
    '\r\n',
    ' ',
    '=',
    '"',
    "'",
    '\\',
    '#',
    '1',
    ':',
    '[1:3]',
    '{',
    ',',
    'None',
  );
  fc.assert(
    fc.property(text, (ini) => {
      const error = errorOf(() => readIniInventory({ name: 'hosts', text: ini }, new Inventory(), new Map(), authored));
      expect(error === undefined || error.place.offset < ini.length).toBe(true);
    }),
    OPTIONS,
  );
});

test('any host pattern gives hosts of the inventory or a clear error', () => {
  const groups = new Map([
    ['all', ['a', 'b']],
    ['g', ['b']],
  ]);
  fc.assert(
    fc.property(
      textOf('a', 'g', 'all', ':', ',', '!', '&', '*', '?', '[', ']', '0', '-', '~', '(', '\\', 'é', 'z-a'),
      (pattern) => {
        let hosts = [];
        errorOf(() => {
          hosts = matchHosts(pattern, groups);
        });
        expect(['a', 'b']).toEqual(expect.arrayContaining(hosts));
      },
    ),
    OPTIONS,
  );
});

test('any key=value text gives pairs or a clear error', () => {
  fc.assert(
    fc.property(textOf('a', '=', ' ', '\n', '"', "'", '\\', '{{', '}}', '{%', '%}', 'x41', 'U00010000'), (text) => {
      expect(errorOf(() => parseKeyValues(text))?.message ?? 'unbalanced').toContain('unbalanced');
    }),
    OPTIONS,
  );
});

test('a command with no options in it stays as it was written', () => {
  fc.assert(
    fc.property(textOf('a', '=', ' ', '\n', '"', "'", '{{', '}}', '|'), (text) => {
      expect(parseKeyValues(`x${text}`, true).rest).toBe(`x${text}`);
    }),
    OPTIONS,
  );
});

test('a vault opens with its own password only', () => {
  fc.assert(
    fc.property(fc.uint8Array(), (bytes) => {
      const sealed = encryptVault(Buffer.from(bytes), 'key');
      expect([decryptVault(sealed, 'key'), decryptVault(sealed, 'other')]).toEqual([Buffer.from(bytes), undefined]);
    }),
    { ...OPTIONS, numRuns: 20 },
  );
});
