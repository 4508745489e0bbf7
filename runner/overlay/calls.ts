import { catalog } from '#generated/catalog.js';
import type { ModuleCall } from '../../modules/sdk/module.ts';
import { answerRequest } from '../../modules/sdk/protocol.ts';
import { describeError } from '../../modules/values/errors.ts';
import { toDict } from '../../modules/values/json.ts';
import { dumpJson } from '../../modules/values/json-dump.ts';
import { parseValue } from '../../modules/values/json-parse.ts';
import { str } from '../../modules/values/text.ts';
import { type Dict, isDict, type Value } from '../../modules/values/value.ts';
import type { Named, PluginContext } from '../template/plugins.ts';
import { maskingEdits } from './masking.ts';
import { loadPlugins } from './plugins.ts';

type Lifetime = Pick<ModuleCall, 'session' | 'signal'>;

/** A request from plugin_utils/resident.py. */
interface Call extends Lifetime, Pick<ModuleCall, 'name' | 'env' | 'cwd'> {
  readonly kind: string;
  readonly args: Value[];
  readonly named: Dict;
}

/** Serves one request. The answer is a line of JSON with `warnings`, and `value` or `error`. */
export async function answerCall(line: string, lifetime: Lifetime): Promise<string> {
  const warnings: string[] = [];
  try {
    const call = { ...parseCall(line), ...lifetime };
    const value = await answer(call, (text) => warnings.push(text));
    return dumpJson(toDict({ value, warnings }));
  } catch (error) {
    return dumpJson(toDict({ error: describeError(error), warnings }));
  }
}

function answer(call: Call, warn: (message: string) => void): Value | Promise<Value> {
  if (call.kind === 'mask') return maskingEdits(call.named);
  return call.kind === 'module' ? callModule(call) : callPlugin(call, warn);
}

async function callModule({ name, named, env, cwd, session, signal }: Call): Promise<Value> {
  const entry = catalog.find((candidate) => candidate.name === name);
  if (!entry) throw new Error('there is no such module');
  return answerRequest(await entry.load(), named, { env, cwd, session, signal });
}

async function callPlugin(call: Call, warn: (message: string) => void): Promise<Value> {
  const { kind, name, args, env, cwd, session, signal } = call;
  const { filter, lookup } = await loadPlugins();
  const named: Named = new Map(Array.from(call.named, ([key, value]) => [str(key), value]));
  // Ansible has rendered the arguments, and these plugins use no more of the template engine than this.
  const context = { surroundings: { env, baseDirectory: cwd, session, signal, warn } } as PluginContext;
  const result =
    kind === 'filter'
      ? filter[name]?.(args[0] ?? null, args.slice(1), named, context)
      : lookup[name]?.(args, named, context);
  if (result === undefined) throw new Error(`there is no such ${kind}`);
  return result;
}

function parseCall(line: string): Omit<Call, keyof Lifetime> {
  const request = dictIn(parseValue(line, 'the arguments'));
  const text = (key: string): string => str(request.get(key) ?? '');
  const args = request.get('args');
  return {
    kind: text('kind'),
    name: text('name'),
    cwd: text('cwd'),
    env: Object.fromEntries(Array.from(dictIn(request.get('env')), (pair) => pair.map((part) => str(part)))),
    args: Array.isArray(args) ? args : [],
    named: dictIn(request.get('named')),
  };
}

function dictIn(value: Value | undefined): Dict {
  return isDict(value) ? value : new Map();
}
