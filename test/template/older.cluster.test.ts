import { expect, test } from 'vitest';
import { runPlaybook } from '../../runner/execute/run.ts';
import { api, freshNamespace } from '../support/cluster.ts';
import { scratch } from '../support/playshift.ts';

test("a number that the server refuses as a label names 2.18, whose text it takes, and a template's omit is dropped", async () => {
  const ns = await freshNamespace();
  const cwd = scratch({
    'map.j2': 'kind: ConfigMap\nmetadata: {name: other}\ndata: {kept: a, gone: {{ missing | default(omit) }}}\n',
    'main.yml': `
- k8s: {namespace: ${ns}, definition: {kind: ConfigMap, metadata: {name: counted, labels: {count: "{{ 1 + 1 }}"}}}}
- k8s: {namespace: ${ns}, template: map.j2}`,
  });
  const problems = async (ansibleVersion) => {
    const seen = [];
    const onEvent = ({ problem }) => problem && seen.push(problem.message);
    await runPlaybook({ playbooks: ['main.yml'], cwd, settings: { ansibleVersion }, onEvent });
    return seen;
  };
  expect(await problems('2.20')).toEqual([expect.stringContaining('--ansible-version 2.18')]);
  expect(await problems('2.18')).toEqual([]);
  const stored = (name) => api('GET', `/api/v1/namespaces/${ns}/configmaps/${name}`);
  expect((await stored('counted')).metadata.labels).toEqual({ count: '2' });
  expect((await stored('other')).data).toEqual({ kept: 'a' });
});
