import { expect, test } from 'vitest';
import { tuple } from '../../modules/values/value.ts';
import { dumpYaml } from '../../modules/values/yaml/dump.ts';
import { loadYaml } from '../../modules/values/yaml/load.ts';
import cases from '../cases/yaml-dump.json' with { type: 'json' };

// Random values and options, with what the to_yaml filter of ansible-core 2.20 made of them.
test.each(cases)('writes $value as Ansible does', ({ value, style, yaml }) => {
  expect(dumpYaml(loadYaml({ name: 'value', text: value }), style)).toBe(yaml);
});

test('writes tuples as lists, also as keys', () => {
  expect(dumpYaml([tuple([1, 2]), new Map([[tuple([1, 2]), 3]])])).toBe('- [1, 2]\n- ? [1, 2]\n  : 3\n');
});

test('writes a repeated list out in full', () => {
  const shared = [1];
  expect(dumpYaml([shared, shared])).toBe('- [1]\n- [1]\n');
});
