// The process behind `async` with `poll: 0`: it runs one module within its time and stores the result.
import { renameSync, writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { stringifyJson } from '../../../../modules/values/json-dump.ts';
import { isDict, type Value } from '../../../../modules/values/value.ts';
import { asJobResult, type JobOrder, killed, lifeOf } from '../jobs.ts';
import { runProgram } from '../program.ts';

async function supervise({ program, seconds, file }: JobOrder): Promise<void> {
  const limit = AbortSignal.timeout(Math.min(lifeOf(seconds) * 1000, 2 ** 31 - 1));
  const result = await runProgram(program, limit).catch(() => killed(seconds));
  const warnings = result.get('warnings');
  if (Array.isArray(warnings)) result.set('warnings', warnings.map(textOf));
  writeFileSync(`${file}.new`, stringifyJson(asJobResult(result).set('finished', true)), { mode: 0o600 });
  renameSync(`${file}.new`, file);
}

/** Since ansible-core 2.19, a Python module's warning is an object. */
function textOf(warning: Value): Value {
  const event = isDict(warning) && warning.get('event');
  return (isDict(event) && event.get('msg')) || warning;
}

text(process.stdin).then((order) => supervise(JSON.parse(order)));
