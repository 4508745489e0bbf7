import type { Found } from './scan.ts';
import { tooHard } from './scanner.ts';

/** A repeated part of a pattern that holds groups. The group `all${id}` is around its rounds, `one${id}` around each. */
export interface Repeat {
  readonly id: number;
  readonly atom: string;
  /** Python may end it with a round that matches nothing. */
  readonly mayEndEmpty: boolean;
}

/**
 * Where Python leaves a group inside `repeats`, which come outermost first. JavaScript clears it at each round and
 * drops a last round that is empty, so the rounds are matched again, one by one.
 */
export function lastCapture(
  group: string,
  [repeat, ...inner]: readonly Repeat[],
  spans: Found['spans'],
  input: string,
  matchAt: (source: string, from: number) => Found | undefined,
): [number, number] | undefined {
  const [start, end] = (repeat && spans?.[`all${repeat.id}`]) ?? [];
  if (!repeat || start === undefined || end === undefined) return spans?.[group];
  const within = (round: Found['spans']): [number, number] | undefined =>
    lastCapture(group, inner, round, input, matchAt);
  const [lastStart = start] = spans?.[`one${repeat.id}`] ?? [];
  const earlier = (source: string): Found[] | undefined => {
    const rounds: Found[] = [];
    for (let at = start; at !== lastStart; at += rounds.at(-1)?.text.length ?? 0) {
      const round = at < lastStart && matchAt(source, at);
      if (!round || round.text === '') return undefined;
      rounds.push(round);
    }
    return rounds;
  };
  // Where a round gave something back, the rounds after it must be tried too.
  const backtracking = (): string =>
    `${repeat.atom}(?=(?:${repeat.atom.replace(/\(\?<\w+>/g, '(?:')})*[^]{${[...input.slice(lastStart)].length}}$)`;
  const extra = repeat.mayEndEmpty ? matchAt(repeat.atom, end) : undefined;
  const late = (extra?.text === '' && within(extra.spans)) || within(spans);
  return (
    late ?? (earlier(repeat.atom) ?? earlier(backtracking()))?.map((round) => within(round.spans)).findLast(Boolean)
  );
}

export function matchesNothing(atom: string): boolean {
  try {
    return new RegExp(atom, 'u').test('');
  } catch (error) {
    throw tooHard(error);
  }
}
