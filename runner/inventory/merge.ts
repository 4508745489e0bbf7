import { type Dict, isDict } from '../../modules/values/value.ts';

/** As `hash_behaviour = merge` combines two dicts. */
export function mergeDicts(weak: Dict, strong: Dict): Dict {
  const merged = new Map(weak);
  for (const [key, value] of strong) {
    const earlier = merged.get(key);
    merged.set(key, isDict(earlier) && isDict(value) ? mergeDicts(earlier, value) : value);
  }
  return merged;
}
