import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { findOnPath } from '../modules/sdk/process/find-program.ts';
import { chartOf } from './bench/chart.ts';
import { startDelayProxy } from './bench/delay.ts';
import { measure } from './bench/measure.ts';
import { HEADER, rowsOf } from './bench/report.ts';
import type { Measured, Workload } from './bench/workload.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { budget: { type: 'string', default: '40' }, chart: { type: 'string' }, without: { type: 'string' } },
});
const kubeconfig = process.env.PLAYSHIFT_SANDBOX_KUBECONFIG;
if (!kubeconfig) stop("The benchmark runs only inside a sandbox: use 'npm run bench'.");
for (const peer of ['ansible-playbook', 'kubectl', 'oc', 'python3']) {
  if (!findOnPath(peer, process.env)) {
    stop(`The benchmark needs ${peer} on PATH. 'source scripts/reference-tools.sh' installs the peers.`);
  }
}

const root = mkdtempSync(join(tmpdir(), 'playshift-bench-'));
process.on('exit', () => rmSync(root, { recursive: true, force: true }));
process.on('SIGINT', () => process.exit(130));
process.env.KUBECACHEDIR = join(root, 'kubectl-cache');
const delayed = join(root, 'delayed-kubeconfig');
await startDelayProxy(kubeconfig, delayed, 30);

const all: Workload[] = [];
for (const file of readdirSync('scripts/bench/workloads')) {
  const group: { workloads(delayed: string): Workload[] } = await import(
    `./bench/workloads/${basename(file, '.ts')}.ts`
  );
  all.push(...group.workloads(delayed));
}
const unknown = positionals.find((name) => !all.some(({ id }) => id === name));
if (unknown) stop(`There is no workload '${unknown}'. There are: ${all.map(({ id }) => id).join(', ')}`);
console.log([`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}`, '', ...HEADER].join('\n'));
const results: Measured[] = [];
for (const workload of all.filter(({ id }) => positionals.length === 0 || positionals.includes(id))) {
  const contenders = workload.contenders.filter(({ name }) => name !== values.without);
  const targets = workload.targets.filter(({ peer }) => peer !== values.without);
  const measured = await measure({ ...workload, contenders, targets }, root, Number(values.budget)).catch(
    console.error,
  );
  // One workload that fails does not cost the figures of the others.
  if (!measured) {
    process.exitCode = 1;
    continue;
  }
  const { rows, met } = rowsOf(measured);
  console.log(rows.join('\n'));
  if (!met) process.exitCode = 1;
  results.push(measured);
}
if (values.chart) writeFileSync(values.chart, chartOf(results));

function stop(message: string): never {
  console.error(message);
  process.exit(2);
}
