import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { kubeconfigFor } from '../kubernetes/front.ts';
import { NO_COLLECTIONS, runIn, WRAP } from '../support/ansible.ts';
import { api, cluster, uniqueName } from '../support/cluster.ts';
import { PLAYSHIFT, ROOT, scratch } from '../support/playshift.ts';
import { needPrograms } from '../support/programs.ts';
import { helmBinary, VERSIONS } from './support.ts';

// Faults that users of kubernetes.core have reported. Each folder has a playbook that must pass, files to start from
// in seed/, and in case.json shell lines to run before and after, and texts that must not be printed.
const CASES = join(ROOT, 'test/cases/helm/reports');
const RUNNERS = { run: [process.execPath, PLAYSHIFT, 'run'], wrap: [...WRAP, 'ansible-playbook'] };

describe.each(VERSIONS.flatMap((version) => Object.keys(RUNNERS).map((runner) => [version, runner])))(
  'Helm %i under %s',
  (version, runner) => {
    test.for(readdirSync(CASES))('%s', async (name, context) => {
      needPrograms(context, 'kubectl', 'python3', ...(runner === 'wrap' ? ['ansible-playbook'] : []));
      const PATH = `${dirname(helmBinary(version, context))}:${process.env.PATH}`;
      const { server, token, ca } = cluster();
      const [ns, folder] = [uniqueName('helm'), scratch()];
      const values = { NS: ns, SCRATCH: folder, SERVER: server, TOKEN: token, CA_DATA: btoa(ca) };
      const read = (path) => readFileSync(path, 'utf8').replace(/@([A-Z_]+)@/g, (_, key) => values[key]);
      const spec = JSON.parse(read(join(CASES, name, 'case.json')));
      const seed = join(CASES, name, 'seed');
      for (const entry of readdirSync(seed, { recursive: true, withFileTypes: true }).filter((one) => one.isFile())) {
        const target = join(folder, relative(seed, entry.parentPath));
        mkdirSync(target, { recursive: true });
        writeFileSync(join(target, entry.name), read(join(entry.parentPath, entry.name)));
      }
      const admin = kubeconfigFor({ server, 'certificate-authority-data': btoa(ca) }, { token }, { namespace: ns });
      writeFileSync(join(folder, '.admin'), JSON.stringify(admin), { mode: 0o600 });
      const shell = async (line) =>
        (
          await execa('sh', ['-ec', line], { cwd: folder, env: { PATH, KUBECONFIG: join(folder, '.admin') } })
        ).stdout.trim();

      await api('POST', '/api/v1/namespaces', { metadata: { name: ns } });
      try {
        for (const line of spec.setup ?? []) await shell(line);
        const words = [
          join(CASES, name, 'main.yml'),
          '-e',
          `ns=${ns}`,
          '-e',
          `scratch=${folder}`,
          ...(spec.flags ?? []),
        ];
        const { all, exitCode } = await runIn(folder, [...RUNNERS[runner], ...words], {
          PATH,
          ...NO_COLLECTIONS,
          ...spec.env,
        });
        expect(exitCode, all).toBe(0);
        expect(all).toMatch(/ok=[1-9].*failed=0/);
        for (const text of spec.forbid ?? []) expect(all).not.toContain(text);
        for (const [line, output] of Object.entries(spec.expect ?? {})) expect(await shell(line), line).toBe(output);
      } finally {
        for (const line of spec.cleanup ?? []) await shell(line);
      }
    });
  },
);
