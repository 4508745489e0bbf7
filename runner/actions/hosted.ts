import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { compileFunction } from 'node:vm';
import { type ClusterModule, defineClusterModule } from '../../modules/custom/define-cluster.ts';
import type { Module } from '../../modules/sdk/module.ts';
import { runModule } from '../../modules/sdk/run.ts';
import type { Dict } from '../../modules/values/value.ts';
import type { ActionContext } from './action.ts';

const loaded = (): Map<string, Module> => new Map();

/** Runs a built cluster module in this process, with the runner's client, so that it passes the run's change set. */
export function runHosted(file: string, args: Dict, { launcher: { call } }: ActionContext): Promise<Dict> {
  const modules = call.session.shared(loaded);
  const module = modules.get(file) ?? load(file);
  modules.set(file, module);
  return runModule(module, args, call);
}

function load(file: string): Module {
  const found: ClusterModule[] = [];
  // The first line is the shell's.
  const program = compileFunction(`//${readFileSync(file, 'utf8')}`, ['require', 'playshiftHost'], { filename: file });
  program(createRequire(file), (entry: ClusterModule) => found.push(entry));
  if (!found[0]) throw new Error(`${file} gave no module: build it again`);
  return defineClusterModule(found[0].clusterDefinition);
}
