import { randomBytes } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, rawApi, uniqueName } from '../support/cluster.ts';
import { playshift } from '../support/playshift.ts';
import { configMap, deployment, FAIL, k8s, project, secret } from './project.ts';

const HOLD = { shell: 'touch holding; while [ ! -e released ] && [ -e holding ]; do sleep 0.1; done' };

test('a failed run is rolled back without a stack, waits for its workload, and names what cannot go back', async () => {
  const { start, exits, get, names, namespace } = await project();
  const release = (version) => [
    k8s(secret('db', { password: `password-${version}` })),
    k8s(deployment('web', { image: `app:${version}` }, 1), { wait: true }),
  ];
  await exits(start('run', [...release(1), k8s(configMap('old'))]));
  const extra = uniqueName();
  const tasks = [
    ...release(2),
    { k8s: { kind: 'Namespace', name: extra } },
    k8s(configMap('new'), { namespace: extra }),
    k8s(configMap('old'), { state: 'absent' }),
    { name: 'Migrate', command: 'true' },
    FAIL,
  ];
  const { all } = await exits(start('run', tasks, ['--rollback-on-failure']), 2);
  expect(all.slice(all.indexOf('Rolling back')).replaceAll(`${namespace}/`, '').split('\n').slice(1)).toEqual([
    '  recreated ConfigMap old',
    `  deleted ConfigMap ${extra}/new`,
    `  deleted Namespace ${extra}`,
    '  restored Deployment web',
    '  restored Secret db',
    expect.stringContaining("  cannot go back: command: 'Migrate' at "),
    '  ready Deployment web',
    'Rolled back: 5 changes taken back.',
  ]);
  expect(atob((await get('Secret', 'db')).data.password)).toBe('password-1');
  const { spec, status, metadata } = await get('Deployment', 'web');
  expect([spec.template.spec.containers[0].image, status.observedGeneration]).toEqual(['app:1', metadata.generation]);
  expect([await names(), await names('Secret')]).toEqual([['old'], ['db']]);
});

test("undo passes over an unchanged run, brings back what was pruned, and leaves other people's edits", async () => {
  const { run, manage, get, patch, names } = await project();
  const env = (values) => ({ env: Object.entries(values).map(([name, value]) => ({ name, value })) });
  const job = {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name: 'job' },
    spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'c', image: 'i' }] } } },
  };
  await run([
    k8s([configMap('a', { mine: '1', theirs: '1' }), configMap('pruned'), job, deployment('web', env({ A: '1' }))]),
  ]);
  await eventually(async () => expect((await get('Job', 'job')).status.completionTime).toBeDefined());
  const second = [
    k8s([
      configMap('a', { mine: '2', theirs: '2', added: '2' }),
      configMap('new'),
      configMap('used'),
      deployment('web', env({ A: '2', B: '2' })),
    ]),
  ];
  await run(second, ['--prune']);
  await run([...second, { name: 'Later', command: 'true' }]);
  await patch('ConfigMap', 'a', { data: { theirs: '3', other: '3' } });
  await patch('ConfigMap', 'used', { data: { other: '3' } });
  const [container] = (await get('Deployment', 'web')).spec.template.spec.containers;
  const containers = [{ ...container, image: 'app:hotfix' }];
  await patch('Deployment', 'web', { spec: { template: { spec: { containers } } } });
  expect(await manage('undo', ['--check'])).toContain('Would undo run 2: 5 changes to take back, 1 left.');
  expect(await names()).toEqual(['a', 'new', 'used']);

  const output = await manage('undo');
  expect(output).toContain('data.theirs stays, since someone else has changed it');
  expect((await get('Job', 'job')).spec.suspend).toBe(true);
  expect(output).toContain('used stays: someone has changed data.other since');
  expect(output).toContain("cannot go back: in a later run, command: 'Later'");
  expect((await get('ConfigMap', 'a')).data).toEqual({ mine: '1', theirs: '3', other: '3' });
  expect((await get('Deployment', 'web')).spec.template.spec.containers).toMatchObject([
    { image: 'app:hotfix', ...env({ A: '1' }) },
  ]);
  expect([await names(), await names('Job')]).toEqual([['a', 'pruned', 'used'], ['job']]);

  await manage('undo');
  expect([await names(), await names('Job')]).toEqual([['a', 'used'], []]);
  expect(await manage('undo')).toContain('no run left to undo');
  expect(JSON.parse(await manage('show', ['--output', 'json'])).history).toMatchObject([
    { status: 'undone' },
    { status: 'undone' },
  ]);
});

