import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { catalog } from '#generated/catalog.js';
import { Session } from '../../modules/sdk/session.ts';
import { callModule } from '../support/call.ts';
import { api, cluster, eventually, freshNamespace } from '../support/cluster.ts';
import { startKubelet } from '../support/kubelet.ts';
import { scratch, standalone } from '../support/playshift.ts';

async function call(name, args, more = {}) {
  const session = new Session();
  const module = await catalog.find((entry) => entry.name === name).load();
  return callModule(module, args, { env: process.env, session, ...more }).finally(() => session.close());
}

/** The pod `web`, with the containers `a` and `b`, on a node whose stand-in runs commands. `inside` is a's folder. */
async function runningPod({ local = {}, remote = {} } = {}) {
  const namespace = await freshNamespace();
  const cwd = scratch(local);
  const root = scratch({
    'web/a/.keep': '',
    ...Object.fromEntries(Object.entries(remote).map(([name, text]) => [`web/a/${name}`, text])),
  });
  const log = (pod, container, query) => `${pod}/${container} é ${query}\n`;
  const kubelet = await startKubelet({ kubeconfig: cluster().kubeconfig, root, log });
  // The taint and the deletion keep other tests' DaemonSets from counting on this node.
  const spec = { taints: [{ key: 'stand-in', effect: 'NoSchedule' }] };
  await api('POST', '/api/v1/nodes', { metadata: { name: namespace }, spec, status: kubelet.status });
  onTestFinished(() => api('DELETE', `/api/v1/nodes/${namespace}`).then(() => kubelet.close()));
  await api('POST', `/api/v1/namespaces/${namespace}/pods`, {
    metadata: { name: 'web', labels: { app: 'web' } },
    spec: { nodeName: namespace, containers: ['a', 'b'].map((name) => ({ name, image: 'a' })) },
  });
  const run = (name, args, more) => call(name, { namespace, ...args }, { cwd, ...more });
  const cp = (args, more) => run('k8s_cp', { pod: 'web', container: 'a', ...args }, more);
  return { namespace, cwd, inside: join(root, 'web/a'), kubelet, run, cp };
}

const read = (...path) => fs.readFileSync(join(...path), 'utf8');

describe('k8s_log', () => {
  test.each([
    [
      { name: 'web', container: 'b', tail_lines: 0, since_seconds: 5, previous: true },
      'web/b é previous=true&sinceSeconds=5&tailLines=0\n',
    ],
    [{ label_selectors: ['app=web'], all_containers: true }, 'web/a é \nweb/b é \n'],
    [{ kind: 'Service', name: 'front', container: 'a' }, 'web/a é \n'],
  ])('%j', async (args, log) => {
    const { run, namespace } = await runningPod();
    const service = { metadata: { name: 'front' }, spec: { selector: { app: 'web' }, ports: [{ port: 80 }] } };
    await api('POST', `/api/v1/namespaces/${namespace}/services`, service);
    expect(await run('k8s_log', args)).toEqual({ changed: false, log, log_lines: log.split('\n') });
  });
});

describe('k8s_exec', () => {
  test('the built module runs the words as given, in the first container', async () => {
    const { namespace, inside } = await runningPod();
    const command = `sh -c 'pwd; echo "$1" >&2' sh 'é & a+b=$HOME#'`;
    expect(await standalone('k8s_exec', { namespace, pod: 'web', command })).toMatchObject({
      changed: true,
      rc: 0,
      stdout: `${inside}\n`,
      stderr_lines: ['é & a+b=$HOME#'],
    });
  });

  test.each([
    ['sh -c "echo out; exit 3"', { rc: 3, stdout: 'out\n', changed: true }],
    ['no-such-program', { msg: expect.stringContaining('executable file not found') }],
  ])('%s fails', async (command, result) => {
    const { run } = await runningPod();
    expect(await run('k8s_exec', { pod: 'web', command })).toMatchObject({ failed: true, ...result });
  });

  test('check mode runs nothing', async () => {
    const { run, kubelet } = await runningPod();
    expect(await run('k8s_exec', { pod: 'web', command: 'true' }, { checkMode: true })).toMatchObject({
      skipped: true,
    });
    expect(kubelet.commands).toEqual([]);
  });

  test.each([
    ['a lost connection', ({ kubelet }) => kubelet.disconnect(), 'connection ended before the command did'],
    ['a stopped task', ({ task }) => task.abort(new Error('timed out')), 'timed out'],
  ])('%s is a failure, and the command is not run again', async (_name, interfere, msg) => {
    const { run, kubelet, inside } = await runningPod();
    const task = new AbortController();
    const command = "sh -c 'while [ -e .keep ]; do echo; sleep 0.1; touch begun; done'";
    const result = run('k8s_exec', { pod: 'web', command }, { signal: task.signal });
    await eventually(() => read(inside, 'begun'));
    interfere({ kubelet, task });
    expect(await result).toMatchObject({ failed: true, msg: expect.stringContaining(msg) });
    expect(kubelet.commands).toHaveLength(1);
    fs.rmSync(join(inside, '.keep'));
  });
});

