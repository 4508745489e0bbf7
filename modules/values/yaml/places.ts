import type { Place, Source } from '../place.ts';
import type { Dict, Value } from '../value.ts';

/** Where a list or dict was written. Entries go by key, or by index in a list. */
export interface Layout {
  readonly source: Source;
  readonly offset: number;
  readonly entries: Map<Value, { readonly key: number; readonly value: number }>;
}

export const layouts = new WeakMap<Dict | Value[], Layout>();

/** Where a list or dict starts, if it was loaded with `places`. */
export function placeOf(container: Dict | Value[]): Place | undefined {
  return layouts.get(container);
}

export function placeOfKey(container: Dict | Value[], key: Value): Place | undefined {
  const layout = layouts.get(container);
  return layout && { source: layout.source, offset: layout.entries.get(key)?.key ?? layout.offset };
}

export function placeOfValue(container: Dict | Value[], key: Value): Place | undefined {
  const layout = layouts.get(container);
  return layout && { source: layout.source, offset: layout.entries.get(key)?.value ?? layout.offset };
}
