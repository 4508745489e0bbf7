import { text } from 'node:stream/consumers';
import { describeError } from '../values/errors.ts';
import { dumpJson } from '../values/json-dump.ts';
import { type Dict, dictOf, isDict } from '../values/value.ts';
import type { Module } from './module.ts';
import { readSource } from './paths.ts';
import { answerRequest, parseRequest } from './protocol.ts';
import { Session } from './session.ts';

/** A module as a program: arguments from a file or standard input, the result as JSON, exit 1 on failure. */
export async function runStandalone(module: Module, argumentFile: string | undefined): Promise<void> {
  const session = new Session();
  let result: Dict;
  try {
    const request = parseRequest(
      argumentFile ? readSource(argumentFile) : { name: 'standard input', text: await text(process.stdin) },
    );
    const stopping = new AbortController();
    const { signal } = stopping;
    // A command runs in a process group of its own, which this signal would not reach.
    for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => stopping.abort());
    result = await answerRequest(module, request, { env: process.env, cwd: process.cwd(), signal, session });
    // Ansible renames a `results` that is not a list, and warns. `module_results` holds the same.
    if (request.has('_ansible_version') && isDict(result.get('results'))) result.delete('results');
  } catch (error) {
    result = dictOf({ changed: false, failed: true, msg: describeError(error) });
  }
  await session.close();
  process.stdout.write(`${dumpJson(result)}\n`);
  process.exitCode = result.get('failed') === true ? 1 : 0;
}
