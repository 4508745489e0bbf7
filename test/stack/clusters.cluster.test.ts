import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startSandbox } from '../../runner/sandbox/sandbox.ts';
import { cluster } from '../support/cluster.ts';
import { playshift } from '../support/playshift.ts';
import { configMap, FAIL, k8s, project } from './project.ts';

test('one stack plans, prunes and undoes objects of the same name on two clusters', async () => {
  const { start, exits, names, stack, namespace, cwd } = await project();
  const second = await startSandbox({ kubelet: false, progress: () => {} });
  onTestFinished(second.stop);
  const configs = Object.entries({ near: cluster(), far: second }).map(([name, { kubeconfig }]) => {
    const { clusters, users } = JSON.parse(readFileSync(kubeconfig, 'utf8'));
    return {
      clusters: { ...clusters[0], name },
      users: { ...users[0], name },
      contexts: { name, context: { cluster: name, user: name } },
    };
  });
  const sections = ['clusters', 'users', 'contexts'].map((section) => [
    section,
    configs.map((config) => config[section]),
  ]);
  const env = { KUBECONFIG: join(cwd, 'both') };
  writeFileSync(env.KUBECONFIG, JSON.stringify({ ...Object.fromEntries(sections), 'current-context': 'far' }));
  const go = (command, tasks, flags = [], code = 0) =>
    exits(start(command, tasks, ['--stack', stack, '--stack-context', 'near', '--prune', ...flags], { env }), code);
  const on = (context, ...list) =>
    k8s(
      list.map((name) => configMap(name)),
      { context },
    );
  const farNames = async () => {
    const input = JSON.stringify({
      kind: 'ConfigMap',
      namespace,
      field_selectors: ['metadata.name!=kube-root-ca.crt'],
    });
    const { stdout } = await playshift(['module', 'k8s_info'], { input, env });
    return JSON.parse(stdout).resources.map(({ metadata }) => metadata.name);
  };
  const room = { k8s: { kind: 'Namespace', name: namespace, context: 'far' } };

  await go('run', [room, on('near', 'a', 'b'), on('far', 'a', 'b')]);
  const next = [room, on('near', 'a'), on('far', 'b', 'c')];
  const { changes } = JSON.parse((await go('plan', next, ['--output', 'json'])).stdout);
  expect(changes.map(({ action, name, cluster: server }) => [action, name, server])).toEqual([
    ['create', 'c', second.server],
    ['prune', 'a', second.server],
    ['prune', 'b', cluster().server],
  ]);
  await go('run', next);
  expect([await names(), await farNames()]).toEqual([['a'], ['b', 'c']]);
  await go('run', [on('near', 'd'), on('far', 'd'), FAIL], ['--rollback-on-failure'], 2);
  expect([await names(), await farNames()]).toEqual([['a'], ['b', 'c']]);
  await exits(playshift(['stack', 'undo', stack, '--context', 'near'], { env }));
  expect([await names(), await farNames()]).toEqual([
    ['a', 'b'],
    ['a', 'b'],
  ]);
}, 300_000);
