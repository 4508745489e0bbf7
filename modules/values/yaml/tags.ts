import { isDict, tuple, type Value } from '../value.ts';

/** The tags that change what a collection is. Each gives `undefined` for one that is not of its type. */
export const COLLECTION_TYPES: ReadonlyMap<string, (value: Value) => Value | undefined> = new Map([
  ['!!set', (value: Value) => (isDict(value) ? [...value.keys()] : undefined)],
  ['!!omap', pairsOf],
  ['!!pairs', pairsOf],
]);

export const COLLECTION_TAGS = new Set(['', '!', '!unsafe', '!!map', '!!seq', ...COLLECTION_TYPES.keys()]);

/** It may be a password that starts with `!`, so only a tag that is known elsewhere is named. */
export function unknownTag(tag: string): string {
  return /^!(vault|!(python\/\S*|map|seq|set|omap|pairs))$/.test(tag)
    ? `the tag ${tag} cannot be used here`
    : 'unknown tag. Quote text that starts with !';
}

export function shortTag(tag: string): string {
  return tag.replace(/^!<tag:yaml\.org,2002:(.*)>$/, '!!$1');
}

function pairsOf(value: Value): Value[] | undefined {
  if (!Array.isArray(value)) return undefined;
  const pairs = value.flatMap((item) => (isDict(item) && item.size === 1 ? Array.from(item, tuple) : []));
  return pairs.length === value.length ? pairs : undefined;
}
