import { statusOf, under } from '../../sdk/files/status.ts';
import type { ModuleContext } from '../../sdk/module.ts';
import { readSource } from '../../sdk/paths.ts';
import { messageOf } from '../../values/errors.ts';
import { iniToDict } from '../../values/ini.ts';
import { parseValue } from '../../values/json-parse.ts';
import type { Dict, Value } from '../../values/value.ts';
import { type Facts, listSystemFolder } from './system-files.ts';

/** `ansible_local`: each `NAME.fact` is JSON or INI, or a program that prints either. */
export async function localFacts(factPath: string, timeout: number, context: ModuleContext): Promise<Facts> {
  const folder = under(context.cwd, factPath);
  const local: Dict = new Map();
  for (const file of listSystemFolder(folder).filter((name) => /^[^.].*\.fact$/.test(name))) {
    const [name, path] = [file.slice(0, -'.fact'.length), under(folder, file)];
    try {
      local.set(name, parseFact(await textOf(path, timeout, context), path));
    } catch (error) {
      context.signal.throwIfAborted();
      local.set(name, messageOf(error));
      context.warn(messageOf(error));
    }
  }
  return { local };
}

async function textOf(path: string, timeout: number, context: ModuleContext): Promise<string> {
  const status = statusOf(path, true);
  if (!status) throw new Error(`Could not stat fact (${path}): it is a link to nothing`);
  if (!(status.mode & 0o100)) return readSource(path).text;
  const { runProcess } = await import('../../sdk/process/run.ts');
  const signal = AbortSignal.any([context.signal, AbortSignal.timeout(timeout * 1000)]);
  const { rc, stdout, stderr } = await runProcess([path], { ...context, signal }).catch((error) => {
    throw new Error(`Could not execute fact script (${path}): ${messageOf(error)}`);
  });
  if (rc !== 0) throw new Error(`Failure executing fact script (${path}), rc: ${rc}, err: ${stderr}`);
  return stdout;
}

function parseFact(text: string, path: string): Value {
  try {
    return parseValue(text);
  } catch {
    return parseSections(text, path);
  }
}

function parseSections(text: string, path: string): Dict {
  try {
    return iniToDict({ name: path, text }, {});
  } catch {
    throw new Error(`error loading facts as JSON or ini - please check content: ${path}`);
  }
}
