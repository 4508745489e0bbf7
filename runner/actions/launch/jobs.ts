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

type JobPlace = Pick<ActionContext, 'templar' | 'env' | 'cwd'>;

/** Where a job's result is kept. */
export async function jobFile(id: string, { templar, env, cwd }: JobPlace): Promise<string> {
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

/** `async` with polling is a time limit, which runs out at a poll. The task ends as soon as the module does. */
export async function awaitedJob(
  runFor: (limit: number) => Promise<Dict | undefined>,
  seconds: number,
  poll: number,
  where: JobPlace,
): Promise<Dict> {
  const lastPoll = Math.ceil(seconds / poll) * poll + POLL_TAKES;
  const result = await runFor(Math.min(lastPoll, lifeOf(seconds)));
  const id = newJobId();
  const job = dictOf({ ansible_job_id: id, results_file: await jobFile(id, where), started: true, finished: true });
  if (result) return new Map([...job, ...asJobResult(result)]);
  if (lastPoll > lifeOf(seconds)) return new Map([...job, ...killed(seconds)]);
  const msg = `async task did not complete within the requested time, which is ${seconds}s`;
  return dictOf({ failed: true, msg, async_result: job.set('finished', false) });
}

/** Roughly the seconds in which Ansible asks a job for its status. */
const POLL_TAKES = 0.5;

/** Ansible looks at a job every five seconds, and starts counting at the first look. */
export function lifeOf(seconds: number): number {
  return 5 + Math.ceil(seconds / 5) * 5;
}

/** A job whose module has crashed gives what that printed as `data` and `stderr`. */
export function asJobResult(result: Dict): Dict {
  const stderr = result.get('module_stderr');
  if (stderr === undefined) return result;
  return new Map([...dictOf({ data: result.get('module_stdout') ?? '', stdout: '', stderr }), ...result]);
}

export function killed(seconds: number): Dict {
  return dictOf({ failed: true, msg: `Timeout exceeded: the job was given ${seconds}s` });
}

function newJobId(): string {
  return `j${Math.floor(Math.random() * 1e12)}.${process.pid}`;
}
