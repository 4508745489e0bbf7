import type { Cluster } from '../../modules/kubernetes/client/cluster.ts';
import { hasStatus } from '../../modules/kubernetes/client/errors.ts';
import { messageOf } from '../../modules/values/errors.ts';
import type { JsonObject } from '../../modules/values/json.ts';
import { requireStack } from './manage.ts';
import { describeStack, FORMAT, type Member, type RunRecord } from './record/format.ts';
import { findStacks } from './record/store.ts';
import { describe } from './reference.ts';
import type { Stack } from './stack.ts';

/** One answer in both of its forms. */
export interface View {
  readonly lines: readonly string[];
  readonly json: JsonObject;
}

/** The stacks of a namespace or of all. For someone who may not list them all, those of the context's. */
export async function listStacks(cluster: Cluster, namespace: string | undefined): Promise<View> {
  const found = await findStacks(cluster, namespace).catch((error: unknown) => {
    if (namespace || !hasStatus(error, 403)) throw error;
    cluster.context.warn(
      `You may not list the Secrets of all namespaces, so these are the stacks of ${cluster.namespace}.`,
    );
    return findStacks(cluster, cluster.namespace);
  });
  const stacks: JsonObject[] = [];
  const rows = [['STACK', 'OBJECTS', 'LAST CHANGE', 'STATUS']];
  for (const { stack, load } of found) {
    try {
      const { members = [], runs = [] } = (await load()) ?? {};
      const last = runs.at(-1);
      stacks.push({ ...stack, objects: members.length, lastRun: last && runFields(last) });
      rows.push([describeStack(stack), String(members.length), last?.started ?? '-', last?.status ?? '-']);
    } catch (error) {
      stacks.push({ ...stack, error: messageOf(error) });
      rows.push([describeStack(stack), '-', '-', messageOf(error)]);
    }
  }
  return { lines: found.length > 0 ? table(rows) : ['There are no stacks.'], json: { stacks } };
}

/** A stack's objects and history. */
export async function showStack(stack: Stack): Promise<View> {
  await stack.load();
  requireStack(stack);
  const { server } = stack.home.connection;
  const members = [...stack.members.values()];
  const { runs } = stack.record;
  const last = runs.at(-1);
  if (last?.status === 'running' && !(await stack.isBusy())) last.status = 'killed';
  const objects = members.map(
    ({ cluster, apiVersion, kind, namespace = null, name, uid, owned, orphan = false, task }) => ({
      ...{ cluster: cluster || server, apiVersion, kind, namespace, name, uid, owned, orphan, task },
    }),
  );
  const lines = [
    `Stack ${stack.title} on ${server}`,
    '',
    ...table([
      ['OBJECT', 'STATE', 'TASK'],
      ...members.map((member) => [describe(member), stateOf(member), member.task]),
    ]),
    '',
    ...table([
      ['RUN', 'STARTED', 'STATUS', 'CHANGES', 'BY'],
      ...runs.map((run) => [String(run.number), run.started, run.status, run.summary, run.by]),
    ]),
  ];
  const { namespace, name } = stack.address;
  return { lines, json: { format: FORMAT, namespace, name, cluster: server, objects, history: runs.map(runFields) } };
}

function stateOf({ owned, orphan }: Member): string {
  return `${owned ? 'owned' : 'not owned'}${orphan ? ', orphan' : ''}`;
}

function runFields({ number, started, by, status, summary, lasting }: RunRecord): JsonObject {
  return { number, started, by, status, summary, cannotGoBack: lasting };
}

function table(rows: readonly string[][]): string[] {
  const widths = rows[0]?.map((_, at) => rows.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0)) ?? [];
  return rows.map((row) =>
    row
      .map((cell, at) => cell.padEnd(widths[at] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
