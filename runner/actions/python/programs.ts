import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { codecFor } from '../../../modules/sdk/files/encoding.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { stringifyJson } from '../../../modules/values/json-dump.ts';
import { quoteShell } from '../../../modules/values/shell.ts';
import { str } from '../../../modules/values/text.ts';
import { type Dict, dictOf } from '../../../modules/values/value.ts';
import type { ActionContext } from '../action.ts';
import { startJob } from '../launch/jobs.ts';
import { runProgram } from '../launch/program.ts';
import { playbookPython, shebangOf } from './installed.ts';
import { INLINE_MARK, type Style } from './style.ts';

/** Runs a module that is a program of its own, in any language. */
export async function runProgramModule(file: string, style: Style, given: Dict, context: ActionContext): Promise<Dict> {
  const { launcher, noLog, verbosity, jobSeconds, signal } = context;
  const args = launcher.withFlags(
    new Map([...given, ...dictOf({ _ansible_no_log: noLog, _ansible_verbosity: verbosity })]),
  );
  const source = readFileSync(file);
  const text = style === 'pairs' ? asPairs(args) : stringifyJson(args);
  const program = launcher.carrying(
    style === 'inline' ? withInlineArguments(source, text) : source,
    text,
    style === 'binary' ? [] : await interpreterFor(file, source, context),
  );
  const result = await (jobSeconds ? startJob(program, jobSeconds, context) : runProgram(program, signal));
  return new Map([...result].filter(([key]) => !str(key).startsWith('_ansible_')));
}

/** The `ansible_NAME_interpreter` of the host that the task runs on, unless it asks for discovery. */
async function chosenInterpreter(name: string, { target }: ActionContext): Promise<string | undefined> {
  const chosen = await target.variable(`ansible_${name}_interpreter`);
  return chosen && !str(chosen).startsWith('auto') ? str(chosen) : undefined;
}

async function interpreterFor(file: string, source: Buffer, context: ActionContext): Promise<string[]> {
  const [program, ...flags] = shebangOf(source.toString('utf8', 0, 1024)) ?? [];
  if (!program)
    throw new InputError(`module (${context.name}) is missing interpreter line: ${file} must start with #!`);
  const name = basename(program);
  const chosen = await chosenInterpreter(name, context);
  return [...(chosen?.split(' ') ?? [name === 'python' ? playbookPython(context.env) : program]), ...flags];
}

function withInlineArguments(source: Buffer, args: string): Buffer {
  const { decode, encode } = codecFor('utf-8');
  return encode(decode(source).replaceAll(INLINE_MARK, () => args));
}

function asPairs(args: Dict): string {
  return Array.from(args, ([name, value]) => `${str(name)}=${quoteShell(str(value))} `).join('');
}
