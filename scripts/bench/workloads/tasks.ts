import { resolve } from 'node:path';
import {
  ansible,
  configMap,
  NODE,
  oneTask,
  ours,
  PLAYSHIFT,
  play,
  setFacts,
  taskEach,
  times,
  versus,
} from '../parts.ts';
import type { Contender, Workload } from '../workload.ts';

const OPERATOR = resolve('scripts/bench/operator/site.yml');

const bare = (count: number): Contender => ({
  name: 'bare GETs',
  command: [NODE, resolve('scripts/bench/bare-gets.cjs'), 'NAMESPACE', String(count)],
});
const kubectl: Contender = {
  name: 'kubectl apply',
  command: ['kubectl', 'apply', '--server-side', '--force-conflicts', '-n', 'NAMESPACE', '-f', 'list.json'],
};
const IDLE_ANSIBLE: Contender = {
  ...ansible('idle.yml'),
  name: 'Ansible doing nothing',
  env: { ANSIBLE_ACTION_PLUGINS: resolve('scripts/bench/floor') },
};

function tenfold(
  id: string,
  what: string,
  make: (count: number) => unknown,
  rest: Partial<Workload> = {},
  flags = (_size: string): string[] => [],
): Workload {
  const sized = (size: string, name: string): Contender => ({
    name,
    command: [...ours(`${size}.yml`).command, ...flags(size)],
  });
  return {
    id,
    title: `Ten times the ${what}`,
    ...rest,
    files: { 'small.yml': make(1000), 'large.yml': make(10_000), ...rest.files },
    contenders: [sized('large', '10,000'), sized('small', '1,000')],
    targets: [{ ours: '10,000', peer: '1,000', timesAtMost: 12, memoryToo: true }],
  };
}

