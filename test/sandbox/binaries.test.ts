import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MissingBinariesError, obtainBinaries } from '../../runner/sandbox/binaries.ts';
import { sandboxEnvironment } from '../../runner/sandbox/environment.ts';
import { playshift, scratch } from '../support/playshift.ts';

const PROGRAM = '#!/bin/sh\n';
const INSTALLER = `#!/bin/sh
PATH=/usr/bin:/bin
echo "$@" >> "$HOME/calls"
mkdir -p "$4/bin" && cd "$4/bin" && touch etcd kube-apiserver kube-controller-manager && chmod +x *
`;

const obtain = (home, env = {}, signal = new AbortController().signal) =>
  obtainBinaries({ HOME: home, PATH: join(home, 'bin'), PLAYSHIFT_DOWNLOAD_MIRROR: 'none', ...env }, () => {}, signal);

test('KUBEBUILDER_ASSETS comes first, and PATH supplies the rest', async () => {
  const names = ['assets/etcd', 'bin/etcd', 'bin/kube-apiserver', 'bin/kube-controller-manager'];
  const home = scratch(Object.fromEntries(names.map((name) => [name, PROGRAM])));
  expect(await obtain(home, { KUBEBUILDER_ASSETS: join(home, 'assets') })).toMatchObject({
    etcd: join(home, 'assets/etcd'),
    apiServer: join(home, 'bin/kube-apiserver'),
  });
});

test('missing programs are installed once, from conda-forge alone', async () => {
  const home = scratch({ 'bin/mamba': INSTALLER });
  await obtain(home);
  expect((await obtain(home)).etcd).toBe(join(home, '.cache/playshift/kubernetes-1.34/bin/etcd'));
  expect(readFileSync(join(home, 'calls'), 'utf8')).toMatch(
    /^create .* --override-channels --channel conda-forge kubernetes-server=1.34 etcd\n$/,
  );
});

test('two installations at once leave one copy', async () => {
  const home = scratch({ 'bin/conda': INSTALLER });
  await Promise.all([obtain(home), obtain(home)]);
  expect(readdirSync(join(home, '.cache/playshift'))).toEqual(['kubernetes-1.34']);
});

test('a failed installation shows its output and leaves nothing', async () => {
  const home = scratch({ 'bin/micromamba': '#!/bin/sh\necho no network; exit 3\n' });
  const error = await obtain(home).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(MissingBinariesError);
  expect(error.message).toMatch(/exited with code 3.*no network.*KUBEBUILDER_ASSETS/s);
  expect(readdirSync(join(home, '.cache/playshift'))).toEqual([]);
});

test('a cancelled installation leaves nothing', async () => {
  const home = scratch({ 'bin/micromamba': '#!/bin/sh\n/bin/sleep 600\n' });
  await expect(obtain(home, {}, AbortSignal.timeout(100))).rejects.toThrow('aborted');
  expect(readdirSync(join(home, '.cache/playshift'))).toEqual([]);
});

test('with no programs and no installer, the command says how to get them', async () => {
  const home = scratch();
  const { exitCode, stderr } = await playshift(['sandbox'], { env: { HOME: home, PATH: home }, extendEnv: false });
  expect(exitCode).toBe(1);
  expect(stderr).toContain('Install micromamba, mamba or conda');
});

test('a program that fails is named with its log, and nothing is left', async () => {
  const idle = '#!/bin/sh\nexec /bin/sleep 600\n';
  const bin = scratch({
    etcd: '#!/bin/sh\necho disk full; exit 1\n',
    'kube-apiserver': idle,
    'kube-controller-manager': idle,
  });
  const TMPDIR = scratch();
  const { exitCode, stderr } = await playshift(['sandbox'], { env: { KUBEBUILDER_ASSETS: bin, TMPDIR } });
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/did not start: etcd exited with code 1.*disk full/s);
  expect(readdirSync(TMPDIR)).toEqual([]);
});

test('the environment names the sandbox and no other cluster', () => {
  const base = {
    A: '1',
    KUBECONFIG: 'x',
    K8S_AUTH_HOST: 'x',
    KUBERNETES_SERVICE_HOST: 'x',
    PLAYSHIFT_SANDBOX_LOOPBACK: '1',
  };
  expect(sandboxEnvironment({ server: 'url', kubeconfig: 'file' }, base)).toEqual({
    A: '1',
    KUBECONFIG: 'file',
    PLAYSHIFT_SANDBOX_SERVER: 'url',
    PLAYSHIFT_SANDBOX_KUBECONFIG: 'file',
  });
});
