// Runs `playshift operator` through one scene, and prints its figures. Usage: drive.js SCENE COUNT NAMESPACE
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const [scene, count, namespace] = process.argv.slice(2).map((word, index) => (index === 1 ? Number(word) : word));
const HERE = import.meta.dirname;
const SERVERS = [
  'metrics-bind-address=127.0.0.1:0',
  'health-probe-bind-address=127.0.0.1:0',
  'proxy-port=0',
  'metrics-api-port=0',
];
const kubectl = (words, input) => execFileSync('kubectl', ['-n', namespace, ...words], { input, encoding: 'utf8' });

const SCENES = {
  /** Runs that change nothing, after the first. */
  async unchanged() {
    const idle = await operate(1, '0', async (operator) => {
      await operator.reconciled(1);
      await sleep(1000);
      return operator.figures();
    });
    return operate(0, '1ms', async (operator) => {
      await operator.reconciled(1);
      const before = await operator.figures();
      await operator.reconciled(before.runs + count);
      const after = await operator.figures();
      return { 'CPU s': (after.cpu - before.cpu) / (after.runs - before.runs), 'idle MB': idle.rss };
    });
  },

  /** From the operator's start until every new resource is Successful. */
  many: () =>
    operate(count, '0', async (operator) => {
      await operator.reconciled(count);
      const seconds = (performance.now() - operator.started) / 1000;
      const states = kubectl(['get', 'tenants', '-o', 'jsonpath={..conditions[?(@.type=="Successful")].status}']);
      if (states.match(/True/g)?.length !== count) throw new Error('not every resource is Successful');
      return { s: seconds };
    }),

  heap: () =>
    operate(10, '1ms', async (operator) => {
      await operator.reconciled(count);
      return { 'heap MB': (await operator.figures({ collect: true })).heap };
    }),
};

/** Adds resources, and gives `work` an operator with this period. */
async function operate(resources, period, work) {
  const items = Array.from({ length: resources }, (_, index) => ({
    apiVersion: 'bench.playshift.test/v1',
    kind: 'Tenant',
    metadata: { name: `tenant-${index}` },
    spec: { planName: 'gold' },
  }));
  if (resources > 0)
    kubectl(
      ['apply', '--server-side', '--validate=false', '-f', '-'],
      JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
    );
  const started = performance.now();
  const flags = [...SERVERS, `reconcile-period=${period}`].map((flag) => `--${flag}`);
  const child = fork(join(HERE, '../../../dist/playshift.cjs'), ['operator', ...flags], {
    cwd: HERE,
    env: { ...process.env, WATCH_NAMESPACE: namespace, ANSIBLE_GATHERING: 'explicit' },
    execArgv: ['--expose-gc', '--require', join(HERE, 'probe.cjs')],
    stdio: ['ignore', 'inherit', 'pipe', 'ipc'],
  });
  const exited = once(child, 'exit');
  let [runs, failure] = [0, undefined];
  createInterface({ input: child.stderr }).on('line', (line) => {
    if (line.includes('"msg":"Reconciled"')) runs++;
    else if (line.includes('"level":"error"')) failure ??= line;
  });
  async function reconciled(wanted) {
    while (runs < wanted) {
      if (failure || child.exitCode !== null) throw new Error(`the operator failed: ${failure}`);
      await sleep(20);
    }
  }
  async function figures(order = {}) {
    child.send(order);
    return { ...(await once(child, 'message'))[0], runs };
  }
  try {
    return await work({ started, reconciled, figures });
  } finally {
    child.kill();
    await exited;
  }
}

kubectl(['apply', '--server-side', '-f', join(HERE, 'crd.yml')]);
kubectl(['wait', '--for=condition=Established', '-f', join(HERE, 'crd.yml')]);
console.log(`figures: ${JSON.stringify(await SCENES[scene]())}`);
