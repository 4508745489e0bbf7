import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Session } from '../../modules/sdk/session.ts';
import { runPlaybook } from '../../runner/execute/run.ts';
import { requirePrograms } from '../support/ansible.ts';
import { scratch } from '../support/playshift.ts';

requirePrograms('ansible-playbook');

/** A project whose filter and module, of the same names in each, note all that they can see. */
const project = (word) =>
  scratch({
    'filter_plugins/look.py': `import os
from ansible.parsing import vault
calls = []
def look(value):
    calls.append(value)
    secrets = vault.VaultSecretsContext.current().secrets if hasattr(vault, "VaultSecretsContext") else []
    inherited = open("/proc/self/environ").read() if os.path.exists("/proc/self") else ""
    return {"code": "${word}", "calls": calls, "cwd": os.getcwd(), "env": dict(os.environ), "inherited": inherited,
            "passwords": [secret.bytes.decode() for _, secret in secrets], "server": os.getppid()}
class FilterModule:
    def filters(self): return {"look": look}`,
    'library/look.py': `import os
from ansible.module_utils.basic import AnsibleModule
AnsibleModule({}).exit_json(code="${word}", cwd=os.getcwd(), env=dict(os.environ))`,
    password: `password-${word}`,
    'site.yml': `- {look: , register: module}
- copy: {dest: seen.json, content: "{{ {'filter': word | look, 'module': module} | to_json }}"}`,
  });

function lender() {
  const session = new Session();
  onTestFinished(() => session.close());
  const temp = scratch();
  const run = async (cwd, word, env = {}) => {
    const events = [];
    const { exitCode } = await runPlaybook({
      playbooks: ['site.yml'],
      cwd,
      env: { ...process.env, ANSIBLE_LOCAL_TEMP: temp, [`TOKEN_${word}`]: word, ...env },
      extraVars: [`word=${word}`],
      vaultIds: ['password'],
      session: new Session(session),
      onEvent: (event) => events.push(event.result?.get('msg') ?? event.message),
    });
    expect(exitCode, events.join('\n')).toBe(0);
    return JSON.parse(readFileSync(join(cwd, 'seen.json'), 'utf8'));
  };
  return { session, temp, run };
}

test('runs share one Python, see nothing of each other, and leave nothing behind', async () => {
  const { session, temp, run } = lender();
  const words = ['aardvark', 'buffalo', 'caribou'];
  const folders = words.map(project);
  const first = await run(folders[0], words[0]);
  const seen = [first, ...(await Promise.all([1, 2].map((index) => run(folders[index], words[index]))))];
  for (const [index, word] of words.entries()) {
    const own = { code: word, cwd: folders[index], env: { [`TOKEN_${word}`]: word } };
    expect(seen[index]).toMatchObject({ filter: { ...own, calls: [word], server: first.filter.server }, module: own });
    for (const other of words.filter((one) => one !== word)) expect(JSON.stringify(seen[index])).not.toContain(other);
  }

  const plugin = join(folders[0], 'filter_plugins/look.py');
  writeFileSync(plugin, readFileSync(plugin, 'utf8').replace(words[0], 'saved'));
  expect((await run(folders[0], words[0])).filter).toMatchObject({ code: 'saved', server: first.filter.server });

  const [kept] = readdirSync(temp);
  expect(readdirSync(temp, { recursive: true })).toEqual([kept]);
  await session.close();
  await expect.poll(() => existsSync(join(temp, kept)), { timeout: 60_000 }).toBe(false);
});

test('a run with other settings for Ansible gets another Python', async () => {
  const { run } = lender();
  const [one, other] = [await run(project('a'), 'a'), await run(project('b'), 'b', { ANSIBLE_TIMEOUT: '7' })];
  expect(other.filter.server).not.toBe(one.filter.server);
});
