import { keyIn } from '../../modules/values/equality.ts';
import type { Dict, Value } from '../../modules/values/value.ts';
import { bare } from './marked-text.ts';
import { hashable } from './operators/sequence.ts';
import { VaultText } from './vault-text.ts';

/** For a dict, the `!vault` values behind its keys, which are strings. */
export const vaultKeys = new WeakMap<Dict, Map<Value, VaultText>>();

/** The key under which `dict` is to hold a value. */
export function newKey(dict: Dict, given: Value): Value {
  const key = keyIn(dict, hashable(bare(given)));
  if (typeof given === 'object' && !dict.has(key)) markKey(dict, given);
  return key;
}

export function markKey(dict: Dict, key: Value | undefined): void {
  if (key instanceof VaultText) vaultKeys.set(dict, (vaultKeys.get(dict) ?? new Map()).set(key.resolve(), key));
}

/** Lets a copy have the marked keys of its source. */
export function withKeysOf(source: Dict, copy: Dict): Dict {
  const keys = vaultKeys.get(source);
  if (keys) vaultKeys.set(copy, new Map([...keys, ...(vaultKeys.get(copy) ?? [])]));
  return copy;
}
