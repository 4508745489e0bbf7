import { hasStatus } from '../../../modules/kubernetes/client/errors.ts';
import { messageOf } from '../../../modules/values/errors.ts';
import { describeStack } from '../record/format.ts';
import { readLog } from '../record/log.ts';
import { Shelf } from '../record/shelf.ts';
import { type FoundStack, findStacks, journalPrefix } from '../record/store.ts';
import { isRelease, type Reference } from '../reference.ts';
import type { Stack } from '../stack.ts';

type Subject = Reference & { readonly uid: string };

/** Reads the other stacks of the subjects' clusters and of this one's. Gives why one of them needs a subject. */
export async function claimsOfOthers(
  stack: Stack,
  subjects: readonly Subject[],
  warn: (message: string) => void,
): Promise<(subject: Subject) => string | undefined> {
  const claims = new Map<string, string>();
  const unreadable = new Map<string, string>();
  for (const name of new Set(['', ...subjects.map(({ cluster }) => cluster)])) {
    for (const { stack: other, load } of await visibleStacks(stack, name, subjects, warn)) {
      const title = describeStack(other);
      try {
        const record = await load();
        if (record?.id === stack.record.id) continue;
        for (const member of record?.members ?? []) {
          if (!member.orphan) claims.set(identityOf(member), `the stack ${title} also states it`);
        }
        const last = record?.runs.at(-1);
        if (!record || last?.status !== 'running') continue;
        const shelf = new Shelf(stack.clusters.reach(name, stack.context), other);
        for (const line of await readLog(shelf, journalPrefix(record, last))) {
          if ('intent' in line && line.uid)
            claims.set(
              identityOf({ ...line, uid: line.uid }),
              `an unfinished run of the stack ${title} has written to it`,
            );
        }
      } catch (error) {
        warn(
          `Could not tell what the stack ${title} states, so nothing in its namespace is deleted. ${messageOf(error)}`,
        );
        unreadable.set(`${name} ${other.namespace}`, `the stack ${title} may state it, and its record cannot be read`);
      }
    }
  }
  return (subject) => claims.get(identityOf(subject)) ?? unreadable.get(`${subject.cluster} ${subject.namespace}`);
}

async function visibleStacks(
  stack: Stack,
  name: string,
  subjects: readonly Subject[],
  warn: (message: string) => void,
): Promise<FoundStack[]> {
  const cluster = stack.clusters.reach(name, stack.context);
  const refused = (error: unknown): undefined => {
    if (!hasStatus(error, 403)) throw error;
  };
  const all = await findStacks(cluster).catch(refused);
  if (all) return all;
  const theirs = subjects.flatMap((subject) => (subject.cluster === name && subject.namespace) || []);
  const found: FoundStack[] = [];
  const searched: string[] = [];
  for (const namespace of new Set([stack.address.namespace, ...theirs])) {
    const stacks = await findStacks(cluster, namespace).catch(refused);
    found.push(...(stacks ?? []));
    if (stacks) searched.push(namespace);
  }
  const where = searched.length > 0 ? `only in ${searched.join(', ')}` : 'nowhere';
  warn(`You may not list the Secrets of all namespaces${name && ` on ${name}`}, so other stacks were sought ${where}.`);
  return found;
}

function identityOf(subject: Subject): string {
  return isRelease(subject) ? `${subject.namespace} ${subject.name} ${subject.uid}` : subject.uid;
}
