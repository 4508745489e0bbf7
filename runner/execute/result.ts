import { splitLines, str } from '../../modules/values/text.ts';
import type { Dict } from '../../modules/values/value.ts';
import type { ActionTraits } from '../actions/resolved.ts';
import { asList } from '../playbook/keywords.ts';

/** Fills in the keys that every result has, and takes out those meant for the runner. */
export function settle(
  raw: Dict,
  action: ActionTraits,
  warn: (message: string) => void,
): { result: Dict; hints: Dict } {
  const result: Dict = new Map();
  const hints: Dict = new Map();
  for (const [key, value] of raw) (str(key).startsWith('_ansible_') ? hints : result).set(key, value);
  for (const warning of asList(result.get('warnings'))) warn(str(warning));
  const lacks = action.lacks?.(result);
  for (const stream of lacks?.includes('lines') ? [] : ['stdout', 'stderr']) {
    const text = result.get(stream);
    if (typeof text === 'string' && !result.has(`${stream}_lines`)) result.set(`${stream}_lines`, splitLines(text));
  }
  if (!result.has('failed') && !lacks?.includes('failed'))
    result.set('failed', !['0', 'None'].includes(str(result.get('rc') ?? 0)));
  if (!result.has('changed')) result.set('changed', false);
  return { result, hints };
}
