import { resolve } from 'node:path';
import { ansible, k8s, ours, PLAYSHIFT, play, versus, words } from '../parts.ts';
import type { Contender, Target, Workload } from '../workload.ts';

const LAG = 's after the change';
const NOW = 'now().timestamp()';
const BOOTSTRAP = resolve('scripts/bench/bootstrap/site.yml');

/** Another process makes the change, and the playbook leaves its figure in a file. */
function besideChange({ name, command }: Contender): Contender {
  const changer = [...PLAYSHIFT, 'run', ...words('change.yml')];
  const own = changer.map((_word, index) => `"$${index + 1}"`).join(' ');
  const script = `${own} & shift ${changer.length}; "$@" && wait && cat figures`;
  return { name, command: ['sh', '-c', script, 'sh', ...changer, ...command] };
}

function bootstrap(id: string, title: string, flags: readonly string[], target: Partial<Target>): Workload {
  const contenders = [ours(BOOTSTRAP), ansible(BOOTSTRAP)].map(({ name, command }) => ({
    name,
    command: [...command, ...flags],
  }));
  return { id, title, fresh: true, runs: 5, contenders, targets: [{ ...versus('ansible-playbook'), ...target }] };
}

export function workloads(): Workload[] {
  const ready = { kind: 'ConfigMap', metadata: { name: 'ready', annotations: { at: `{{ ${NOW} | string }}` } } };
  const lag = `{{ ${NOW} - (found.resources[0].metadata.annotations.at | float) }}`;
  return [
    {
      id: 'polling',
      title: 'k8s_info with until and a delay of 10 s',
      files: {
        'change.yml': play([{ pause: { seconds: 4 } }, k8s(ready)]),
        'play.yml': play([
          {
            'kubernetes.core.k8s_info': { kind: 'ConfigMap', namespace: '{{ ns }}', name: 'ready' },
            register: 'found',
            until: 'found.resources | length == 1',
            delay: 10,
          },
          { copy: { dest: './figures', content: `\nfigures: {"${LAG}": ${lag}}\n` } },
        ]),
      },
      fresh: true,
      runs: 5,
      contenders: [ours(), ansible()].map(besideChange),
      targets: [{ ...versus('ansible-playbook'), by: LAG }],
      limits: { [LAG]: 0.3 },
    },
    bootstrap('bootstrap', 'A platform bootstrap', [], { timesFaster: 20 }),
    bootstrap(
      'bootstrap-custom',
      'The same, with objects of a kind that it has just defined',
      ['-e', 'monitored=true'],
      {},
    ),
  ];
}
