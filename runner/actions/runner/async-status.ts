import { existsSync, readFileSync, rmSync } from 'node:fs';
import { spec } from '#generated/specs/async_status.js';
import { parseValue } from '../../../modules/values/json-parse.ts';
import { isDict } from '../../../modules/values/value.ts';
import { jobFile } from '../launch/jobs.ts';
import { defineAction } from './define.ts';

export const asyncStatus = defineAction(spec, async ({ jid, mode }, context) => {
  const file = await jobFile(jid, context);
  const job = { ansible_job_id: jid, results_file: file, started: true, stdout: '', stderr: '' };
  if (!existsSync(file)) return { ...job, failed: true, finished: true, msg: 'could not find job' };
  if (mode === 'cleanup') {
    rmSync(file);
    return { ...job, finished: false, erased: file };
  }
  const stored = parseValue(readFileSync(file, 'utf8'), file);
  return { ...job, ...(isDict(stored) && Object.fromEntries(stored)) };
});
