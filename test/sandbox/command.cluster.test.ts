import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { cluster, eventually } from '../support/cluster.ts';
import { playshift, scratch } from '../support/playshift.ts';

// These sandboxes run beside the shared one.
function start(...args) {
  const TMPDIR = scratch();
  const child = playshift(['sandbox', ...args], { env: { TMPDIR, K8S_AUTH_HOST: 'https://real.invalid' } });
  let output = '';
  child.all.on('data', (chunk) => {
    output += chunk;
  });
  return { child, left: () => readdirSync(TMPDIR), shows: (pattern) => eventually(() => output.match(pattern)[1]) };
}

// The socket goes at once, because a server that is killed would reset it.
function knock(server) {
  const socket = connect(new URL(server).port, '127.0.0.1');
  return once(socket, 'connect').finally(() => socket.destroy());
}

test('a command gets the sandbox alone, and gives its exit code', async () => {
  const script =
    'echo "$PLAYSHIFT_SANDBOX_SERVER [$K8S_AUTH_HOST] $PLAYSHIFT_SANDBOX_LOOPBACK"; cat "$KUBECONFIG"; exit 7';
  const { child, left } = start('--no-kubelet', '--', 'sh', '-c', script);
  const { exitCode, stdout } = await child;
  const [, server] = stdout.match(/^(\S+) \[\] 1\n/);
  expect(exitCode).toBe(7);
  expect(server).not.toBe(cluster().server);
  expect(stdout).toContain(`"server": "${server}"`);
  expect(left()).toEqual([]);
  await expect(knock(server)).rejects.toThrow('ECONNREFUSED');
});

test('a signal reaches the command, and a second one ends the sandbox though the command goes on', async () => {
  const script = 'trap "echo got TERM" TERM; echo "is up"; while [ -e "$KUBECONFIG" ]; do sleep 0.1; done';
  const { child, left, shows } = start('--no-kubelet', '--', 'sh', '-c', script);
  await shows(/is (up)/);
  process.kill(child.pid, 'SIGTERM');
  await shows(/got (TERM)/);
  process.kill(child.pid, 'SIGHUP');
  expect((await child).signal).toBe('SIGHUP');
  await eventually(() => expect(left()).toEqual([]));
});

test('SIGKILL leaves no server and no folder', async () => {
  const { child, left, shows } = start();
  const server = await shows(/export PLAYSHIFT_SANDBOX_SERVER='(.*)'/);
  await knock(server);
  child.kill('SIGKILL');
  await eventually(() => expect(left()).toEqual([]));
  await eventually(() => expect(knock(server)).rejects.toThrow('ECONNREFUSED'));
});

test.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
])('%s during the start leaves nothing', async (signal, code) => {
  const { child, left } = start();
  await eventually(() => expect(left()).toHaveLength(1));
  child.kill(signal);
  expect((await child).exitCode).toBe(code);
  expect(left()).toEqual([]);
});
