import { expect, test } from 'vitest';
import { obstacle } from '../../runner/sandbox/kubelet/placement.ts';

const affinity = (...nodeSelectorTerms) => ({
  affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } },
});
const label = (key, operator, ...values) => ({ matchExpressions: [{ key, operator, values }] });
const tainted = (effect) => ({ taints: [{ key: 'team', value: 'a', effect }] });

test.each([
  ['a plain pod', {}, {}, undefined],
  ['a cordon', {}, { unschedulable: true }, 'cordoned'],
  ['a tolerated cordon', { tolerations: [{ operator: 'Exists' }] }, { unschedulable: true }, undefined],
  ['a taint', {}, tainted('NoSchedule'), 'team'],
  ['a taint that is only a preference', {}, tainted('PreferNoSchedule'), undefined],
  ['a tolerated taint', { tolerations: [{ key: 'team', value: 'a' }] }, tainted('NoExecute'), undefined],
  ['a toleration of another value', { tolerations: [{ key: 'team', value: 'b' }] }, tainted('NoExecute'), 'team'],
  ['a selector that matches', { nodeSelector: { cores: '4' } }, {}, undefined],
  ['a selector that does not', { nodeSelector: { cores: '8' } }, {}, 'cores=8'],
  ['one term of two', affinity(label('gpu', 'Exists'), label('cores', 'Gt', '2')), {}, undefined],
  ['no term', affinity(label('cores', 'NotIn', '4'), label('cores', 'Lt', '4'), {}), {}, 'affinity'],
  [
    'another name',
    affinity({ matchFields: [{ key: 'metadata.name', operator: 'In', values: ['b'] }] }),
    {},
    'affinity',
  ],
])('placement with %s', (_name, pod, spec, cause) => {
  const found = obstacle({ spec: pod }, { metadata: { name: 'a', labels: { cores: '4' } }, spec });
  expect(found).toEqual(cause && expect.stringContaining(cause));
});
