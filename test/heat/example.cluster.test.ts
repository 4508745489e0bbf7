import { join } from 'node:path';
import { expect, test } from 'vitest';
import { api, uniqueName } from '../support/cluster.ts';
import { playshift, ROOT } from '../support/playshift.ts';

test('the example playbook stamps out its objects, and then changes nothing', async () => {
  const namespace = uniqueName();
  const run = () => playshift(['run', join(ROOT, 'playbooks/heat.yml'), '-e', `shop_namespace=${namespace}`]);
  expect((await run()).all).toMatch(/ok=6 +changed=3 +unreachable=0 +failed=0/);
  const names = async (kind) =>
    (await api('GET', `/api/v1/namespaces/${namespace}/${kind}`)).items.map(({ metadata }) => metadata.name);
  expect(await names('configmaps')).toEqual(expect.arrayContaining(['shop-east', 'shop-west']));
  expect(await names('serviceaccounts')).toEqual(
    expect.arrayContaining(['web-east', 'web-west', 'worker-east', 'worker-west']),
  );
  expect((await run()).all).toMatch(/ok=6 +changed=0 +unreachable=0 +failed=0/);
});
