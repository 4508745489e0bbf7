import { onTestFinished } from 'vitest';
import { catalog } from '#generated/catalog.js';
import { Session } from '../../modules/sdk/session.ts';
import { callModule } from '../support/call.ts';
import { cluster } from '../support/cluster.ts';
import { startFront } from './front.ts';

/** Runs modules by name in one session, as the tasks of one playbook are. */
export function playbook(defaults = {}, env = process.env) {
  const session = new Session();
  onTestFinished(() => session.close());
  return async (name, args, call = {}) => {
    const module = await catalog.find(({ names }) => names.includes(name)).load();
    return callModule(module, { ...defaults, ...args }, { name, session, env, ...call });
  };
}

/** As `playbook`, through a fault proxy. `fault` arms one fault for the first requests that match. */
export async function proxiedPlaybook(defaults = {}, env = {}) {
  const armed = [];
  const front = await startFront(cluster(), ({ method, path, query }) => {
    const line = `${method} ${path}?${query}`;
    const next = armed.find((entry) => entry.left > 0 && entry.pattern.test(line));
    if (!next) return undefined;
    next.left--;
    return typeof next.action === 'function' ? next.action() : next.action;
  });
  onTestFinished(front.close);
  return {
    front,
    task: playbook({ kubeconfig: front.kubeconfig, ...defaults }, { ...process.env, ...env }),
    fault(pattern, action, times = 1) {
      const entry = { pattern, action, left: times };
      armed.push(entry);
      return entry;
    },
  };
}

export function configMap(name, data = { colour: 'teal' }, metadata = {}) {
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, ...metadata }, data };
}

export function deployment(name, container = {}, spec = {}) {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers: [{ name: 'main', image: 'nginx:1', ...container }] } };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name },
    spec: { selector: { matchLabels: labels }, template, ...spec },
  };
}

export function service(name, ports) {
  return { apiVersion: 'v1', kind: 'Service', metadata: { name }, spec: { selector: { app: name }, ports } };
}

export function customKind(group) {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `looms.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind: 'Loom', plural: 'looms' },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    },
  };
}

/** The ways in which k8s updates an object. */
export const MODES = {
  patch: {},
  merge: { merge_type: ['merge'] },
  force: { force: true },
  apply: { apply: true },
  'server-side apply': { apply: true, server_side_apply: { field_manager: 'test', force_conflicts: true } },
};
