import type { Json } from '../../values/json.ts';
import { same, without } from './compare.ts';
import { type Manner, mergeKeyAt, mergeObject, mergeValue, type Position } from './merge.ts';
import { own } from './object.ts';

/** A JSON merge patch: every list is replaced. */
export const MERGE_PATCH: Manner = { list: (_live, stated) => stated };

/** A strategic merge patch: a list with a merge key merges item by item. */
export const STRATEGIC: Manner = {
  list: mergeByKey,
  base: (live, _stated, { shape }) => (shape?.atomic ? {} : live),
};

/** A client-side apply: a strategic merge in which a stated alternative takes the place of a stored one. */
export const APPLY: Manner = {
  list: mergeByKey,
  base: (live, stated, { shape }) => {
    if (shape?.atomic) return {};
    return shape?.displaced ? without(live, shape.displaced(live, stated)) : live;
  },
};

/** The first apply to an object that was made without. Nothing says which items are ours, so the stated list wins. */
export const FIRST_APPLY: Manner = {
  ...APPLY,
  list: (live, stated, position, last) => (position.shape?.shared ? mergeByKey(live, stated, position, last) : stated),
};

/** The oc_* modules: a list gets the stated items. Of these, one that differs is replaced, but a container is merged. */
export const STATED: Manner = {
  list(live, stated, position) {
    const { complete, shared, containers } = position.shape ?? {};
    const holds = (item: Json | undefined, wanted: Json): boolean => same(item, mergeValue(item, wanted, position));
    if (complete) return stated;
    if (shared) return [...live, ...stated.filter((wanted) => !live.some((item) => holds(item, wanted)))];
    return stated.map((wanted, at) => {
      if (!containers) return holds(live[at], wanted) ? (live[at] ?? null) : wanted;
      // Other tasks set parts of a container, such as its variables and mounts.
      const namesake = live.find((item) => own(item, 'name') === own(wanted, 'name'));
      return mergeValue(namesake, wanted, position) ?? null;
    });
  },
  base(live, stated, position) {
    const { complete, displaced } = position.shape ?? {};
    return complete || (displaced && !same(live, mergeObject(live, stated, position))) ? {} : live;
  },
};

/** k8s_status: a list that already has every stated item stays as it is. */
export const INCLUDING: Manner = {
  list: (live, stated) => (stated.every((item) => live.some((kept) => same(kept, item))) ? live : stated),
};

function mergeByKey(live: Json[], stated: Json[], position: Position, last: Json[]): Json[] {
  const key = mergeKeyAt(position);
  if (key === undefined) return stated;
  const [stored, wanted, previous] = [byIdentity(live, key), byIdentity(stated, key), byIdentity(last, key)];
  const merged = Array.from(
    wanted,
    ([identity, item]) => mergeValue(stored.get(identity), item, position, previous.get(identity)) ?? null,
  );
  // The definition's items take their places in its order, and other people's items stay where they are.
  let next = 0;
  const kept = [...stored].flatMap(([identity, item]) => {
    if (wanted.has(identity)) return merged.slice(next, ++next);
    return previous.has(identity) ? [] : [item];
  });
  return [...kept, ...merged.slice(next)];
}

/** A port is known by its protocol too, though the server's merge key leaves that out. Repeats are numbered. */
function byIdentity(items: readonly Json[], key: string): Map<string, Json> {
  const found = new Map<string, Json>();
  for (const item of items) {
    let identity = typeof item === 'string' ? item : `${own(item, key)}/${own(item, 'protocol') ?? 'TCP'}`;
    while (found.has(identity)) identity += '+';
    found.set(identity, item);
  }
  return found;
}
