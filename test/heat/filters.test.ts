import { expect, test } from 'vitest';
import { toJson, toValue } from '../../modules/values/json.ts';
import { findPlugin } from '../../runner/template/registry.ts';

const TEMPLATE = {
  heat_template_version: 'rocky',
  parameters: { n: { type: 'number' } },
  outputs: { n: { value: { get_param: 'n' } } },
};

test.each([
  ['heat_str_replace', '$a $ab', [{ $a: 1, $ab: ['$a'] }], '1 ["$a"]'],
  ['str_replace', 'x', [{ x: 'y' }], 'y'],
  ['heat_repeat', { 'N-P': 1 }, [{ N: ['a', 'b'], P: ['1', '2'] }, false], [{ 'a-1': 1 }, { 'b-2': 1 }]],
  ['repeat', 'N-P', [{ N: ['a', 'b'], P: ['1', '2'] }], ['a-1', 'a-2', 'b-1', 'b-2']],
  ['heat_resolve', TEMPLATE, [{ n: '3' }], expect.objectContaining({ outputs: { n: { value: 3 } } })],
])('%s answers to its short and its full name', async (name, input, args, expected) => {
  for (const called of [name, `playshift.core.${name}`]) {
    const filter = await findPlugin('filter', called);
    expect(toJson(await filter(toValue(input), toValue(args), new Map(), {}))).toEqual(expected);
  }
});
