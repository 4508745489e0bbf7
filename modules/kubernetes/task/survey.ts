import type { Api } from '../client/cluster.ts';
import type { KubeObject } from '../model/object.ts';
import type { Known } from '../objects/reconcile.ts';
import type { Task } from './arguments.ts';

/** Reads the objects of one batch together. Every call gives the same answer. */
export type Survey = (api: Api) => Promise<Known | undefined>;

const FEWEST_OBJECTS = 32;
/** Bounds what is fetched for nothing where most of a namespace's objects are not the task's. */
const LISTED_PER_OBJECT = 2;

/** One list in place of a read for each object, where the batch is large and no object waits for another. */
export function surveyFor(task: Task, batch: readonly KubeObject[]): Survey | undefined {
  const { args, wait } = task;
  if (batch.length < FEWEST_OBJECTS || wait || args.concurrency === 1 || args.append_hash) return undefined;
  let known: Promise<Known | undefined> | undefined;
  return (api) => {
    known ??= survey(task, api, batch);
    return known;
  };
}

async function survey({ args }: Task, api: Api, batch: readonly KubeObject[]): Promise<Known | undefined> {
  const { kind, namespaced, verbs } = api.type;
  // A list would fetch Secrets that the task does not name. A kind without `watch`, such as ImageStreamTag, is computed
  // on request, and its list may hold less than a read does.
  if (kind === 'Secret' || !namespaced || !verbs.includes('watch')) return undefined;
  const { namespace } = api.locate(batch[0]?.metadata ?? {});
  // The user may lack the right to list. Any other fault is met again, and reported, by the objects' own reads.
  const page = await api.firstPage({ namespace }, batch.length * LISTED_PER_OBJECT).catch(() => undefined);
  if (!page) return undefined;
  // A create fails if the object has appeared since. A server-side apply would not, so it must look again.
  const absent = page.next || args.server_side_apply ? [] : batch;
  return new Map([
    ...absent.map(({ metadata }) => [metadata.name, undefined] as const),
    ...page.items.map((item) => [item.metadata.name, asRead(item)] as const),
  ]);
}

/** A read of a built-in kind starts with `kind` and `apiVersion`. A custom one has them in its list too. */
function asRead(item: KubeObject): KubeObject {
  const { kind, apiVersion, ...rest } = item;
  return Object.keys(item)[0] === 'metadata' ? { kind, apiVersion, ...rest } : item;
}
