import { catalog } from '#generated/catalog.js';
import { str } from '../../modules/values/text.ts';
import { wantsForeignEncoding, wantsForeignFacts, wantsForeignProtocol } from './files/beyond.ts';
import { FILE_ACTIONS } from './files/index.ts';
import { KUBERNETES_ACTIONS } from './kubernetes.ts';
import { callModule } from './launch/call.ts';
import type { ActionTraits, ResolvedAction } from './resolved.ts';
import { RUNNER_ACTIONS } from './runner/index.ts';

const builtinNames = (name: string): string[] => [name, `ansible.builtin.${name}`];
const CONTROLLER_SIDE = new Map([...FILE_ACTIONS, ...KUBERNETES_ACTIONS]);

/** Ansible gives no `failed` to a task that its action plugin skips. */
const SKIPS_ON_CONTROLLER: ActionTraits = {
  lacks: (result) =>
    result.get('skipped') && !str(result.get('msg') ?? '').startsWith('remote module') ? ['failed'] : [],
};

const TRAITS = new Map<string, ActionTraits>([
  ['pause', { needsConnection: false, onceForAll: true, lacks: () => ['lines'] }],
  ['setup', { gives: 'gathered facts', prefersAnsible: wantsForeignFacts }],
  ...['lineinfile', 'blockinfile', 'replace', 'template'].map(
    (name) => [name, { prefersAnsible: wantsForeignEncoding }] as const,
  ),
  ['get_url', { prefersAnsible: wantsForeignProtocol }],
  ['uri', { ...SKIPS_ON_CONTROLLER, prefersAnsible: wantsForeignProtocol }],
  ...['k8s_info', 'ping'].map((name) => [name, { onlyReads: () => true }] as const),
  ...['script', 'fetch', 'unarchive'].map((name) => [name, SKIPS_ON_CONTROLLER] as const),
]);

function moduleAction(name: string, names: readonly string[], family: string): ResolvedAction {
  const load = CONTROLLER_SIDE.get(name);
  return {
    name,
    names,
    family,
    needsConnection: true,
    refusesAsync: name === 'raw' || (FILE_ACTIONS.has(name) && name !== 'uri'),
    onlyReads: (args) => family === 'openshift' && args.get('state') === 'list',
    ...TRAITS.get(name),
    run: async (args, context) => (load ? (await load())(args, context) : callModule(name, args, context)),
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
    refusesAsync: true,
  })),
];

/** Everything that playshift does itself, under each of its names. */
export const NATIVE_ACTIONS: ReadonlyMap<string, ResolvedAction> = new Map(
  actions.flatMap((action) => action.names.map((name) => [name, action] as const)),
);

/** A Kubernetes, OpenShift, yedit or Heat module: no copy of it elsewhere is ever run. */
export function alwaysOurs(written: string): ResolvedAction | undefined {
  const name = written.replace(/^ansible\.legacy\./, '');
  const action = NATIVE_ACTIONS.get(name);
  // Many projects wrote a `helm` of their own, with other arguments.
  if (action?.family === 'helm' && !name.includes('.')) return undefined;
  return action?.family === 'builtin' || action?.family === 'action' ? undefined : action;
}
