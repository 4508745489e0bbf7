import { oneTask, ours, PLAYSHIFT, taskEach, words } from '../parts.ts';
import type { Contender, Workload } from '../workload.ts';

const STACK = ['--stack', 'NAMESPACE/bench', '--prune'];
const plan: Contender = { name: 'playshift plan', command: [...PLAYSHIFT, 'plan', ...words('play.yml')] };
const stacked: Contender = { name: 'playshift run --stack --prune', command: [...ours().command, ...STACK] };

/** A stack's whole life: its first run, an unchanged one, and the undo of the first. */
const life = (count: number): Contender => ({
  name: `${count.toLocaleString('en')} objects`,
  command: [
    ...[
      'sh',
      '-ec',
      'ns=$1; shift; for _ in 1 2; do "$@" run $0 -e ns=$ns --stack $ns/bench --prune; done; "$@" stack undo $ns/bench',
    ],
    ...[`${count}.json`, 'NAMESPACE', ...PLAYSHIFT],
  ],
});

export function workloads(): Workload[] {
  return [
    {
      id: 'stack-unchanged',
      title: '100 unchanged k8s tasks, as a plan and with a stack',
      files: { 'play.yml': taskEach(100) },
      seed: stacked.command,
      contenders: [plan, stacked, ours()],
      targets: [
        { ours: plan.name, peer: ours().name, timesAtMost: 1.5 },
        { ours: stacked.name, peer: ours().name, timesAtMost: 1.3 },
      ],
    },
    {
      id: 'stack-growth',
      title: "A stack's first run, an unchanged run and an undo",
      files: { '5000.json': oneTask(5000), '500.json': oneTask(500) },
      runs: 1,
      contenders: [life(5000), life(500)],
      targets: [{ ours: '5,000 objects', peer: '500 objects', timesAtMost: 10 }],
    },
  ];
}
