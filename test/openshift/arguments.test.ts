import { expect, test } from 'vitest';
import { schemas } from '#generated/schemas.js';
import recorded from '../cases/oc_arguments.json';

const TYPES = { str: 'string', bool: 'boolean', int: 'integer', list: 'array', dict: 'object' };

test.each(recorded.filter(({ module }) => module !== 'yedit'))('$module takes the arguments of 3.11', (original) => {
  const { properties } = schemas.find(({ title }) => title === original.module);
  for (const [name, { type, default: fallback, choices }] of Object.entries(original.arguments)) {
    const own = properties[name];
    expect([own?.type].flat(), name).toContain(TYPES[type]);
    // The default kubeconfig is chosen when the task runs.
    if (fallback !== null && name !== 'kubeconfig') expect(own.default, name).toEqual(fallback);
    if (choices && own.enum) expect(own.enum, name).toEqual(expect.arrayContaining(choices));
  }
});
