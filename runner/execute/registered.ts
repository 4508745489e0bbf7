import { type Dict, dictAt } from '../../modules/values/value.ts';
import type { TaskOutcome } from './outcome.ts';

/** A result as its variable holds it: a `!vault` value that it only passes on is one again. */
export function registered({ result, hints, items, marked }: TaskOutcome): Dict {
  const members = [...(hints ? dictAt(hints, '_ansible_marked') : []), ...(marked ?? [])];
  const results = items?.map(registered);
  if (results?.some((part, index) => part !== items?.[index]?.result)) members.push(['results', results]);
  return members.length === 0 ? result : new Map([...result, ...members]);
}
