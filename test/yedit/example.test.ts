import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { playshift, ROOT, scratch } from '../support/playshift.ts';

test('the example playbook passes its own checks and leaves nothing behind', async () => {
  const folder = scratch();
  const { all, exitCode } = await playshift(['run', join(ROOT, 'playbooks/yedit.yml')], {
    cwd: folder,
    env: { TMPDIR: folder },
  });
  expect(all).toMatch(/ok=8 +changed=6 +unreachable=0 +failed=0/);
  expect(exitCode).toBe(0);
  expect(readdirSync(folder)).toEqual([]);
});
