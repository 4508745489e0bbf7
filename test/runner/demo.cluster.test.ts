import { join } from 'node:path';
import { expect, test } from 'vitest';
import { api } from '../support/cluster.ts';
import { playshift, ROOT } from '../support/playshift.ts';

test('the demo rolls a Deployment and then changes nothing', async () => {
  const { all, exitCode } = await playshift(['run', join(ROOT, 'playbooks/demo.yml')]);
  expect(exitCode, all).toBe(0);
  expect(all).toContain('All four tasks were unchanged.');
  const { spec, metadata } = await api('GET', '/apis/apps/v1/namespaces/demo/deployments/shop');
  expect([spec.replicas, metadata.annotations['deployment.kubernetes.io/revision']]).toEqual([3, '2']);
});
