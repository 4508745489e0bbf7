import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { localPlay, WRAP } from '../support/ansible.ts';
import { api, eventually, freshNamespace } from '../support/cluster.ts';
import { PLAYSHIFT, ROOT } from '../support/playshift.ts';
import { needPrograms } from '../support/programs.ts';
import { VERSIONS, workshop } from './support.ts';

// The sandbox never starts a pod whose image is on an .invalid host.
const STUCK = {
  name: 'shop',
  chart_ref: join(ROOT, 'playbooks/charts/shop'),
  values: { image: 'hub.invalid/web' },
  wait: true,
};
const statusIn = async (namespace) =>
  (await api('GET', `/api/v1/namespaces/${namespace}/secrets?labelSelector=owner=helm`)).items.map(
    ({ metadata }) => metadata.labels.status,
  );

describe.each(VERSIONS)('with Helm %i', (version) => {
  test('a timeout names the workload that was not ready', async (context) => {
    const [shop, namespace] = [workshop(version, context), await freshNamespace()];
    const { msg, changed } = await shop.call('helm', { ...STUCK, namespace, timeout: '3s' });
    expect(msg).toContain(`Deployment ${namespace}/shop is not ready: `);
    expect([changed, await statusIn(namespace)]).toEqual([true, ['failed']]);
  });

  test('the live line says what is awaited, a second task is told what to do, and an atomic install ends cleanly', async (context) => {
    const [shop, namespace, stop, lines] = [
      workshop(version, context),
      await freshNamespace(),
      new AbortController(),
      [],
    ];
    onTestFinished(() => stop.abort());
    const first = shop.call(
      'helm',
      { ...STUCK, namespace, atomic: true },
      { signal: stop.signal, progress: (line) => lines.push(line) },
    );
    await eventually(() =>
      expect(lines.at(-1)).toContain(`${namespace}/shop: Deployment ${namespace}/shop is not ready`),
    );
    expect((await shop.call('helm', { ...STUCK, namespace })).msg).toMatch(
      /is pending-install at revision 1.*state: absent/,
    );
    stop.abort();
    expect([(await first).failed, await statusIn(namespace), shop.leftovers()]).toEqual([true, [], []]);
  });

  test.for(['run', 'wrap'])('Ctrl-C under %s leaves no release pending and no file', async (runner, context) => {
    if (runner === 'wrap') needPrograms(context, 'ansible-playbook');
    const namespace = await freshNamespace();
    const shop = workshop(version, context, {
      'site.yml': localPlay(`tasks: [{helm: ${JSON.stringify({ ...STUCK, namespace })}}]`),
    });
    const [program, ...words] = runner === 'run' ? [process.execPath, PLAYSHIFT, 'run'] : [...WRAP, 'ansible-playbook'];
    const child = execa(program, [...words, 'site.yml'], {
      cwd: shop.folder,
      env: shop.env,
      stdin: 'ignore',
      detached: true,
      reject: false,
    });
    onTestFinished(() => void child.kill());
    await eventually(() => api('GET', `/apis/apps/v1/namespaces/${namespace}/deployments/shop`));
    process.kill(-child.pid, 'SIGINT');
    expect((await child).exitCode).not.toBe(0);
    const ended = async () =>
      expect([await statusIn(namespace), shop.leftovers().filter((name) => /^playshift-/.test(name))]).toEqual([
        ['failed'],
        [],
      ]);
    // Ansible does not wait for a task that it has stopped.
    await (runner === 'run' ? ended() : eventually(ended));
  });
});
