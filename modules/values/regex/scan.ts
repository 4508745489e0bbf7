/** A search for the matches of one pattern. It can be sent to another thread. */
export interface Scan {
  readonly expression: RegExp;
  /** Finds a match that is not empty, where the pattern would rather have an empty one. */
  readonly advancing?: RegExp | undefined;
  readonly text: string;
  readonly from: number;
  readonly limit: number;
}

export interface Found {
  readonly start: number;
  readonly text: string;
  readonly groups: Readonly<Record<string, string | undefined>> | undefined;
  /** Only with the flag `d`. */
  readonly spans: Readonly<Record<string, [number, number] | undefined>> | undefined;
}

/** The matches in Python's order. A thread runs this function's own text, so it may use nothing outside itself. */
export function scan({ expression, advancing, text, from, limit }: Scan): Found[] {
  const all: Found[] = [];
  let [position, wasEmpty] = [from, false];
  while (all.length < limit && position <= text.length) {
    let found: RegExpExecArray | null = null;
    if (wasEmpty) {
      // After an empty match Python tries the same place again, for one that is not empty.
      if (advancing) advancing.lastIndex = position;
      found = advancing?.exec(text) ?? null;
      position += (text.codePointAt(position) ?? 0) > 0xffff ? 2 : 1;
    }
    expression.lastIndex = position;
    found ??= expression.exec(text);
    // V8 can match an assertion between the two halves of one character.
    while (found && (text.codePointAt(found.index - 1) ?? 0) > 0xffff) {
      expression.lastIndex = found.index + 1;
      found = expression.exec(text);
    }
    if (!found) break;
    all.push({ start: found.index, text: found[0], groups: found.groups, spans: found.indices?.groups });
    position = found.index + found[0].length;
    wasEmpty = found[0] === '';
  }
  return all;
}
