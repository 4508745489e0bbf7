import { execa } from 'execa';
import { beforeEach, expect, test } from 'vitest';
import { needPrograms } from '../support/programs.ts';
import { actions, configMap, FAIL, k8s, project, secret } from './project.ts';

beforeEach((context) => needPrograms(context, 'helm'));

const CHART = {
  'chart/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
  'chart/templates/map.yaml': configMap('{{ .Release.Name }}', { colour: '{{ .Values.colour }}' }),
  'chart/templates/secret.yaml': secret('{{ .Release.Name }}', { password: 'password-{{ .Values.colour }}' }),
};
const release = (name, colour) => ({
  'kubernetes.core.helm': { name, namespace: '{{ ns }}', chart_ref: './chart', values: { colour } },
});

test('releases are planned, pruned, undone, rolled back and destroyed', async () => {
  const { plan, run, manage, names, get, stack, namespace, cwd } = await project(CHART);
  const colours = async () =>
    Object.fromEntries(
      await Promise.all((await names()).map(async (name) => [name, (await get('ConfigMap', name)).data.colour])),
    );
  const copy = k8s(
    configMap('copy', {
      colour: "{{ lookup('k8s', kind='ConfigMap', namespace=ns, resource_name='web').data.colour }}",
    }),
  );
  const first = await plan([release('web', 'red'), release('web', 'red'), copy]);
  expect(actions(first).sort()).toEqual([
    'create ConfigMap copy',
    'create ConfigMap web',
    'create Release web',
    'create Secret web',
  ]);
  expect(first.changes.at(-1).diff.after.data).toEqual({ colour: 'red' });
  expect(JSON.stringify(first)).not.toMatch(new RegExp(`password-red|${btoa('password-red')}`));
  expect(await names('Secret')).toEqual([]);

  await execa({ cwd })`helm install theirs chart --namespace ${namespace} --set colour=grey`;
  await run([release('web', 'red'), release('worker', 'red'), release('theirs', 'grey')]);
  const second = await plan([release('web', 'blue')], ['--stack', stack, '--prune']);
  expect(actions(second).sort()).toEqual(
    ['prune', 'update'].flatMap((action) =>
      ['ConfigMap', 'Release', 'Secret'].map((kind) => `${action} ${kind} ${action === 'prune' ? 'worker' : 'web'}`),
    ),
  );
  expect(await run([release('web', 'blue')], ['--prune'])).toContain(
    `spared Helm release ${namespace}/theirs: it was there before`,
  );
  expect(await colours()).toEqual({ theirs: 'grey', web: 'blue' });

  await manage('undo');
  const installed = { theirs: 'grey', web: 'red', worker: 'red' };
  expect(await colours()).toEqual(installed);
  await run([release('web', 'green'), release('new', 'green'), FAIL], ['--rollback-on-failure'], 2);
  expect(await colours()).toEqual(installed);
  await manage('undo');
  expect(await colours()).toEqual({ theirs: 'grey' });

  await run([release('web', 'red')]);
  await manage('destroy', ['--yes']);
  expect(await names('Secret')).toEqual(['sh.helm.release.v1.theirs.v1', 'theirs']);
}, 300_000);
