import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';

const VARYING = new Set([
  'start',
  'end',
  'stop',
  'delta',
  'elapsed',
  'atime',
  'mtime',
  'ctime',
  'inode',
  'dev',
  'date',
]);
const ACCOUNT = new Set(['uid', 'gid', 'owner', 'group', 'pw_name', 'gr_name']);
const FILE_SYSTEM = new Set([
  'blocks',
  'block_size',
  'disk_usage_bytes',
  'version',
  'attr_flags',
  'attributes',
  'secontext',
]);
const LEFT_OUT = new Set(['exception', 'invocation', 'deprecations', 'ansible_facts']);

/**
 * Runs a file of tasks, each with its errors ignored, and gives every task with its registered result.
 * `{{ d }}` is an empty folder. What differs from one run or machine to the next is replaced by a placeholder.
 */
export async function collectAnswers(runner, file, folder, variables = {}) {
  const text = readFileSync(file, 'utf8');
  const tasks = text.split(/^(?=- )/m).filter((task) => task.startsWith('- '));
  const results = tasks.map((_, index) => `r${index}`);
  const body = tasks.map((task, index) => `${task}  register: r${index}\n  ignore_errors: true\n`).join('');
  const save = `- copy: {dest: "{{ playbook_dir }}/answers.json", content: "{{ [${results}] | to_json }}"}\n`;
  const playbook = `- hosts: localhost\n  gather_facts: false\n  tasks:\n${(body + save).replace(/^/gm, '  ')}`;
  mkdirSync(join(folder, 'd'));
  writeFileSync(join(folder, 'main.yml'), playbook);
  const extra = JSON.stringify({ d: join(folder, 'd'), ...variables });
  await execa('sh', ['-c', 'umask 022; exec "$@"', 'sh', ...runner, 'main.yml', '-e', extra], {
    cwd: folder,
    stdin: 'ignore',
    env: { TZ: 'UTC', LC_ALL: 'C.UTF-8', ANSIBLE_PIPELINING: '1', no_proxy: '', NO_PROXY: '' },
  });
  let answers = readFileSync(join(folder, 'answers.json'), 'utf8').replaceAll(folder, '$PLAY');
  if (variables.port)
    answers = answers
      .replaceAll(`:${variables.port}`, ':$port')
      .replaceAll(`"port": ${variables.port}`, '"port": "$port"');
  return JSON.parse(answers).map((result, index) => ({ task: tasks[index].trim(), result: steady(result) }));
}

function steady(value) {
  if (Array.isArray(value)) return value.map(steady);
  if (typeof value === 'string') {
    return value
      .replace(/\.\d+\.\d{4}-\d\d-\d\d@[\d:]{8}~/, '.$BACKUP')
      .replace(/^\/\S*\/(?:\.?ansible|playshift-)\S*$/, '$TEMPORARY');
  }
  if (typeof value !== 'object' || value === null) return value;
  const isFolder = value.state === 'directory' || value.isdir;
  const entries = Object.entries(value).filter(([key]) => !LEFT_OUT.has(key) && !FILE_SYSTEM.has(key));
  return Object.fromEntries(
    entries.sort().map(([key, item]) => {
      const varies = VARYING.has(key) || ACCOUNT.has(key) || (isFolder && (key === 'size' || key === 'nlink'));
      return [key, varies && item !== null ? `$${typeof item}` : steady(item)];
    }),
  );
}
