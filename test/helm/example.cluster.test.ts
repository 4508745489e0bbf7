import { join } from 'node:path';
import { expect, test } from 'vitest';
import { api, uniqueName } from '../support/cluster.ts';
import { playshift, ROOT } from '../support/playshift.ts';
import { workshop } from './support.ts';

test('the example playbook deploys the shop once, and prints none of its values but those in the diff', async (context) => {
  const [{ env }, namespace] = [workshop(4, context), uniqueName()];
  const run = () =>
    playshift(['run', join(ROOT, 'playbooks/helm.yml'), '-v', '-e', `shop_namespace=${namespace}`], { env });
  const { all } = await run();
  expect(all).toMatch(/ok=5 +changed=2 +unreachable=0 +failed=0/);
  expect(all).toContain(`@@ update Deployment ${namespace}/shop @@\n spec:\n-  replicas: 1\n+  replicas: 3\n`);
  expect(all).not.toMatch(/-password|Hello/);
  const { spec } = await api('GET', `/apis/apps/v1/namespaces/${namespace}/deployments/shop`);
  expect(spec.template.spec.containers[0].env).toEqual([{ name: 'GREETING', value: `Hello, it's "the shop"` }]);
  expect((await run()).all).toMatch(/shop-1.0.0 is deployed at revision 1[\s\S]*ok=5 +changed=1 /);
});
