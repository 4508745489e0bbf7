import { splitLines, str } from '../../modules/values/text.ts';
import { type Dict, isDict, isTruthy, type Value } from '../../modules/values/value.ts';
import type { ResolvedAction } from '../actions/resolved.ts';
import { isForeign } from '../playbook/actions.ts';
import { asList } from '../playbook/keywords.ts';
import { withMembers } from '../template/marked-text.ts';

/** Fills in the keys that every result has, and takes out those meant for the runner. */
export function settle(
  raw: Dict,
  action: ResolvedAction,
  warn: (message: string) => void,
): { result: Dict; hints: Dict } {
  const result: Dict = new Map();
  const hints: Dict = new Map();
  // Only another's module can echo the runner's own arguments, and ours are spared the walk.
  for (const [key, value] of raw) {
    if (isInternal(key)) hints.set(key, value);
    else result.set(key, isForeign(action) ? withoutInternals(value) : value);
  }
  for (const warning of asList(result.get('warnings'))) warn(str(warning));
  const lacks = action.lacks?.(result);
  for (const stream of lacks?.includes('lines') ? [] : ['stdout', 'stderr']) {
    const text = result.get(stream);
    if (typeof text === 'string' && !result.has(`${stream}_lines`)) result.set(`${stream}_lines`, splitLines(text));
  }
  if (!result.has('failed') && !lacks?.includes('failed'))
    result.set('failed', !['0', 'None'].includes(str(result.get('rc') ?? 0)));
  if (!result.has('changed')) result.set('changed', false);
  if (action.family !== 'action') markException(result);
  return { result, hints };
}

function isInternal(key: Value): boolean {
  return typeof key === 'string' && key.startsWith('_ansible_');
}

function withoutInternals(value: Value): Value {
  const kept =
    isDict(value) && [...value.keys()].some(isInternal)
      ? new Map([...value].filter(([key]) => !isInternal(key)))
      : value;
  return withMembers(kept, withoutInternals);
}

/** Every failed result has an `exception`. This is Ansible's value for it unless tracebacks are turned on. */
export function markException(result: Dict): Dict {
  return isTruthy(result.get('failed') ?? false) && !result.has('exception')
    ? result.set('exception', '(traceback unavailable)')
    : result;
}
