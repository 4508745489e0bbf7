import { type Change, changeSetOf, type Follower } from '../kubernetes/client/change-set.ts';
import type { ModuleContext } from '../sdk/module.ts';

const collected = new WeakMap<ModuleContext, Change[]>();
const COLLECTOR: Follower = { changed: (change) => void collected.get(change.cluster.context)?.push(change) };

/** The entries that one call makes in the change set, in a list that grows as it writes. */
export function ownChanges(context: ModuleContext): readonly Change[] {
  const changes: Change[] = [];
  collected.set(context, changes);
  changeSetOf(context.session).follow(COLLECTOR);
  return changes;
}
