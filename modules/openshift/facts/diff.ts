import type { AttributeDiff } from '../../sdk/files/attributes.ts';
import { equals } from '../../values/equality.ts';
import { toJsonObject } from '../../values/json.ts';
import { str } from '../../values/text.ts';
import { type Dict, isDict, type Value } from '../../values/value.ts';

/** Facts that hold credentials, by their usual names. */
const SECRET = /secret|password|_key$|_token$|identity_providers|htpasswd/i;

/** The stored facts before and after, without the values of the secret ones. */
export function factDiff(before: Dict, after: Dict): AttributeDiff {
  return {
    before: toJsonObject(masked(before, after, '*** (before)')),
    after: toJsonObject(masked(after, before, '*** (after)')),
  };
}

function masked(facts: Dict, other: Value | undefined, different: string): Dict {
  return new Map(
    Array.from(facts, ([name, value]): [Value, Value] => {
      const counterpart = isDict(other) ? other.get(name) : undefined;
      if (SECRET.test(str(name))) return [name, equals(value, counterpart ?? null) ? '***' : different];
      return [name, isDict(value) ? masked(value, counterpart, different) : value];
    }),
  );
}
