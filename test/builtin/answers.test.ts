import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { collectAnswers } from '../support/answers.ts';
import { PLAYSHIFT, ROOT, scratch } from '../support/playshift.ts';
import { needPrograms } from '../support/programs.ts';
import { startWebServer } from '../support/web-server.ts';

// NAME.yml holds tasks, and NAME.jsonl what ansible-core 2.20 registers for each. Where playshift differs on purpose,
// `playshift` has its values, with null for a key that it leaves out. It may add keys.
// RECORD=1 asks the ansible-playbook on PATH again.
const CASES = join(ROOT, 'test/cases/builtin');
const TOPICS = readdirSync(CASES).flatMap((file) => (file.endsWith('.yml') ? [file.slice(0, -4)] : []));

test.for(TOPICS)(
  'the tasks of %s.yml register what they do under Ansible',
  { timeout: 600_000 },
  async (topic, context) => {
    if (topic === 'unarchive') needPrograms(context, 'tar', 'zip', 'unzip');
    const server = await startWebServer();
    onTestFinished(server.close);
    const ask = (runner) => collectAnswers(runner, join(CASES, `${topic}.yml`), scratch(), server);
    const file = join(CASES, `${topic}.jsonl`);
    let recorded = existsSync(file)
      ? readFileSync(file, 'utf8')
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line))
      : [];
    if (process.env.RECORD) {
      const earlier = (task, index) =>
        recorded[index]?.task === task ? recorded[index] : recorded.find((one) => one.task === task);
      recorded = (await ask(['ansible-playbook'])).map((answer, index) => ({
        ...answer,
        playshift: earlier(answer.task, index)?.playshift,
      }));
      writeFileSync(file, recorded.map((answer) => `${JSON.stringify(answer)}\n`).join(''));
    }
    const answers = await ask([process.execPath, PLAYSHIFT, 'run']);
    expect(answers.map(({ task }) => task)).toEqual(recorded.map(({ task }) => task));
    for (const [index, { task, result, playshift }] of recorded.entries()) {
      const expected = { ...result, ...playshift };
      const actual = Object.fromEntries(Object.keys(expected).map((key) => [key, answers[index].result[key] ?? null]));
      expect.soft(actual, task).toEqual(expected);
    }
  },
);
