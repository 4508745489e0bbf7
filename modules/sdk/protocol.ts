import { InputError } from '../values/errors.ts';
import { parseValue } from '../values/json-parse.ts';
import type { Source } from '../values/place.ts';
import { str } from '../values/text.ts';
import { type Dict, isDict, typeName } from '../values/value.ts';
import type { Module, ModuleCall } from './module.ts';
import { HIDDEN_WARNING } from './no-log.ts';
import { runModule } from './run.ts';

/** Runs a module on Ansible's JSON arguments, flat or under `ANSIBLE_MODULE_ARGS`, with their `_ansible_*` keys. */
export async function answerRequest(
  module: Module,
  request: Dict,
  surroundings: Omit<ModuleCall, 'name' | 'checkMode' | 'diffMode'>,
): Promise<Dict> {
  const args: Dict = new Map([...request].filter(([key]) => !str(key).startsWith('_ansible_')));
  const result = await runModule(module, args, {
    ...surroundings,
    name: str(request.get('_ansible_module_name') ?? module.schema.title),
    checkMode: request.get('_ansible_check_mode') === true,
    diffMode: request.get('_ansible_diff') === true,
  });
  // Ansible prints the warnings of a task with no_log, and a server's may quote what it was sent.
  if (request.get('_ansible_no_log') === true && result.has('warnings')) result.set('warnings', [HIDDEN_WARNING]);
  return result;
}

export function parseRequest(source: Source): Dict {
  const document = parseValue(source.text, source.name);
  const request = (isDict(document) && document.get('ANSIBLE_MODULE_ARGS')) || document;
  if (isDict(request)) return request;
  throw new InputError(`expected a JSON object of arguments, got ${typeName(request)}`, { source, offset: 0 });
}
