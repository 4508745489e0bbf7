import { resolve } from 'node:path';
import { ansible, ours, PLAYSHIFT, play, times, versus } from '../parts.ts';
import type { Workload } from '../workload.ts';

const release = (index: number): unknown => ({
  'kubernetes.core.helm': {
    name: `shop-${index}`,
    namespace: '{{ ns }}',
    chart_ref: resolve('playbooks/charts/shop'),
    values: { replicas: 0, greeting: `Welcome to shop ${index}` },
  },
});

export function workloads(): Workload[] {
  return [
    {
      id: 'helm',
      title: '10 unchanged Helm releases',
      files: { 'play.yml': play(times(10, release)) },
      // Releases that playshift did not make carry no note of their chart, so the files themselves are compared.
      seed: ansible().command,
      contenders: [
        ours(),
        { name: 'playshift wrap', command: [...PLAYSHIFT, 'wrap', ...ansible().command] },
        ansible(),
      ],
      targets: [
        { ...versus('ansible-playbook'), timesFaster: 5 },
        { ours: 'playshift wrap', peer: 'ansible-playbook' },
      ],
    },
  ];
}
