import { dirname, resolve } from 'node:path';
import { ansible, configMap, k8s, NODE, ours, PLAYSHIFT, play, taskEach, times, versus } from '../parts.ts';
import type { Contender, Target, Workload } from '../workload.ts';

const WRAPPED: Contender = { name: 'playshift wrap', command: [...PLAYSHIFT, 'wrap', ...ansible().command] };

/** `path` is where the host's tasks look for Node. */
function onBastion(id: string, title: string, path: string, target: Partial<Target>): Workload {
  const remote = ({ name, command }: Contender): Contender => ({
    name,
    command: [resolve('scripts/bench/bastion.sh'), ...command],
    env: { HOST_PATH: path },
  });
  const environment = { PATH: '{{ host_path }}', KUBECONFIG: "{{ lookup('env', 'KUBECONFIG') }}" };
  const tasks = times(20, (index) => k8s(configMap(index)));
  return {
    id,
    title,
    files: { 'seed.yml': taskEach(20), 'play.yml': play(tasks, { hosts: 'bastion', environment }) },
    seed: ours('seed.yml').command,
    contenders: [WRAPPED, ansible()].map(remote),
    targets: [{ ours: WRAPPED.name, peer: 'ansible-playbook', ...target }],
  };
}

export function workloads(): Workload[] {
  const setting = (index: number): unknown => ({
    'community.general.ini_file': { path: './app.ini', section: 'main', option: `key${index}`, value: String(index) },
  });
  const service = (index: number): unknown[] => [
    `service${index}`,
    { port: index, labels: { a: 'b' }, hosts: ['x', 'y'] },
  ];
  const withFilter = (contender: Contender): Contender => ({
    ...contender,
    env: { ANSIBLE_FILTER_PLUGINS: resolve('scripts/bench/python/filter_plugins') },
  });
  return [
    {
      id: 'python-module',
      title: '20 calls of a Python module, ini_file',
      files: { 'play.yml': play(times(20, setting)) },
      seed: ours().command,
      contenders: [ours(), ansible()],
      targets: [{ ...versus('ansible-playbook'), timesFaster: 4 }],
    },
    {
      id: 'python-filter',
      title: 'A Python filter given a dict of 1,000 entries, 1,000 times',
      files: {
        'big.json': Object.fromEntries(times(1000, service)),
        'play.yml': play([
          { set_fact: { big: "{{ lookup('file', 'big.json') | from_json }}" } },
          { debug: { msg: '{% for name in big %}{{ (big | pick(name)).port }}{% endfor %}' } },
        ]),
      },
      contenders: [ours(), ansible()].map(withFilter),
      targets: [{ ...versus('ansible-playbook'), timesFaster: 1 }],
    },
    onBastion('bastion', '20 unchanged k8s tasks on an SSH host', dirname(NODE), { timesFaster: 5 }),
    onBastion('bastion-no-node', 'The same on a host without Node', '/nowhere', {}),
  ];
}
