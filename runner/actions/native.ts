import { catalog } from '#generated/catalog.js';
import { FILE_ACTIONS } from './files/index.ts';
import { KUBERNETES_ACTIONS } from './kubernetes.ts';
import type { ResolvedAction } from './resolved.ts';
import { RUNNER_ACTIONS } from './runner/index.ts';

const builtinNames = (name: string): string[] => [name, `ansible.builtin.${name}`];
const CONTROLLER_SIDE = new Map([...FILE_ACTIONS, ...KUBERNETES_ACTIONS]);

function moduleAction(name: string, names: readonly string[], family: string): ResolvedAction {
  const load = CONTROLLER_SIDE.get(name);
  return {
    name,
    names,
    family,
    needsConnection: name !== 'pause',
    run: async (args, context) => (load ? (await load())(args, context) : context.runModule(name, args)),
  };
}

const actions: ResolvedAction[] = [
  ...Array.from(FILE_ACTIONS.keys(), (name) => moduleAction(name, builtinNames(name), 'builtin')),
  ...catalog.map(({ name, names, family }) => moduleAction(name, names, family)),
  ...Array.from(RUNNER_ACTIONS, ([name, action]) => ({
    ...action,
    name,
    names: builtinNames(name),
    family: 'action',
    needsConnection: false,
  })),
];

/** Everything that playshift does itself, under each of its names. */
export const NATIVE_ACTIONS: ReadonlyMap<string, ResolvedAction> = new Map(
  actions.flatMap((action) => action.names.map((name) => [name, action] as const)),
);

/** A Kubernetes, OpenShift, yedit or Heat module: no copy of it elsewhere is ever run. */
export function alwaysOurs(written: string): ResolvedAction | undefined {
  const action = NATIVE_ACTIONS.get(written.replace(/^ansible\.legacy\./, ''));
  return action?.family === 'builtin' || action?.family === 'action' ? undefined : action;
}
