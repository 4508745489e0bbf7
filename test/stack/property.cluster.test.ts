import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { startFront } from '../kubernetes/front.ts';
import { api, cluster } from '../support/cluster.ts';
import { KINDS, scenario } from './generated.ts';
import { actions, FAIL, project } from './project.ts';

const SEED = Number(process.env.STACK_SEED ?? 1);
const CASES = Number(process.env.STACK_CASES ?? 3);
const scenarios = fc.sample(scenario, { seed: SEED, numRuns: CASES, unbiased: true });

test.each(scenarios.map((one, index) => [index, one]))(
  `seed ${SEED}, case %i: a plan equals its run, prunes only the stack's own, and can be taken back`,
  async (_index, { foreign, first, second, replaced, faults, share, landing }) => {
    const site = await project();
    const { stack, start, exits, manage } = site;
    let decide = () => undefined;
    const front = await startFront(cluster(), (request) => decide(request));
    onTestFinished(front.close);
    writeFileSync(join(site.cwd, 'front'), JSON.stringify(front.kubeconfig));
    const through = (command, tasks, ...flags) =>
      start(command, tasks, ['--stack', stack, '--prune', ...flags], { env: { KUBECONFIG: join(site.cwd, 'front') } });
    const history = async () => JSON.parse(await manage('show', ['--output', 'json'])).history;

    for (const object of foreign) await site.create(object);
    const theirs = new Set(Object.keys(await stateOf(site)));
    await site.run(first);
    const old = await site.get(replaced.kind, replaced.name);
    if (old) {
      await site.remove(replaced.kind, replaced.name);
      await site.create({
        ...contentOf(old),
        kind: old.kind,
        apiVersion: old.apiVersion,
        metadata: { ...contentOf(old).metadata, name: replaced.name },
      });
      theirs.add(`${replaced.kind} ${replaced.name}`);
    }
    const before = await stateOf(site);
    // The first playbook may have deleted one of theirs, and then there is nothing left of it.
    for (const key of theirs) if (!before[key]) theirs.delete(key);

    const writes = [];
    decide = ({ method, path, query }) => {
      if (method !== 'GET' && !query.has('dryRun')) writes.push(path);
    };
    const plan = JSON.parse((await exits(through('plan', second, '--output', 'json'))).stdout);
    expect([writes, plan.notPredicted, await stateOf(site)]).toEqual([[], [], before]);

    let count = 0;
    decide = () => {
      const fault = faults[count++];
      return typeof fault === 'string' ? { reset: fault } : fault && { status: fault };
    };
    const { stdout } = await exits(through('run', second));
    const after = await stateOf(site);
    const pruned = Array.from(stdout.matchAll(/pruned (\w+) \S+\/(\S+)/g), ([, kind, name]) => `${kind} ${name}`);
    expect(actions(plan).sort()).toEqual(changesBetween(before, after, pruned));
    for (const { kind, name, diff } of plan.changes) {
      if (kind !== 'Secret' && after[`${kind} ${name}`])
        expect(shows(await site.get(kind, name), diff.after), `${kind} ${name}`).toBe(true);
    }
    expect(pruned.filter((key) => theirs.has(key))).toEqual([]);
    if (/, run \d+: /.test(stdout)) await manage('undo', ['--timeout', '0']);
    expect(contents(await stateOf(site))).toEqual(contents(before));

    const runs = (await history()).length;
    const requests = count - faults.slice(0, count).filter(Boolean).length;
    const fatal = Math.floor(share * requests);
    count = 0;
    const doomed = through('run', second);
    const kill = () => doomed.kill('SIGKILL');
    decide = () => {
      if (count++ < fatal) return undefined;
      if (landing && count === fatal + 1) return { after: kill };
      if (!landing) kill();
      return { stall: true };
    };
    await doomed;
    await site.remove('Lease', 'playshift.app');
    if ((await history()).length > runs) await manage('undo', ['--timeout', '0']);
    expect(contents(await stateOf(site))).toEqual(contents(before));

    count = 0;
    const refused =
      Math.floor(share * plan.changes.filter(({ action, kind }) => action !== 'prune' && kind !== 'Secret').length) - 1;
    decide = ({ method, path }) =>
      method !== 'GET' && !/lease|secrets/.test(path) && count++ === refused ? { status: 403 } : undefined;
    await exits(through('run', [...second, FAIL], '--rollback-on-failure', '--rollback-timeout', '0'), 2);
    expect(contents(await stateOf(site))).toEqual(contents(before));

    await manage('destroy', ['--yes']);
    expect(Object.keys(await stateOf(site))).toEqual(expect.arrayContaining([...theirs]));
  },
  300_000,
);

async function stateOf({ path }) {
  const state = {};
  for (const kind of KINDS) {
    for (const object of (await api('GET', path(kind))).items) {
      const { name, uid } = object.metadata;
      if (!/^playshift\.|^kube-root/.test(name)) state[`${kind} ${name}`] = { uid, content: contentOf(object) };
    }
  }
  return state;
}

/** Without what the cluster hands out. */
function contentOf({ metadata: { labels, annotations }, data, spec }) {
  const { 'deployment.kubernetes.io/revision': _, ...stated } = annotations ?? {};
  return {
    metadata: { labels, annotations: stated },
    data,
    spec: spec && { ...spec, clusterIP: undefined, clusterIPs: undefined },
  };
}

function contents(state) {
  return Object.fromEntries(Object.entries(state).map(([key, { content }]) => [key, content]));
}

function changesBetween(before, after, pruned) {
  const actionOn = (key) => {
    if (!after[key]) return pruned.includes(key) ? 'prune' : 'delete';
    return before[key] ? JSON.stringify(before[key]) !== JSON.stringify(after[key]) && 'update' : 'create';
  };
  return Object.keys({ ...before, ...after })
    .flatMap((key) => (actionOn(key) ? `${actionOn(key)} ${key}` : []))
    .sort();
}

/** Whether an object has all that a diff shows, which leaves out the items of a list that stay the same. */
function shows(whole, part) {
  if (Array.isArray(part)) return part.every((item) => whole?.some((other) => shows(other, item)));
  if (typeof part !== 'object') return whole === part;
  return Object.keys(part).every((key) => shows(whole?.[key], part[key]));
}