test('a busy stack is refused with its holder, and a killed run is undone once its Lease has expired', async () => {
  const { start, run, manage, get, patch, names, stack, cwd, namespace } = await project();
  await run([k8s(configMap('a'))]);
  const first = start('run', [k8s([configMap('a', { key: 'new' }), configMap('b')]), HOLD], ['--stack', stack]);
  await eventually(() => expect(existsSync(join(cwd, 'holding'))).toBe(true));
  for (const refusal of [await run([k8s(configMap('c'))], [], 1), await manage('undo', [], 1)]) {
    expect(refusal).toMatch(new RegExp(`is busy: .*pid ${first.pid}`));
  }
  first.kill('SIGKILL');
  writeFileSync(join(cwd, 'released'), '');
  await first;
  const { leaseDurationSeconds } = (await get('Lease', 'playshift.app')).spec;
  expect(leaseDurationSeconds).toBeLessThan(30);
  const renewTime = new Date(Date.now() - 30_000).toISOString().replace('Z', '000Z');
  await patch('Lease', 'playshift.app', { spec: { renewTime } });
  expect(await manage('show')).toMatch(/killed +1 created, 1 updated/);
  expect(await manage('undo')).toContain('cannot go back: shell');
  expect([await names(), (await get('ConfigMap', 'a')).data]).toEqual([['a'], { key: 'value' }]);
  expect((await playshift(['stack', 'list', namespace])).stdout).toMatch(new RegExp(`${stack} +1 .* undone`));
});

test('a record too large for one Secret is split, and a playbook can neither see nor delete it', async () => {
  const large = (name) => configMap(name, { key: randomBytes(450_000).toString('base64') });
  const versions = [[large('a'), large('b')], [large('a')]];
  const { run, manage, get, names, namespace } = await project({
    '1.json': { kind: 'List', items: versions[0] },
    '2.json': versions[1][0],
  });
  await run([{ k8s: { namespace, src: '1.json' } }]);
  expect((await names('Secret')).filter((name) => name.includes('.record-'))).toHaveLength(1);
  await run(
    [{ k8s: { namespace, kind: 'Secret', state: 'absent', delete_all: true } }, { k8s: { namespace, src: '2.json' } }],
    ['--prune'],
  );
  await manage('undo');
  for (const { metadata, data } of versions[0])
    expect((await get('ConfigMap', metadata.name)).data.key === data.key).toBe(true);
});

test('a record from a later version is refused, and a damaged one prunes nothing', async () => {
  const { run, manage, patch, names, path } = await project();
  await run([k8s([configMap('a'), configMap('orphan')])]);
  const format = (number) => patch('Secret', 'playshift.app', { metadata: { labels: { 'playshift/format': number } } });
  await format('2');
  for (const output of [await run([k8s(configMap('b'))], ['--prune'], 1), await manage('undo', [], 1)]) {
    expect(output).toContain('has format 2, and this playshift reads 1');
  }
  await format('1');
  await patch('Secret', 'playshift.app', { data: { content: btoa('garbage') } });
  expect(await manage('destroy', ['--yes'], 1)).toContain('is damaged');
  expect(await run([k8s(configMap('b'))], ['--prune'])).toContain('nothing is pruned, since the record was damaged');
  await run([k8s(configMap('b'))], ['--prune']);
  expect(await names()).toEqual(['a', 'b', 'orphan']);
  const kept = (await names('Secret')).find((name) => name.includes('damaged'));
  expect((await rawApi('GET', path('Secret', kept))).body.data.content).toBe(btoa('garbage'));
});
