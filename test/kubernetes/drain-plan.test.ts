import { expect, test } from 'vitest';
import { planDrain } from '../../modules/kubernetes/pods/drain-plan.ts';

const owned = (kind) => ({ metadata: { ownerReferences: [{ kind }] } });
const SCRATCH = { spec: { volumes: [{ emptyDir: {} }] } };

test.each([
  ["a ReplicaSet's pod", owned('ReplicaSet'), {}, 'removed'],
  ['a bare pod', {}, {}, 'refused'],
  ['a bare pod with force', {}, { force: true }, 'removed'],
  ['a finished pod', { ...SCRATCH, status: { phase: 'Succeeded' } }, {}, 'removed'],
  ['a mirror pod', { metadata: { annotations: { 'kubernetes.io/config.mirror': 'a' } } }, {}, 'left'],
  ["a DaemonSet's pod", owned('DaemonSet'), { force: true }, 'refused'],
  [
    "an ignored DaemonSet's pod with local data",
    { ...owned('DaemonSet'), ...SCRATCH },
    { ignore_daemonsets: true },
    'left',
  ],
  ['local data', { ...owned('Job'), ...SCRATCH }, { force: true }, 'refused'],
  ['local data that may go', { ...owned('Job'), ...SCRATCH }, { delete_emptydir_data: true }, 'removed'],
])('%s', (_name, pod, permissions, fate) => {
  const { remove, refusals } = planDrain([{ metadata: {}, ...pod }], permissions);
  expect(refusals.length > 0 ? 'refused' : remove.length > 0 ? 'removed' : 'left').toBe(fate);
});
