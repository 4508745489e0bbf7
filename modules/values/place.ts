/** A text that was read, and the path or label that errors call it by. */
export interface Source {
  readonly name: string;
  readonly text: string;
}

export interface Place {
  readonly source: Source;
  readonly offset: number;
}

const lineStarts = new WeakMap<Source, number[]>();

/** Both count from 1. */
export function lineAndColumn({ source, offset }: Place): { line: number; column: number } {
  let starts = lineStarts.get(source);
  if (!starts) {
    starts = [0, ...Array.from(source.text.matchAll(/\r\n?|\n/g), (match) => match.index + match[0].length)];
    lineStarts.set(source, starts);
  }
  let [low, high] = [0, starts.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle;
  }
  return { line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
}

/** `file:line:column` */
export function describePlace(place: Place): string {
  const { line, column } = lineAndColumn(place);
  return `${place.source.name}:${line}:${column}`;
}
