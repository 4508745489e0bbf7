import { appendFileSync, cpSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { eventually } from '../support/cluster.ts';
import { ROOT, scratch } from '../support/playshift.ts';
import { needPrograms } from '../support/programs.ts';
import { startIn } from './harness.ts';

test('the example runs on its own sandbox through create, update, repair, a saved role and delete', async (context) => {
  needPrograms(context, 'kubectl');
  const folder = scratch({ 'seed.yml': '{apiVersion: v1, kind: Namespace, metadata: {name: shop}}' });
  cpSync(join(ROOT, 'playbooks/operator'), folder, { recursive: true });
  const operator = startIn(folder, ['--sandbox', '--with', 'seed.yml'], { ANSIBLE_GATHERING: 'explicit' });
  await operator.logged('Watching resource');
  const KUBECONFIG = await eventually(() => /^export KUBECONFIG='(.*)'$/m.exec(operator.stdout)[1]);
  const kubectl = async (...words) =>
    (await execa('kubectl', ['-n', 'shop', ...words], { cwd: folder, env: { KUBECONFIG } })).stdout;
  const field = (object, path) => kubectl('get', object, '-o', `jsonpath={${path}}`);
  let runs = 0;
  const reconciled = () => operator.logged('Reconciled', ++runs);

  await kubectl('create', '--validate=false', '-f', 'config/samples/hello.yaml');
  await reconciled();
  expect([await field('page/hello', '.status.url'), await field('deployment/hello', '.spec.replicas')]).toEqual([
    'http://hello.shop.svc',
    '2',
  ]);
  await kubectl('patch', 'page/hello', '--type=merge', '-p', '{"spec": {"pageText": "<{{ 1 }}>"}}');
  await reconciled();
  await kubectl('delete', 'configmap/hello');
  await reconciled();
  expect(await field('configmap/hello', '.data.index\\.html')).toBe('<p>&lt;{{ 1 }}&gt;</p>');
  expect(await (await operator.get('metrics', '/metrics')).text()).toContain('page_editions_total 3');

  const tasks = join(folder, 'roles/page/tasks/main.yml');
  const edited = readFileSync(tasks, 'utf8').replace('http://', 'https://');
  appendFileSync(tasks, '- k8z: {}\n');
  expect((await operator.logged('A saved file cannot be loaded')).error).toMatch(/main\.yml:\d+:3: /);
  writeFileSync(`${tasks}~`, edited);
  renameSync(`${tasks}~`, tasks);
  await reconciled();
  expect(await field('page/hello', '.status.url')).toBe('https://hello.shop.svc');

  await kubectl('delete', 'page/hello');
  await kubectl('wait', '--for=delete', '--timeout=90s', 'deployment/hello', 'service/hello', 'configmap/hello');
  expect(await operator.stop()).toBe(0);
}, 240_000);
