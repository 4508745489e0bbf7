import { maskResult } from '../../modules/kubernetes/model/mask.ts';
import { str } from '../../modules/values/text.ts';
import { type Dict, dictOf, isDict, type Value } from '../../modules/values/value.ts';
import type { ResultEvent } from '../execute/events.ts';

const NEVER_SHOWN = ['failed', 'skipped', 'invocation', 'warnings', 'exception', 'diff'];

/** A result as reports show it. Only `debug`, which was asked to, shows a Secret's data. */
export function shownResult({ result, task, status }: ResultEvent): Dict {
  const shown = without(result, NEVER_SHOWN);
  if (task.module !== 'debug' || status === 'skipped' || result.has('censored')) return maskResult(shown);
  return result.has('msg')
    ? dictOf({ msg: result.get('msg') ?? null })
    : without(shown, ['changed', 'ansible_loop_var']);
}

export function shownLabel(label: Value): string {
  return str(isDict(label) || Array.isArray(label) ? (maskResult(dictOf({ label })).get('label') ?? null) : label);
}

function without(result: Dict, keys: readonly Value[]): Dict {
  return new Map([...result].filter(([key]) => !keys.includes(key)));
}
