import { catalog } from '#generated/catalog.js';
import { argumentNames } from '../../../modules/sdk/arguments.ts';
import type { Module } from '../../../modules/sdk/module.ts';
import { SECRET_ARGUMENT } from '../../../modules/sdk/no-log.ts';
import { runModule } from '../../../modules/sdk/run.ts';
import { toValue } from '../../../modules/values/json.ts';
import { str } from '../../../modules/values/text.ts';
import { type Dict, dictOf } from '../../../modules/values/value.ts';
import type { ActionContext } from '../action.ts';
import { startJob } from './jobs.ts';

/** Runs a module by its short name, under the task's `become`, `environment`, `async`, check mode and diff. */
export async function callModule(name: string, args: Dict, context: ActionContext): Promise<Dict> {
  const { task, launcher, jobSeconds, inLoop } = context;
  if (jobSeconds && name === task.action.name) return startJob(launcher.standalone(name, args), jobSeconds, context);
  const module = await loadModule(name);
  const result = await (launcher.become ? launcher.runStandalone(name, args) : runModule(module, args, launcher.call));
  // raw is no module in Ansible.
  return inLoop && task.source.has('register') && name !== 'raw' ? withInvocation(result, module, args) : result;
}

const MODULES = new Map(catalog.map((entry) => [entry.name, entry]));

function loadModule(name: string): Promise<Module> {
  const entry = MODULES.get(name);
  if (!entry) throw new Error(`playshift has no module named ${name}`);
  return entry.load();
}

/** Playbooks read `item.invocation.module_args` from the results of a loop. */
function withInvocation(result: Dict, { schema }: Module, args: Dict): Dict {
  const names = argumentNames(schema);
  const shown: Dict = new Map();
  for (const [name, property] of Object.entries(schema.properties ?? {}))
    if (!name.startsWith('_')) shown.set(name, toValue(property.default ?? null));
  // In Ansible these two are one module.
  if (schema.title === 'command' || schema.title === 'shell')
    shown
      .set('_raw_params', null)
      .set('_uses_shell', schema.title === 'shell')
      .set('expand_argument_vars', true);
  for (const [key, value] of args) {
    const name = names.get(str(key)) ?? str(key);
    const masked = value !== null && schema.properties?.[name]?.['x-no-log'] ? SECRET_ARGUMENT : value;
    shown.set(key, masked).set(name, masked);
  }
  return result.set('invocation', dictOf({ module_args: shown }));
}
