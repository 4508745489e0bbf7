import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { dump } from 'js-yaml';
import { snapshot } from './state.ts';
import type { Contender, Measured, Sample, Workload } from './workload.ts';

const MOST_RUNS = 11;

/** Runs the contenders in turn, each until it has had 11 runs or `budget` seconds, and compares what they left. */
export async function measure(workload: Workload, root: string, budget: number): Promise<Measured> {
  const folder = join(root, workload.id);
  mkdirSync(folder);
  const shared = await newNamespace();
  for (const [name, content] of Object.entries(workload.files ?? {})) {
    const text = name.endsWith('.json') ? JSON.stringify(content) : dump(content);
    writeFileSync(join(folder, name), text.replaceAll('NAMESPACE', shared));
  }
  if (workload.seed) await runOnce({ name: 'seed', command: workload.seed }, shared, folder);
  const before = workload.seed && (await snapshot(shared, true));

  const samples = new Map(workload.contenders.map(({ name }): [string, Sample[]] => [name, []]));
  const states = new Set<string>();
  for (let round = 0; round < (workload.runs ?? MOST_RUNS); round++) {
    for (const contender of workload.contenders) {
      const taken = samples.get(contender.name) ?? [];
      if (taken.reduce((sum, { figures }) => sum + (figures.s ?? 0), 0) > budget) continue;
      const namespace = workload.fresh ? await newNamespace() : shared;
      taken.push(await runOnce(contender, namespace, folder));
      if (workload.fresh) states.add(await snapshot(namespace, false));
    }
  }
  if (before) states.add(before).add(await snapshot(shared, true));
  if (states.size > 1) throw new Error(`${workload.title}: the runs did not leave the same objects`);
  return { workload, samples };
}

async function newNamespace(): Promise<string> {
  const name = `bench-${randomUUID().slice(0, 8)}`;
  await execa('kubectl', ['create', 'namespace', name]);
  return name;
}

async function runOnce({ name, command, env }: Contender, namespace: string, folder: string): Promise<Sample> {
  const log = join(folder, 'output');
  const words = command.map((word) => word.replace('NAMESPACE', namespace));
  const { stdout } = await execa('python3', ['-S', resolve('scripts/bench/measure.py'), log, ...words], {
    cwd: folder,
    // NODE_EXTRA_CA_CERTS slows the start of every Node process.
    env: { NODE_EXTRA_CA_CERTS: undefined, ...env },
  });
  const sample: Sample & { exitCode: number } = JSON.parse(stdout);
  const output = readFileSync(log, 'utf8');
  if (sample.exitCode !== 0) throw new Error(`${name} failed:\n${output.slice(-2000)}`);
  const printed = JSON.parse(/^figures: (\{.*\})$/m.exec(output)?.[1] ?? '{}');
  return { megabytes: sample.megabytes, figures: { ...sample.figures, ...printed } };
}
