import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';

/** Keys whose values depend on the time, the user or the file system. Only their types are kept. */
const VARYING = new Set(
  'start end stop delta elapsed date atime mtime ctime inode dev uid gid owner group pw_name gr_name'.split(' '),
);
/** Keys that not every machine gives, and Ansible's notes to itself. */
const LEFT_OUT = new Set(
  'blocks block_size version attr_flags attributes secontext mimetype charset extract_results exception invocation deprecations'.split(
    ' ',
  ),
);

/**
 * Runs a file of tasks, each with its errors ignored, and gives every task with its registered result.
 * `{{ d }}` is an empty folder. What differs from one run or machine to the next is replaced by a placeholder.
 */
export async function collectAnswers(runner, file, folder, { port }) {
  const tasks = readFileSync(file, 'utf8').split(/^(?=- )/m);
  const results = tasks.map((_, index) => `r${index}`);
  const body = tasks.map((task, index) => `${task}  register: r${index}\n  ignore_errors: true\n`).join('');
  const save = `- copy: {dest: "{{ playbook_dir }}/answers.json", content: "{{ [${results}] | to_json }}"}\n`;
  mkdirSync(join(folder, 'd'));
  writeFileSync(
    join(folder, 'main.yml'),
    `- hosts: localhost\n  gather_facts: false\n  tasks:\n${(body + save).replace(/^/gm, '  ')}`,
  );
  const variables = JSON.stringify({ d: join(folder, 'd'), port });
  await execa('sh', ['-c', 'umask 022; exec "$@"', 'sh', ...runner, 'main.yml', '-e', variables], {
    cwd: folder,
    stdin: 'ignore',
    env: { TZ: 'UTC', LC_ALL: 'C.UTF-8', ANSIBLE_PIPELINING: '1', no_proxy: '127.0.0.1' },
  });
  const answers = readFileSync(join(folder, 'answers.json'), 'utf8')
    .replaceAll(folder, '$PLAY')
    .replaceAll(`:${port}`, ':$PORT')
    .replaceAll(`"port": ${port}`, '"port": "$PORT"')
    .replace(/\.\d+\.\d{4}-\d\d-\d\d@[\d:]{8}~/g, '.$BACKUP')
    .replace(/Paused for [\d.]+/g, 'Paused for $TIME')
    .replace(/(?<=\/ansible\.)\w{8}/g, '$RANDOM')
    .replace(/\/[\w/.-]*\/ansible-(?:local|tmp|moduletmp)-[\w/.-]*/g, '$TEMPORARY');
  return JSON.parse(answers).map((result, index) => ({ task: tasks[index].trim(), result: steady(result) }));
}

function steady(value) {
  if (Array.isArray(value)) return value.map(steady);
  if (typeof value !== 'object' || value === null) return value;
  const isFile = !(value.state === 'directory' || value.state === 'link' || value.isdir);
  const kept = Object.entries(value).filter(
    ([key, item]) => !LEFT_OUT.has(key) && item !== '$TEMPORARY' && !(key === 'diff' && item.length === 0),
  );
  return Object.fromEntries(
    kept.sort().map(([key, item]) => {
      const varies = VARYING.has(key) || (!isFile && (key === 'size' || key === 'nlink'));
      return [key, varies && item !== null ? `$${typeof item}` : steady(item)];
    }),
  );
}
