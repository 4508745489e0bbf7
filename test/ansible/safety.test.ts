import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test, vi } from 'vitest';
import { playbookPython } from '../../runner/actions/python/installed.ts';
import { localPlay, requirePrograms, runIn, WRAP } from '../support/ansible.ts';
import { ROOT, scratch } from '../support/playshift.ts';

requirePrograms('ansible-playbook', 'pgrep', 'ps');

const eventually = (attempt) => vi.waitFor(attempt, { timeout: 60_000, interval: 50 });
const stateOf = async (pid) => (await execa('ps', ['-o', 'stat=', '-p', pid], { reject: false })).stdout;

describe('ending wrap', () => {
  test.each([
    ['SIGKILL', 'exec ansible-playbook site.yml'],
    ['SIGKILL', 'ansible-playbook site.yml; touch later'],
    ['SIGTERM', 'ansible-playbook site.yml; touch later'],
  ])('with %s ends the playbook and its task under `%s`', async (signal, script) => {
    const folder = scratch({
      'site.yml': localPlay('tasks:\n- raw: echo $$ > pid.new; mv pid.new pid; exec sleep 600\n- raw: touch later'),
    });
    const run = runIn(folder, [...WRAP, 'sh', '-c', script]);
    const task = await eventually(() => readFileSync(join(folder, 'pid'), 'utf8').trim());
    process.kill(run.pid, signal);
    // Its output closes only when Ansible has gone too.
    await run;
    await eventually(async () => expect(await stateOf(task)).toMatch(/^$|Z/));
    expect(existsSync(join(folder, 'later'))).toBe(false);
  });

  test('by itself leaves what the command put in the background', async () => {
    const folder = scratch();
    await runIn(folder, [...WRAP, 'sh', '-c', '(until [ -e go ]; do sleep 0.1; done; touch done) >/dev/null 2>&1 &']);
    await execa('touch', ['go'], { cwd: folder });
    await eventually(() => expect(existsSync(join(folder, 'done'))).toBe(true));
  });
});

test.each(['.', 'routing.json', 'collections/ansible_collections/playshift/core/plugins/action/k8s.py'])(
  'nothing runs when %s of the overlay is missing',
  async (path) => {
    const folder = scratch({ 'site.yml': localPlay('tasks: [raw: touch ran]') });
    cpSync(join(ROOT, 'dist'), join(folder, 'dist'), {
      recursive: true,
      filter: (file) => !/dist\/modules/.test(file),
    });
    rmSync(join(folder, 'dist/ansible', path), { recursive: true });
    const done = await runIn(folder, [process.execPath, 'dist/playshift.cjs', 'wrap', 'ansible-playbook', 'site.yml']);
    expect(done).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('is missing, so nothing was run') });
    expect(existsSync(join(folder, 'ran'))).toBe(false);
  },
);

describe('an Ansible that is newer than the tested ones', () => {
  /** Runs a task in an Ansible that calls itself 2.99, after `change` has altered it. */
  const runInFuture = (change) => {
    const script = `import ansible.release
ansible.release.__version__ = "2.99.0"
from ansible.cli.playbook import main
from ansible.utils.collection_loader import AnsibleCollectionConfig as config
${change}
main(["ansible-playbook", "site.yml"])`;
    const folder = scratch({ 'site.yml': localPlay('tasks: [{k8s: {namespac: x}, ignore_errors: true}]') });
    return runIn(folder, [...WRAP, playbookPython(process.env), '-c', script]);
  };

  test('gets one warning, and our modules', async () => {
    const { all } = await runInFuture('');
    expect(all.match(/this\sis\s2\.99\.0/g)).toHaveLength(1);
    expect(all).toContain("Did you mean 'namespace'?");
  });

  test('is stopped if it ignores the routes', async () => {
    const done = await runInFuture('type(config.on_collection_load).fire = lambda *args, **named: None');
    expect(done).toMatchObject({ exitCode: 1, stdout: '' });
    expect(done.stderr).toContain('playshift cannot take effect in ansible-core 2.99.0');
  });
});
