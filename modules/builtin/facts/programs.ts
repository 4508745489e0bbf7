import { realPath, statusOf } from '../../sdk/files/status.ts';
import { askTool } from '../../sdk/files/tool.ts';
import type { ModuleContext } from '../../sdk/module.ts';
import { findProgram } from '../../sdk/process/find-program.ts';

const newAnswers = (): Map<string, string | undefined> => new Map();

/** A program on PATH, or among the administrator's. */
export function systemProgram(name: string, { env }: ModuleContext): string | undefined {
  return findProgram(name, [...(env.PATH?.split(':') ?? []), '/sbin', '/usr/sbin', '/usr/local/sbin']);
}

/** What a program says of itself or of this process. It is not asked again until its file changes. */
export function askProgram(path: string | undefined, flag: string, context: ModuleContext): string | undefined {
  if (!path) return undefined;
  const answers = context.session.lasting(newAnswers);
  const key = `${realPath(path)} ${statusOf(path, true)?.ctimeMs} ${flag}`;
  if (!answers.has(key)) answers.set(key, askTool([path, flag], context.env));
  return answers.get(key);
}
