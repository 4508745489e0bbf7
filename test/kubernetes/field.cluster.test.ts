import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { afterAll, test } from 'vitest';
import { startSandbox } from '../../runner/sandbox/sandbox.ts';
import { uniqueName } from '../support/cluster.ts';
import { playshift, ROOT } from '../support/playshift.ts';
import { kubeconfigFor, listen, startFront, startTunnel } from './front.ts';

// Faults that users of kubernetes.core have reported. Each folder has a playbook that must pass, files to start from
// in seed/, and in case.json the faults to inject and kubectl commands to run before and after.
const CASES = join(ROOT, 'test/cases/field');

const hasKubectl = !(await execa('kubectl', ['version', '--client'], { reject: false })).failed;
if (!hasKubectl && process.env.CI === 'true') throw new Error('kubectl is not on PATH');

// These cases set the status of pods themselves, so they need a cluster without a kubelet.
let starting = null;
afterAll(async () => (await starting)?.stop());

test.concurrent.for(readdirSync(CASES))('%s', { timeout: 120_000 }, async (name, { expect, skip, onTestFinished }) => {
  if (!hasKubectl) skip('kubectl is not on PATH');
  starting ??= startSandbox({ kubelet: false, progress: () => {} });
  const sandbox = await starting;
  const { clusters, users } = JSON.parse(readFileSync(sandbox.kubeconfig, 'utf8'));
  const upstream = {
    ...sandbox,
    token: users[0].user.token,
    ca: atob(clusters[0].cluster['certificate-authority-data']),
  };
  const [ns, scratch] = [uniqueName('field'), mkdtempSync(join(tmpdir(), 'playshift-test-'))];
  const shell = async (line) => {
    const env = { KUBECONFIG: join(scratch, '.admin'), KUBECACHEDIR: join(scratch, '.cache') };
    return (await execa('sh', ['-ec', line], { cwd: scratch, env })).stdout.trim();
  };

  let faults = [];
  const front = await startFront(upstream, (request) => faults.map((fault) => fault.claim(request)).find(Boolean));
  const tunnel = await startTunnel(front.port);
  const deadEnd = await listen(createServer((socket) => socket.destroy()));
  onTestFinished(() => {
    for (const server of [front, tunnel, deadEnd]) server.close();
    rmSync(scratch, { recursive: true });
  });
  const values = {
    ...{
      NS: ns,
      SCRATCH: scratch,
      SERVER: front.server,
      TOKEN: front.token,
      CA_PEM: front.ca,
      CA_DATA: btoa(front.ca),
    },
    ...{ TUNNEL: tunnel.url, HIDDEN_SERVER: `https://127.0.0.1:${deadEnd.port}` },
  };
  const read = (path) => readFileSync(path, 'utf8').replace(/@([A-Z_]+)@/g, (written, key) => values[key] ?? written);
  const folder = join(CASES, name);
  const spec = existsSync(join(folder, 'case.json')) ? JSON.parse(read(join(folder, 'case.json'))) : {};
  plant(join(folder, 'seed'), scratch, read);
  writeFileSync(
    join(scratch, '.admin'),
    JSON.stringify(kubeconfigFor(clusters[0].cluster, users[0].user, { namespace: ns })),
  );
  writeFileSync(join(scratch, '.runner'), JSON.stringify(front.kubeconfig));

  try {
    for (const line of [`kubectl create namespace ${ns}`, ...(spec.setup ?? [])]) await shell(line);
    faults = (spec.faults ?? []).map((fault) => arm(fault, shell));
    const env = {
      ...sandbox.environment(process.env, { allowLoopback: true }),
      KUBECONFIG: join(scratch, '.runner'),
      ...spec.env,
    };
    const flags = ['-e', `ns=${ns}`, '-e', `scratch=${scratch}`, ...(spec.flags ?? [])];
    const { all, exitCode } = await playshift(['run', join(folder, 'main.yml'), ...flags], { env });
    expect(exitCode, all).toBe(0);
    expect(all).toMatch(/ok=[1-9].*failed=0/);
    for (const text of spec.forbid ?? []) expect(all).not.toContain(text);
    for (const fault of faults) expect(await fault.problems()).toEqual([]);
    for (const [line, output] of Object.entries(spec.expect ?? {})) expect(await shell(line), line).toBe(output);
  } finally {
    for (const line of spec.cleanup ?? []) await shell(line);
  }
});

function plant(seed, scratch, read) {
  const entries = existsSync(seed) ? readdirSync(seed, { recursive: true, withFileTypes: true }) : [];
  for (const entry of entries.filter((candidate) => candidate.isFile())) {
    const source = join(entry.parentPath, entry.name);
    const target = join(scratch, relative(seed, source));
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, read(source), { mode: 0o700 });
  }
}

function arm({ methods, path, times = 1, status, retry_after: retryAfter, reset, later, delay }, shell) {
  const problems = [];
  const pending = [];
  let [seen, quietUntil] = [0, 0];
  return {
    claim(request) {
      if (methods?.includes(request.method) === false || !new RegExp(path).test(request.path)) return undefined;
      if (Date.now() < quietUntil) problems.push('tried again before Retry-After had passed');
      if (++seen > times) return undefined;
      quietUntil = Date.now() + 900 * (retryAfter ?? 0);
      if (later) pending.push(sleep(delay * 1000).then(() => shell(later)));
      return { status, retryAfter, reset };
    },
    async problems() {
      await Promise.all(pending);
      return seen >= (times === 'always' ? 1 : times) ? problems : [...problems, `${path} was hit ${seen} times`];
    },
  };
}
