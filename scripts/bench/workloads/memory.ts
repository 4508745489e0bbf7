import { resolve } from 'node:path';
import { NODE, ours, play } from '../parts.ts';
import type { Contender, Workload } from '../workload.ts';

const manyRuns = (count: number): Contender => ({
  name: `${count.toLocaleString('en')} runs`,
  command: [NODE, '--expose-gc', resolve('scripts/bench/many-runs.js'), 'play.yml', String(count)],
});

export function workloads(): Workload[] {
  const growing = (count: number): unknown =>
    play([
      {
        set_fact: {
          names: '{{ names | default([]) + [item] }}',
          sizes: "{{ sizes | default({}) | combine({'key' ~ item: item}) }}",
        },
        loop: `{{ range(${count}) | list }}`,
      },
    ]);
  return [
    {
      id: 'growing-facts',
      title: 'A set_fact loop that grows a list and a dict',
      files: { 'large.yml': growing(10_000), 'small.yml': growing(1000) },
      runs: 3,
      contenders: [ours('large.yml', '10,000'), ours('small.yml', '1,000')],
      targets: [{ ours: '10,000', peer: '1,000' }],
      memoryLimit: 256,
    },
    {
      id: 'many-runs',
      title: 'The heap after many runs in one process, with changing variables',
      files: {
        'play.yml': play(
          [
            { set_fact: { title: "{{ name_of_run }}: {{ notes | select('search', 'run ' ~ run) | length }}" } },
            { assert: { that: "title == 'run-' ~ run ~ ': 50'" } },
          ],
          { vars_files: ['changing.json'] },
        ),
      },
      runs: 1,
      contenders: [manyRuns(5000), manyRuns(500)],
      targets: [{ ours: '5,000 runs', peer: '500 runs', by: 'heap MB', timesAtMost: 1.2 }],
    },
  ];
}
