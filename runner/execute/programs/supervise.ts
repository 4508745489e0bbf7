// The process behind `async` with `poll: 0`: it runs one module within its time and stores the result.
import { renameSync, writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { stringifyJson } from '../../../modules/values/json-dump.ts';
import { dictOf } from '../../../modules/values/value.ts';
import { type JobOrder, overdue } from '../jobs.ts';
import { runProgram } from '../program.ts';

async function supervise({ program, seconds, file }: JobOrder): Promise<void> {
  const result = await runProgram(program, AbortSignal.timeout(Math.min(seconds * 1000, 2 ** 31 - 1))).catch(() =>
    dictOf({ failed: true, msg: overdue(seconds) }),
  );
  writeFileSync(`${file}.new`, stringifyJson(result.set('finished', true)), { mode: 0o600 });
  renameSync(`${file}.new`, file);
}

text(process.stdin).then((order) => supervise(JSON.parse(order)));
