/** A text that was read, and the path or label that errors call it by. */
export interface Source {
  readonly name: string;
  readonly text: string;
}

export interface Place {
  readonly source: Source;
  readonly offset: number;
}

/** A mistake in a user's input. `message` is the cause alone; whoever reports it adds the place. */
export class InputError extends Error {
  constructor(
    message: string,
    public place?: Place,
  ) {
    super(message);
  }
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

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The message, after its place if it has one. It never quotes the source, which may hold secrets. */
export function describeError(error: unknown): string {
  const place = error instanceof InputError ? error.place : undefined;
  return place ? `${describePlace(place)}: ${messageOf(error)}` : messageOf(error);
}
