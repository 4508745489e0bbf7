import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, vi } from 'vitest';
import { programPath } from './ansible.ts';
import { scratch } from './playshift.ts';

/** An sshd on loopback for one test, with keys and settings of its own. Gives the variables of its host. */
export async function startSshd() {
  const folder = scratch();
  const file = (name) => join(folder, name);
  for (const key of ['host', 'user']) await execa('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', file(key)]);
  const port = await freePort();
  const settings = [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${file('host')}`,
    `AuthorizedKeysFile ${file('user.pub')}`,
    `SetEnv HOME=${folder}`,
    'AuthenticationMethods publickey',
    'PidFile none',
    'PermitUserRC no',
    'StrictModes no',
    'Subsystem sftp internal-sftp',
  ];
  writeFileSync(file('config'), settings.join('\n'));
  writeFileSync(file('known'), `[127.0.0.1]:${port} ${readFileSync(file('host.pub'))}`);
  // Debian's sshd wants this empty folder when root starts it.
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });
  const sshd = execa(programPath('sshd'), ['-D', '-e', '-f', file('config')], { reject: false });
  onTestFinished(async () => {
    sshd.kill();
    await sshd;
  });
  let log = '';
  sshd.stderr.on('data', (chunk) => {
    log += chunk;
  });
  await vi.waitFor(() => expect(log).toContain('Server listening'), { timeout: 20_000 });
  return {
    ansible_host: '127.0.0.1',
    ansible_port: port,
    ansible_user: userInfo().username,
    ansible_ssh_private_key_file: file('user'),
    ansible_ssh_args: `-F /dev/null -o IdentityAgent=none -o KexAlgorithms=curve25519-sha256 -o UserKnownHostsFile=${file('known')}`,
    ansible_remote_tmp: file('tmp'),
  };
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}
