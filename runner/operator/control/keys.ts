import type { Target } from '../../../modules/kubernetes/model/object.ts';

/** `namespace/name`, with an empty namespace for a kind that has none. */
export function keyOf({ namespace = '', name }: Target): string {
  return `${namespace}/${name}`;
}

export function targetOf(key: string): { readonly namespace: string; readonly name: string } {
  const slash = key.indexOf('/');
  return { namespace: key.slice(0, Math.max(slash, 0)), name: key.slice(slash + 1) };
}