/** `delayed` is a kubeconfig that reaches the cluster through the delaying proxy. */
export function workloads(delayed: string): Workload[] {
  const manifests = {
    'play.yml': oneTask(200),
    'list.json': { apiVersion: 'v1', kind: 'List', items: times(200, configMap) },
  };
  const hosts = (count: number): unknown => ({
    all: { hosts: Object.fromEntries(times(count, (index) => [`host-${index}`, { index }])) },
  });
  const slow = (contender: Contender): Contender => ({ ...contender, env: { KUBECONFIG: delayed } });
  return [
    {
      id: 'tasks-20',
      title: '20 unchanged k8s tasks',
      files: {
        'play.yml': taskEach(20),
        'idle.yml': play(times(20, (index) => ({ idle: { namespace: '{{ ns }}', definition: configMap(index) } }))),
      },
      seed: ours().command,
      contenders: [
        ours(),
        { name: 'playshift wrap', command: [...PLAYSHIFT, 'wrap', ...ansible().command] },
        ansible(),
        IDLE_ANSIBLE,
      ],
      targets: [
        { ...versus('ansible-playbook'), timesFaster: 60 },
        { ours: 'playshift wrap', peer: 'ansible-playbook', timesFaster: 15 },
        { ours: 'playshift wrap', peer: IDLE_ANSIBLE.name },
      ],
    },
    {
      id: 'tasks-100',
      title: '100 unchanged k8s tasks',
      files: { 'play.yml': taskEach(100) },
      seed: ours().command,
      contenders: [ours(), bare(100), ansible()],
      targets: [
        { ...versus('ansible-playbook'), timesFaster: 200 },
        { ...versus('bare GETs'), timesAtMost: 2 },
      ],
      memoryLimit: 100,
    },
    {
      id: 'objects-100',
      title: '100 unchanged objects in one task',
      files: { 'play.yml': oneTask(100) },
      seed: ours().command,
      contenders: [ours(), ansible()],
      targets: [{ ...versus('ansible-playbook'), timesFaster: 8 }],
    },
    {
      id: 'objects-new',
      title: '200 new objects in one task',
      files: manifests,
      fresh: true,
      contenders: [ours(), kubectl],
      targets: [{ ...versus(kubectl.name), timesFaster: 1 }],
    },
    {
      id: 'objects-unchanged',
      title: '200 unchanged objects in one task',
      files: manifests,
      seed: kubectl.command,
      contenders: [ours(), kubectl],
      targets: [{ ...versus(kubectl.name), timesFaster: 1.5 }],
    },
    {
      id: 'operator-first',
      title: 'An operator-style role, first run',
      fresh: true,
      contenders: [ours(OPERATOR), ansible(OPERATOR)],
      targets: [{ ...versus('ansible-playbook'), timesFaster: 40 }],
    },
    {
      id: 'operator-second',
      title: 'An operator-style role, second run',
      seed: ours(OPERATOR).command,
      contenders: [ours(OPERATOR), ansible(OPERATOR)],
      targets: [{ ...versus('ansible-playbook'), timesFaster: 40 }],
    },
    {
      id: 'set-fact',
      title: '200 set_fact tasks',
      files: { 'play.yml': setFacts(200) },
      contenders: [ours(), ansible()],
      targets: [{ ...versus('ansible-playbook'), timesFaster: 40 }],
    },
    {
      id: 'debug',
      title: 'One debug task',
      files: { 'play.yml': play([{ debug: { msg: 'hello' } }]) },
      contenders: [ours(), { name: 'node -e 0', command: [NODE, '-e', '0'] }],
      targets: [{ ...versus('node -e 0'), timesAtMost: 5 }],
    },
    {
      id: 'oc-obj',
      title: 'One standalone oc_obj call',
      files: {
        'play.yml': oneTask(1),
        'args.json': { state: 'list', kind: 'configmap', name: 'config-0', namespace: 'NAMESPACE' },
      },
      seed: ours().command,
      contenders: [
        { name: 'oc_obj', command: [resolve('dist/modules/oc_obj'), 'args.json'] },
        { name: 'oc get', command: ['oc', 'get', 'configmap', 'config-0', '-n', 'NAMESPACE', '-o', 'json'] },
      ],
      targets: [{ ours: 'oc_obj', peer: 'oc get', timesAtMost: 1.25 }],
    },
    {
      id: 'delay',
      title: '20 unchanged k8s tasks, 30 ms away',
      files: { 'play.yml': taskEach(20) },
      seed: ours().command,
      contenders: [ours(), bare(20), ansible()].map(slow),
      targets: [versus('ansible-playbook'), versus('bare GETs')],
    },
    {
      id: 'check',
      title: 'Checking 1,000 tasks',
      files: { 'play.yml': taskEach(1000) },
      contenders: [
        { name: 'playshift check', command: [...PLAYSHIFT, 'check', 'play.yml'] },
        { name: '--syntax-check', command: ['ansible-playbook', '--syntax-check', 'play.yml'] },
      ],
      targets: [{ ours: 'playshift check', peer: '--syntax-check' }],
    },
    tenfold('more-tasks', 'tasks', setFacts),
    tenfold('more-items', 'loop items', (count) =>
      play([{ set_fact: { last: '{{ item }}' }, loop: `{{ range(${count}) | list }}`, register: 'looped' }]),
    ),
    tenfold(
      'more-hosts',
      'hosts',
      () =>
        play([{ set_fact: { next: '{{ index + 1 }}' } }, { debug: { msg: '{{ hostvars[groups.all[0]].next }}' } }], {
          hosts: 'all',
        }),
      { files: { 'small-hosts.json': hosts(1000), 'large-hosts.json': hosts(10_000) } },
      (size) => ['-i', `${size}-hosts.json`],
    ),
    tenfold('more-variables', 'variables', (count) =>
      play(
        times(100, (index) => ({ debug: { var: `value_${index}` } })),
        { vars: Object.fromEntries(times(count, (index) => [`value_${index}`, `{{ ${index} }}`])) },
      ),
    ),
    tenfold('more-objects', 'objects', oneTask, { seed: ours('large.yml').command }),
    {
      id: 'info',
      title: 'k8s_info of 10,000 ConfigMaps',
      files: {
        'seed.yml': oneTask(10_000),
        'play.yml': play([
          { 'kubernetes.core.k8s_info': { kind: 'ConfigMap', namespace: '{{ ns }}' }, register: 'found' },
          { assert: { that: 'found.resources | length >= 10000' } },
        ]),
      },
      seed: ours('seed.yml').command,
      contenders: [ours(), ansible()],
      targets: [versus('ansible-playbook')],
      memoryLimit: 300,
    },
  ];
}
