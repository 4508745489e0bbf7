import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { generate } from '../../scripts/compare/generate.ts';
import { underPlayshift } from '../../scripts/compare/runners.ts';
import { shrink } from '../../scripts/compare/shrink.ts';
import { ROOT } from '../support/playshift.ts';

const CASES = join(ROOT, 'test/cases/generated');

// Each holds a project and what ansible-core 2.20 did with it, as `npm run compare` writes them.
test.each(readdirSync(CASES))('every host does in %s what it does under Ansible', async (name) => {
  const { exit, marks, recap, ...project } = JSON.parse(readFileSync(join(CASES, name), 'utf8'));
  expect(await underPlayshift(project)).toEqual({ exit, marks, recap });
});

test('a seed gives one project, and the next seed another', () => {
  expect(generate(7)).toEqual(generate(7));
  expect(generate(8)).not.toEqual(generate(7));
});

test('shrinking keeps only what the difference needs', async () => {
  const failing = { fail: { msg: 'no' } };
  const files = {
    'main.yml': [{ hosts: 'all', serial: 1, tasks: [{ include_tasks: 'file1.yml' }, { block: [failing], tags: 't' }] }],
    'file1.yml': [{ meta: 'noop' }],
  };
  const smallest = await shrink({ arguments: [], files }, async (project) => JSON.stringify(project).includes('"no"'));
  expect(smallest.files).toEqual({ 'main.yml': [{ hosts: 'all', tasks: [failing] }] });
});
