import { statusOf, under } from '../../sdk/files/status.ts';
import type { ModuleContext } from '../../sdk/module.ts';
import { readSource } from '../../sdk/paths.ts';
import { parseValue } from '../../values/json-parse.ts';
import { messageOf } from '../../values/place.ts';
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
  if (!((statusOf(path, true)?.mode ?? 0) & 0o100)) return readSource(path).text;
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

/** As Python's ConfigParser: names are in lower case, values stay text, and indented lines continue one. */
function parseSections(text: string, path: string): Dict {
  const sections = new Map<Value, Dict>();
  let section: Dict | undefined;
  for (const [entry] of text.replace(/^\s*[#;].*/gm, '').matchAll(/\S.*(?:\r?\n[ \t]+[^\s[][^=\n]*$)*/gm)) {
    const [, title, name, value] = /^\[(.+)\]\s*$|^([^=:]+)[=:](.*)/s.exec(entry) ?? [];
    if (title) {
      section = new Map();
      sections.set(title, section);
    } else if (section && name) section.set(name.trim().toLowerCase(), (value ?? '').trim().replace(/\s*\n\s*/g, '\n'));
    else throw new Error(`error loading facts as JSON or ini - please check content: ${path}`);
  }
  const defaults = sections.get('DEFAULT') ?? [];
  sections.delete('DEFAULT');
  return new Map(Array.from(sections, ([title, own]) => [title, new Map([...defaults, ...own])]));
}
