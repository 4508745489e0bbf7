import type { Context, Script } from 'node:vm';
import { nextTurn, TURN_MS } from '../turns.ts';
import { type Found, type Scan, scan } from './scan.ts';
import { tooHard } from './scanner.ts';

/** Thrown through the work of `patiently`, which then waits and starts it again. A `catch` there must pass it on. */
export class Unfinished extends Error {}

interface Attempt {
  /** What the risky scans found, in the order in which the work asks. */
  readonly answers: { readonly job: Scan; readonly found: Found[] }[];
  asked: number;
  due: number | undefined;
  /** A scan that did not end within a turn. */
  slow: Scan | undefined;
}

/** Set only while the work is on the stack. */
let current: Attempt | undefined;
let watchdog: { readonly script: Script; readonly context: Context } | undefined;

/**
 * Runs work that matches users' patterns and has no other effect. JavaScript cannot pause a match, so one that
 * backtracks for long is broken off and moved to a thread, which the signal ends. The work then starts again.
 */
export function patiently<Result>(
  owner: { readonly signal: AbortSignal },
  work: () => Result | Promise<Result>,
): Result | Promise<Result> {
  const attempt: Attempt = { answers: [], asked: 0, due: undefined, slow: undefined };
  const done = tryOnce(attempt, work);
  return done ? done.result : persist(attempt, work, owner.signal);
}

/** As `scan`, for a search that may take long. */
export function scanWarily(job: Scan): Found[] {
  if (!current) return scan(job);
  const known = current.answers[current.asked];
  let found = known?.job.text === job.text && known.job.expression.source === job.expression.source && known.found;
  if (!found) {
    current.due ??= Date.now() + TURN_MS;
    if (Date.now() > current.due) throw new Unfinished();
    found = scanBriefly(job);
    current.answers.length = current.asked;
    if (!found) {
      current.slow = job;
      throw new Unfinished();
    }
    current.answers.push({ job, found });
  }
  current.asked++;
  return found;
}

function tryOnce<Result>(attempt: Attempt, work: () => Result): { result: Result } | undefined {
  const outer = current;
  current = Object.assign(attempt, { asked: 0, due: undefined, slow: undefined });
  try {
    return { result: work() };
  } catch (error) {
    if (error instanceof Unfinished) return undefined;
    throw error;
  } finally {
    current = outer;
  }
}

async function persist<Result>(
  attempt: Attempt,
  work: () => Result | Promise<Result>,
  signal: AbortSignal,
): Promise<Result> {
  for (;;) {
    await nextTurn(signal);
    if (attempt.slow) attempt.answers.push({ job: attempt.slow, found: await scanInThread(attempt.slow, signal) });
    const done = tryOnce(attempt, work);
    if (done) return done.result;
  }
}

/** False if the scan took too long. */
function scanBriefly(job: Scan): Found[] | false {
  const vm = process.getBuiltinModule('node:vm');
  watchdog ??= { script: new vm.Script('scan(job)'), context: vm.createContext({ scan }) };
  const { script, context } = watchdog;
  try {
    return script.runInContext(Object.assign(context, { job }), { timeout: 3 * TURN_MS });
  } catch (error) {
    if (Object(error).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return false;
    throw error;
  } finally {
    context.job = undefined;
  }
}

async function scanInThread(job: Scan, signal: AbortSignal): Promise<Found[]> {
  const { Worker } = process.getBuiltinModule('node:worker_threads');
  const program = `const { parentPort, workerData } = require('node:worker_threads');
    parentPort.postMessage((${scan})(workerData));`;
  const worker = new Worker(program, { eval: true, workerData: job, execArgv: [] });
  try {
    const [found] = await process.getBuiltinModule('node:events').once(worker, 'message', { signal });
    return found;
  } catch (error) {
    throw signal.aborted ? signal.reason : tooHard(error);
  } finally {
    await worker.terminate();
  }
}
