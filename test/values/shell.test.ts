import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../modules/values/errors.ts';
import { joinShell, quoteShell, splitShell } from '../../modules/values/shell.ts';
import CASES from '../cases/shell-words.json' with { type: 'json' };

const texts = fc.string({ unit: fc.constantFrom(...'ab é"\'\\\n\t$#') });

function split(text) {
  try {
    return splitShell(text);
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

test("generated lines are split and quoted as by Python's shlex", () => {
  for (const [text, ...python] of CASES) expect.soft([split(text), quoteShell(text)], text).toEqual(python);
});

test('any text gives words or says what is left open', () => {
  const holds = (text) => Array.isArray(split(text)) || /^No (closing quotation|escaped character)$/.test(split(text));
  fc.assert(fc.property(texts, holds), { seed: 1, numRuns: 2000 });
});

test('joined words split into the same words', () => {
  fc.assert(
    fc.property(fc.array(texts), (words) => void expect(splitShell(joinShell(words))).toEqual(words)),
    { seed: 1, numRuns: 500 },
  );
});
