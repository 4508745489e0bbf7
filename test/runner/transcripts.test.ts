import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PLAYSHIFT, ROOT, scratch } from '../support/playshift.ts';
import { transcriptOf } from './transcript.ts';

const CASES = join(ROOT, 'test/cases/transcripts');

// Each expected.txt is what ansible-core 2.20 printed. RECORD=1 asks the ansible-playbook on PATH again.
test.each(readdirSync(CASES))('%s runs as under Ansible', async (name) => {
  const [source, expected] = [join(CASES, name), join(CASES, name, 'expected.txt')];
  if (process.env.RECORD) writeFileSync(expected, await transcriptOf(source, scratch(), ['ansible-playbook']));
  expect(await transcriptOf(source, scratch(), [process.execPath, PLAYSHIFT, 'run'])).toBe(
    readFileSync(expected, 'utf8'),
  );
});
