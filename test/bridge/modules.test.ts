import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { playbookPython } from '../../runner/actions/python/installed.ts';
import { requirePrograms } from '../support/ansible.ts';
import { scratch } from '../support/playshift.ts';
import { run } from './support.ts';

const moduleOf = (body) => `import os, subprocess, sys
from ansible.module_utils import basic
module = basic.AnsibleModule({})
${body}`;
const hasEnded = async (pid) =>
  !/^[^Z]/.test((await execa('ps', ['-o', 'stat=', '-p', pid], { reject: false })).stdout);
const succeeds = async (running) => {
  const { exitCode, all } = await running;
  expect(exitCode, all).toBe(0);
  return all;
};

/** Says how it was started, then leaves traces wherever a later call might find them. */
const PROBE =
  moduleOf(`seen = dict(warm="playshift_bridge" in sys.modules, controller="ansible.constants" in sys.modules,
  mark=os.environ.get("MARK"), cwd=os.getcwd(), umask=os.umask(0o777), trace=getattr(basic, "trace", None))
basic.trace = os.environ["MARK"] = "left"
unclosed = open("unclosed", "w")
unclosed.write("flushed")
os.chdir("/")
module.exit_json(**seen)`);

describe('a Python module', () => {
  requirePrograms('ansible-playbook');

  test('runs in a fork with nothing of an earlier call, unless a fork would differ from a new process', async () => {
    const folder = scratch({
      'library/probe.py': PROBE,
      unclosed: '',
      python: `#!/bin/sh\nexec '${playbookPython(process.env)}' "$@"\n`,
      'site.yml': `- {probe: , register: first, environment: {MARK: one}}
- {probe: , register: second}
- {probe: , register: tuned, environment: {PYTHONHASHSEED: "1"}}
- {probe: , register: other, vars: {ansible_python_interpreter: "{{ playbook_dir }}/python"}}
- assert:
    that:
    - "[first.warm, second.warm, tuned.warm, other.warm] == [true, true, false, false]"
    - first.mark == 'one' and second | combine(same) == other | combine(same) and second.cwd == playbook_dir
    - lookup('file', 'unclosed') == 'flushed'
  vars: {same: {warm: true}}`,
    });
    await succeeds(run(folder, ['site.yml']));
  });

  test("gets a module_utils file of the user's that replaces one of Ansible's", async () => {
    const folder = scratch({
      'library/probe.py': moduleOf('from ansible.module_utils.splitter import MINE\nmodule.exit_json(mine=MINE)'),
      'module_utils/splitter.py': 'MINE = True',
      'site.yml': '- {probe: , register: probed}\n- assert: {that: probed.mine}',
    });
    await succeeds(run(folder, ['site.yml']));
  });

  test('keeps its message when it crashes, and its deprecations', async () => {
    const folder = scratch({
      'library/shelf.py': moduleOf('raise ValueError("the shelf is empty")'),
      'library/killed.py': moduleOf('sys.stderr.write("last words"); sys.stderr.flush(); os.kill(os.getpid(), 9)'),
      'library/old.py': moduleOf(
        'module.deprecate("going", version="9.0.0", collection_name="a.b")\nmodule.exit_json()',
      ),
      'site.yml': `- {shelf: , register: out, ignore_errors: true}
- {killed: , register: killed, ignore_errors: true}
- {old: , register: old}
- assert:
    that:
    - out is failed and out.msg is search('the shelf is empty')
    - killed is failed and killed.module_stderr == 'last words'
    - "old.deprecations == [{'msg': 'going', 'version': '9.0.0', 'collection_name': 'a.b'}]"`,
    });
    expect(await succeeds(run(folder, ['site.yml']))).not.toContain('failed_when');
  });

  test("on a listed host runs under the interpreter that Ansible's discovery finds", async () => {
    const folder = scratch({
      'library/probe.py': moduleOf('module.exit_json(mark=os.environ.get("MARK"))'),
      python: `#!/bin/sh\nMARK=discovered exec '${playbookPython(process.env)}' "$@"\n`,
      'site.yml': `- hosts: all
  connection: local
  gather_facts: false
  tasks:
  - {probe: , register: probed}
  - assert: {that: "probed.mark == 'discovered' and ansible_facts.discovered_interpreter_python == playbook_dir ~ '/python'"}`,
    });
    const candidates = JSON.stringify({ ansible_interpreter_python_fallback: [join(folder, 'python')] });
    await succeeds(run(folder, ['-i', 'listed,', '-e', candidates, 'site.yml']));
  });

  test('has Python started before its task comes', async () => {
    const folder = scratch({
      'library/late.py': moduleOf('module.exit_json()'),
      'site.yml': '- {shell: "until ls -d local/*/run-*; do sleep 0.1; done", timeout: 100}\n- late:',
    });
    await succeeds(run(folder, ['site.yml'], { ANSIBLE_LOCAL_TEMP: join(folder, 'local') }));
  });

  test("named helm in library/ is not taken for playshift's", async () => {
    const folder = scratch({
      'library/helm.py': moduleOf('module.exit_json(own=True)'),
      'site.yml': '- {helm: , register: chart}\n- assert: {that: chart.own}',
    });
    await succeeds(run(folder, ['site.yml']));
  });
});

describe.each([
  ['a script', 'slow', '#!/bin/sh\n# WANT_JSON\nsleep 600 &\necho $! > new; mv new pid\nwait\n', []],
  [
    'Python',
    'slow.py',
    moduleOf('subprocess.call("echo $$ > new; mv new pid; exec sleep 600", shell=True)'),
    ['ansible-playbook'],
  ],
])('during a module in %s', (_, name, source, needed) => {
  requirePrograms('ps', ...needed);

  test.each(needed.length > 0 ? ['SIGTERM'] : ['SIGTERM', 'SIGINT'])(
    '%s ends its children and prints the recap',
    async (signal) => {
      const folder = scratch({ [`library/${name}`]: source, 'site.yml': '- slow:' });
      const running = run(folder, ['site.yml']);
      await expect.poll(() => existsSync(join(folder, 'pid')), { timeout: 100_000 }).toBe(true);
      running.kill(signal);
      expect(await running).toMatchObject({ exitCode: 99, stdout: expect.stringContaining('PLAY RECAP') });
      await expect
        .poll(() => hasEnded(readFileSync(join(folder, 'pid'), 'utf8').trim()), { timeout: 20_000 })
        .toBe(true);
    },
  );
});
