import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import shell from '../../modules/builtin/shell.ts';
import { callModule } from '../support/call.ts';
import { ROOT, scratch } from '../support/playshift.ts';

const env = { PATH: process.env.PATH };
const STUBBORN = `sh -c 'trap "" TERM; echo $$ > pid; exec sleep 600' & wait`;
const WAIT = { timeout: 20_000 };

/** A process that has ended but is not yet reaped has no command line. */
const isRunning = (pid) => existsSync(`/proc/${pid}`) && readFileSync(`/proc/${pid}/cmdline`).length > 0;
const startedIn = (cwd) =>
  vi.waitUntil(() => existsSync(join(cwd, 'pid')) && Number(readFileSync(join(cwd, 'pid'))), WAIT);

test('aborting ends the whole process group, even a child that ignores SIGTERM', async () => {
  const [cwd, stopping] = [scratch(), new AbortController()];
  const running = callModule(shell, { cmd: STUBBORN }, { cwd, env, signal: stopping.signal });
  const pid = await startedIn(cwd);
  expect(isRunning(pid)).toBe(true);
  stopping.abort();
  expect(await running).toMatchObject({ failed: true });
  await vi.waitUntil(() => !isRunning(pid), WAIT);
});

test('a standalone module that is stopped takes its command with it', async () => {
  const cwd = scratch();
  const running = execa(join(ROOT, 'dist/modules/shell'), {
    cwd,
    input: JSON.stringify({ cmd: STUBBORN }),
    reject: false,
  });
  const pid = await startedIn(cwd);
  running.kill();
  await running;
  await vi.waitUntil(() => !isRunning(pid), WAIT);
});

test('a background child runs on, and what it prints reaches no later task', async () => {
  const cwd = scratch();
  const cmd = '(until [ -e go ]; do sleep 0.05; done; echo late; touch done; exec sleep 600) & echo $!';
  const pid = Number((await callModule(shell, { cmd }, { cwd, env })).stdout);
  onTestFinished(() => process.kill(pid));
  writeFileSync(join(cwd, 'go'), '');
  const later = await callModule(shell, { cmd: 'until [ -e done ]; do sleep 0.05; done; echo mine' }, { cwd, env });
  expect(later.stdout).toBe('mine');
  expect(isRunning(pid)).toBe(true);
});

test('commands that run at once each get all of their own output, and leave nothing open', async () => {
  const round = () =>
    Promise.all(
      Array.from({ length: 8 }, (_, index) => callModule(shell, { cmd: `yes ${index} | head -n 100000` }, { env })),
    );
  for (const [index, { stdout }] of (await round()).entries())
    expect(stdout === `${index}\n`.repeat(100_000).trim()).toBe(true);
  const open = readdirSync('/proc/self/fd').length;
  for (let count = 0; count < 20; count++)
    await callModule(shell, { cmd: 'cat', stdin: 'x', executable: count % 2 ? '/bin/sh' : '/missing' }, { env });
  await vi.waitUntil(() => readdirSync('/proc/self/fd').length <= open, WAIT);
});
