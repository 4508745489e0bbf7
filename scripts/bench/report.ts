import type { Measured, Sample, Target } from './workload.ts';

export const HEADER = [
  '| Workload | Ours: median s (range, runs), peak MB | Peer: the same | Ratio | Target |',
  '|---|---|---|---|---|',
];

/** A workload's rows of the Markdown table, and whether it met every target. */
export function rowsOf({ workload, samples }: Measured): { rows: string[]; met: boolean } {
  const of = (name: string): readonly Sample[] => samples.get(name) ?? [];
  const verdicts = workload.targets.map((target, index) => {
    const [ours, peer] = [of(target.ours), of(target.peer)];
    const time = median(ours, target.by) / median(peer, target.by);
    const memory = peak(ours) / peak(peer);
    const goals = goalsOf(target, time, memory);
    if (index === 0 && workload.memoryLimit)
      goals.push([`${workload.memoryLimit} MB`, peak(ours) <= workload.memoryLimit]);
    for (const [figure, limit] of Object.entries((index === 0 && workload.limits) || {})) {
      const most = Math.max(...valuesOf(ours, figure));
      goals.push([`${digits(most)} ${figure}, at most ${limit}`, most <= limit]);
    }
    const less = target.by ? `less ${target.by}` : 'faster';
    const ratio = time < 1 ? `${digits(1 / time)}× ${less}` : `${digits(time)}× its ${target.by ?? 'time'}`;
    const cells = [
      workload.title,
      describe(target.ours, ours, target.by),
      describe(target.peer, peer, target.by),
      `**${ratio}**${'memoryToo' in target ? `, ${digits(memory)}× its memory` : ''}`,
      goals.map(([goal, met]) => `${goal}: ${met ? 'met' : 'MISSED'}`).join('; '),
    ];
    return { row: `| ${cells.join(' | ')} |`, met: goals.every(([, met]) => met) };
  });
  return { rows: verdicts.map(({ row }) => row), met: verdicts.every(({ met }) => met) };
}

export function median(samples: readonly Sample[], figure?: string): number {
  const sorted = valuesOf(samples, figure).sort((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;
}

export function digits(value: number): string {
  return String(Number(value.toPrecision(3)));
}

function goalsOf(target: Target, time: number, memory: number): [goal: string, met: boolean][] {
  if ('timesAtMost' in target)
    return [[`at most ${target.timesAtMost}×`, Math.max(time, target.memoryToo ? memory : 0) <= target.timesAtMost]];
  return target.timesFaster === undefined ? [] : [[`${target.timesFaster}×`, 1 / time >= target.timesFaster]];
}

function peak(samples: readonly Sample[]): number {
  return Math.max(...samples.map(({ megabytes }) => megabytes));
}

function describe(name: string, samples: readonly Sample[], figure: string | undefined): string {
  const values = valuesOf(samples, figure);
  const range = samples.length > 1 ? `${digits(Math.min(...values))}–${digits(Math.max(...values))}, ` : '';
  const middle = digits(median(samples, figure)) + (figure ? ` ${figure}` : '');
  return `${name}: ${middle} (${range}${samples.length}), ${Math.round(peak(samples))}`;
}

function valuesOf(samples: readonly Sample[], figure = 's'): number[] {
  return samples.map(({ figures }) => {
    const value = figures[figure];
    if (value === undefined) throw new Error(`A contender did not print the figure '${figure}'`);
    return value;
  });
}
