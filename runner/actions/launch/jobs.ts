import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { expandPath } from '../../../modules/sdk/paths.ts';
import { str } from '../../../modules/values/text.ts';
import { type Dict, dictOf } from '../../../modules/values/value.ts';
import { DIST } from '../../installation.ts';
import type { ActionContext } from '../action.ts';
import type { Program } from './program.ts';

/** What a job's supervisor reads from standard input. */
export interface JobOrder {
  readonly program: Program;
  readonly seconds: number;
  readonly file: string;
}

/** Where a job's result is kept. */
export async function jobFile(id: string, { templar, env, cwd }: ActionContext): Promise<string> {
  const folder = str((await templar.variable('ansible_async_dir')) ?? env.ANSIBLE_ASYNC_DIR ?? '~/.ansible_async');
  return resolve(cwd, expandPath(folder, env), basename(id));
}

/** `async` with `poll: 0`: the job goes on by itself, after the playbook too. */
export async function startJob(program: Program, seconds: number, context: ActionContext): Promise<Dict> {
  const id = newJobId();
  const file = await jobFile(id, context);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(file, '{"finished": false}', { mode: 0o600 });
  const { execa } = await import('execa');
  const supervisor = execa(process.execPath, [join(DIST, 'supervise.cjs')], {
    detached: true,
    stdout: 'ignore',
    stderr: 'ignore',
    reject: false,
  });
  const order: JobOrder = { program, seconds, file };
  await once(supervisor, 'spawn');
  await once(supervisor.stdin.end(JSON.stringify(order)), 'finish');
  supervisor.unref();
  return dictOf({
    changed: true,
    failed: false,
    started: true,
    finished: false,
    ansible_job_id: id,
    results_file: file,
  });
}

/** `async` with polling is a time limit. The task ends when the module does, not at the next poll. */
export async function awaitedJob(work: Promise<Dict | undefined>, seconds: number): Promise<Dict> {
  const result = await work;
  const job = dictOf({ ansible_job_id: newJobId(), started: true, finished: result !== undefined });
  return new Map([...job, ...(result ? asJobResult(result) : dictOf({ failed: true, msg: overdue(seconds) }))]);
}

/** A job whose module has crashed gives what that printed as `data` and `stderr`. */
export function asJobResult(result: Dict): Dict {
  const stderr = result.get('module_stderr');
  if (stderr === undefined) return result;
  return new Map([...dictOf({ data: result.get('module_stdout') ?? '', stdout: '', stderr }), ...result]);
}

export function overdue(seconds: number): string {
  return `async task did not complete within the requested time, which is ${seconds}s`;
}

function newJobId(): string {
  return `j${Math.floor(Math.random() * 1e12)}.${process.pid}`;
}
