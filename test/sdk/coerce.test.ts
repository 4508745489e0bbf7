import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { COERCIONS } from '../../modules/sdk/coerce.ts';
import { parseValue } from '../../modules/values/json-parse.ts';
import { repr } from '../../modules/values/text.ts';

// `result` is Python's repr of what ansible-core 2.20 made of the argument, or null where it refused.
const cases = parseValue(readFileSync(new URL('../cases/coercion.json', import.meta.url), 'utf8'))
  .map((one) => Object.fromEntries(one))
  .map((one) => ({ ...one, shown: repr(one.given) }));

test.each(cases)('converts $shown to $type as Ansible does', ({ type, given, result }) => {
  const converted = COERCIONS[type].convert(given);
  expect(converted === undefined ? null : repr(converted)).toBe(result);
});