describe('k8s_cp', () => {
  const TREE = { 'd/a': 'one', 'd/sub dir/é': 'two', [`d/${'long'.repeat(40)}`]: '' };
  const listing = (folder) => fs.readdirSync(folder, { recursive: true }).sort();

  test.each([
    ['a file to a new path', 'd/a', 'x/y/b', 'x/y/b'],
    ['a file into a folder', 'd/a', 'into', 'into/a'],
    ['a file to a name like an option', 'd/a', '-f $(b)', '-f $(b)'],
    ['a folder into a folder', 'd', 'into', 'into/d/a'],
    ["a folder's content", 'd/', 'into', 'into/a'],
    ["a folder's content to the working directory", 'd/', '.', 'a'],
  ])('%s, both ways', async (_name, source, destination, landed) => {
    for (const state of ['to_pod', 'from_pod']) {
      const sides = [TREE, { 'into/other': '' }];
      const [local, remote] = state === 'to_pod' ? sides : sides.reverse();
      const { cp, cwd, inside } = await runningPod({ local, remote });
      const [local_path, remote_path, to] =
        state === 'to_pod' ? [source, destination, inside] : [destination, source, cwd];
      const args = { state, local_path, remote_path };
      const before = listing(to);
      expect(await cp(args, { checkMode: true })).toMatchObject({ changed: true });
      expect(listing(to)).toEqual(before);
      expect(await cp(args)).toEqual({ changed: true, result: expect.any(String) });
      expect(read(to, landed)).toBe('one');
      expect(await cp(args)).toEqual({ changed: false, result: expect.any(String) });
      fs.writeFileSync(join(to, landed), 'eno');
      expect(await cp(args)).toMatchObject({ changed: true });
      expect(read(to, landed)).toBe('one');
    }
  });

  test('the built module carries large binary data there and back', async () => {
    const data = randomBytes(5_000_001);
    const { namespace, cwd, inside } = await runningPod({ local: { 'd/big': data } });
    const args = { namespace, pod: 'web', container: 'a', remote_path: join(inside, 'd') };
    await standalone('k8s_cp', { ...args, local_path: 'd' }, { cwd });
    await standalone('k8s_cp', { ...args, local_path: 'back', state: 'from_pod' }, { cwd });
    expect(fs.readFileSync(join(cwd, 'back/big')).equals(data)).toBe(true);
  });

  test('a mode counts unless no_preserve is set, and a link goes only to the pod', async () => {
    const { cp, cwd, inside } = await runningPod({ local: { 'd/a': '' } });
    fs.symlinkSync('a', join(cwd, 'd/link'));
    const args = { local_path: 'd', remote_path: '.' };
    await cp(args);
    fs.chmodSync(join(cwd, 'd/a'), 0o776);
    expect(await cp({ ...args, no_preserve: true })).toMatchObject({ changed: false });
    expect(await cp(args)).toMatchObject({ changed: true });
    expect([fs.statSync(join(inside, 'd/a')).mode & 0o777, fs.readlinkSync(join(inside, 'd/link'))]).toEqual([
      0o776,
      'a',
    ]);
    const { warnings } = await cp({ state: 'from_pod', remote_path: 'd', local_path: 'back' });
    expect([warnings, listing(join(cwd, 'back'))]).toEqual([[expect.stringContaining('d/link')], ['a']]);
  });

  test('content is written once', async () => {
    const { cp, inside } = await runningPod();
    const args = { content: 'é\n', remote_path: 'note' };
    expect([(await cp(args)).changed, (await cp(args)).changed, read(inside, 'note')]).toEqual([true, false, 'é\n']);
  });

  test.each([
    [{ content: '', remote_path: 'd' }, 'should not be an existing directory'],
    [{ local_path: 'no', remote_path: 'd' }, 'no does not exist in local filesystem'],
    [{ state: 'from_pod', local_path: 'd', remote_path: 'no' }, 'no does not exist in remote pod filesystem'],
    [{ local_path: 'd', remote_path: 'd/a' }, 'over the file'],
    [{ state: 'from_pod', local_path: 'd/a', remote_path: 'd' }, 'over the file'],
    [{ local_path: 'd/a', remote_path: 'd/a/below' }, 'Not a directory'],
  ])('%j is refused', async (args, msg) => {
    const { cp } = await runningPod({ local: TREE, remote: TREE });
    expect(await cp(args)).toMatchObject({ failed: true, msg: expect.stringContaining(msg) });
  });
});

describe('k8s_rollback', () => {
  test.each([
    ['Deployment', 'deployments'],
    ['DaemonSet', 'daemonsets'],
  ])('a %s goes back one revision each time, and its neighbour stays', async (kind, plural) => {
    const namespace = await freshNamespace();
    const collection = `/apis/apps/v1/namespaces/${namespace}/${plural}`;
    const template = (name, image) => ({ metadata: { labels: { name } }, spec: { containers: [{ name, image }] } });
    const image = async (name) => (await api('GET', `${collection}/${name}`)).spec.template.spec.containers[0].image;
    const recorded = (name) =>
      eventually(async () => {
        const { metadata, status } = await api('GET', `${collection}/${name}`);
        expect(status.observedGeneration).toBe(metadata.generation);
      });
    for (const name of ['other', 'web']) {
      await api('POST', collection, {
        metadata: { name },
        spec: { selector: { matchLabels: { name } }, template: template(name, 'v1') },
      });
      for (const version of ['v2', 'v3']) {
        await recorded(name);
        await api('PATCH', `${collection}/${name}`, { spec: { template: template(name, version) } });
      }
    }
    const args = { api_version: 'apps/v1', kind, namespace, name: 'web' };
    const seen = [];
    for (const checkMode of [true, false, false]) {
      await recorded('web');
      expect(await call('k8s_rollback', args, { checkMode })).toMatchObject({
        changed: true,
        rollback_info: [{ method: 'patch' }],
      });
      seen.push(await image('web'));
    }
    expect([...seen, await image('other')]).toEqual(['v3', 'v2', 'v3', 'v3']);
  });
});
