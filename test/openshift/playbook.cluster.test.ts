import { join } from 'node:path';
import { expect, test } from 'vitest';
import { api, uniqueName } from '../support/cluster.ts';
import { playshift, ROOT } from '../support/playshift.ts';

test('the OpenShift playbook deploys, and a repeat changes nothing', async () => {
  const project = uniqueName();
  const run = () => playshift(['run', join(ROOT, 'playbooks/openshift.yml'), '-e', `project=${project}`]);
  expect((await run()).all).toMatch(/ok=15 +changed=13 +unreachable=0 +failed=0/);
  expect(await api('GET', `/apis/apps/v1/namespaces/${project}/deployments/web`)).toMatchObject({
    spec: { replicas: 2, template: { spec: { volumes: [{ configMap: { name: 'web-settings' } }] } } },
  });
  expect((await run()).all).toMatch(/ok=15 +changed=0 +unreachable=0 +failed=0/);
});
