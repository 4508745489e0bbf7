import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { playshift, ROOT, scratch } from '../support/playshift.ts';

const CASES = join(ROOT, 'test/cases/playbooks');

test.each(readdirSync(CASES))('%s ends as under Ansible', async (name) => {
  const [cwd, output] = [scratch(), scratch()];
  cpSync(join(CASES, name), cwd, { recursive: true });
  const spec = JSON.parse(readFileSync(join(cwd, 'case.json'), 'utf8'));
  const { all, exitCode } = await playshift(['run', 'main.yml', '-e', `scratch=${output}`, ...(spec.args ?? [])], {
    cwd,
    env: { TZ: 'UTC', ...spec.env },
  });
  expect(exitCode, all).toBe(spec.exit);
  expect(recapOf(all)).toEqual(spec.recap);
  for (const [file, text] of Object.entries(spec.files ?? {})) {
    expect(existsSync(join(output, file)) ? readFileSync(join(output, file), 'utf8') : null).toBe(text);
  }
  for (const text of spec.output_has ?? []) expect(all).toContain(text);
  for (const text of spec.output_lacks ?? []) expect(all).not.toContain(text);
});

function recapOf(output) {
  const counts = (text) => Object.fromEntries([...text.matchAll(/(\w+)=(\d+)/g)].map(([, key, n]) => [key, Number(n)]));
  return Object.fromEntries([...output.matchAll(/^(\S+) +: (ok=.*)$/gm)].map(([, host, text]) => [host, counts(text)]));
}
