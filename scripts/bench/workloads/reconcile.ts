import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { NODE, PLAYSHIFT } from '../parts.ts';
import type { Contender, Workload } from '../workload.ts';

const FOLDER = resolve('scripts/bench/reconcile');
const OURS = 'playshift operator';

const operator = (scene: string, count: number, name = OURS): Contender => ({
  name,
  command: [NODE, `${FOLDER}/drive.js`, scene, String(count), 'NAMESPACE'],
});

/** The role with the variables that the operator gives it. The peer is spared ansible-runner, the proxy and the status. */
const role = (name: string): string[] => [
  `${FOLDER}/site.yml`,
  '-e',
  JSON.stringify({ plan_name: 'gold', ansible_operator_meta: { name, namespace: 'NAMESPACE' } }),
];

export function workloads(): Workload[] {
  const twenty = `seq 20 | xargs -P ${availableParallelism()} -I NUMBER ansible-playbook "$@"`;
  return [
    {
      id: 'reconcile',
      title: 'A reconcile of a five-task role that changes nothing',
      seed: [...PLAYSHIFT, 'run', ...role('tenant-0')],
      runs: 3,
      contenders: [
        operator('unchanged', 200),
        { name: 'ansible-playbook', command: ['ansible-playbook', ...role('tenant-0')] },
      ],
      targets: [{ ours: OURS, peer: 'ansible-playbook', by: 'CPU s', timesFaster: 100 }],
      limits: { 'idle MB': 80 },
    },
    {
      id: 'reconcile-many',
      title: '1,000 new resources of that role, beside 20',
      runs: 1,
      contenders: [
        operator('many', 1000),
        { name: 'ansible-playbook, for 20', command: ['sh', '-c', twenty, 'sh', ...role('peer-NUMBER')] },
      ],
      targets: [{ ours: OURS, peer: 'ansible-playbook, for 20', timesFaster: 1 }],
      memoryLimit: 250,
    },
    {
      id: 'reconcile-heap',
      title: "The operator's heap after many reconciles",
      runs: 1,
      contenders: [operator('heap', 10_000, '10,000 reconciles'), operator('heap', 1000, '1,000 reconciles')],
      targets: [{ ours: '10,000 reconciles', peer: '1,000 reconciles', by: 'heap MB', timesAtMost: 1.2 }],
    },
  ];
}
