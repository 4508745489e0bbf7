import type { KubeObject } from '../../kubernetes/model/object.ts';
import { InputError } from '../../values/errors.ts';
import type { Found, Objects } from './objects.ts';
import { store, type Update } from './store.ts';

export interface ManagedArguments {
  readonly state: 'present' | 'absent' | 'list';
  readonly name?: string | undefined;
}

/** What sets one kind's module apart. A result that has no function here is the reply of `oc get`. */
export interface Managed {
  define(): KubeObject;
  readonly update?: Update;
  listed?(found: Found): unknown;
  stored?(found: Found): unknown;
}

/** The three states of a module that looks after one object. */
export async function manage(objects: Objects, { state, name }: ManagedArguments, managed: Managed): Promise<unknown> {
  const { listed = replyOf, stored = replyOf } = managed;
  if (state === 'list') return listed(await objects.find({ name }));
  if (!name) throw new InputError(`state is ${state}, but name is empty`);
  if (state === 'absent') return objects.remove({ name });
  const { after } = await store(objects.oc, managed.define(), managed.update);
  return stored(objects.found({ name }, [after]));
}

/** The reply with the object itself as `results`, not in a list. */
export function unwrapped({ objects, reply }: Found): object {
  return objects.length > 0 ? { ...reply, results: reply.results[0] } : reply;
}

function replyOf({ reply }: Found): unknown {
  return reply;
}
