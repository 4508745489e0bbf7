import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { api, freshNamespace, rawApi } from '../support/cluster.ts';
import { playshift, scratch } from '../support/playshift.ts';

const PATHS = {
  ConfigMap: ['/api/v1', 'configmaps'],
  Secret: ['/api/v1', 'secrets'],
  Service: ['/api/v1', 'services'],
  PersistentVolumeClaim: ['/api/v1', 'persistentvolumeclaims'],
  Deployment: ['/apis/apps/v1', 'deployments'],
  Job: ['/apis/batch/v1', 'jobs'],
  Lease: ['/apis/coordination.k8s.io/v1', 'leases'],
};

export const configMap = (name, data = { key: 'value' }, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, ...metadata },
  data,
});
export const secret = (name, stringData) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, stringData });
export const deployment = (name, container = {}, replicas = 0) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name },
  spec: {
    replicas,
    selector: { matchLabels: { app: name } },
    template: {
      metadata: { labels: { app: name } },
      spec: { containers: [{ name: 'main', image: 'app:1', ...container }] },
    },
  },
});
export const k8s = (definition, args = {}, keywords = {}) => ({
  k8s: { namespace: '{{ ns }}', definition, ...args },
  ...keywords,
});
export const FAIL = { fail: { msg: 'on purpose' } };

/** `create ConfigMap a`, for each change of a plan. */
export const actions = ({ changes }) => changes.map(({ action, kind, name }) => `${action} ${kind} ${name}`);

/** A folder and a namespace, with a stack in that. A playbook is a list of tasks, or `{ plays }`. */
export async function project(files = {}) {
  const namespace = await freshNamespace();
  const texts = Object.entries(files).map(([name, it]) => [name, typeof it === 'string' ? it : JSON.stringify(it)]);
  const cwd = scratch(Object.fromEntries(texts));
  const stack = `${namespace}/app`;
  const path = (kind, name) => `${PATHS[kind][0]}/namespaces/${namespace}/${PATHS[kind][1]}${name ? `/${name}` : ''}`;
  const start = (command, tasks, flags = [], options = {}) => {
    const plays = tasks.plays ?? [{ hosts: 'localhost', gather_facts: false, tasks }];
    writeFileSync(join(cwd, 'site.yml'), JSON.stringify(plays, null, 1));
    return playshift([command, 'site.yml', '-e', `ns=${namespace}`, ...flags], { cwd, ...options });
  };
  const exits = async (started, code = 0) => {
    const result = await started;
    expect(result.exitCode, result.all).toBe(code);
    return result;
  };
  return {
    ...{ namespace, cwd, stack, path, start, exits },
    /** With the stack. Gives all that it printed. */
    run: async (tasks, flags = [], code = 0) =>
      (await exits(start('run', tasks, ['--stack', stack, ...flags]), code)).all,
    plan: async (tasks, flags = [], code = 0) =>
      JSON.parse((await exits(start('plan', tasks, ['--output', 'json', ...flags]), code)).stdout),
    manage: async (verb, flags = [], code = 0) => (await exits(playshift(['stack', verb, stack, ...flags]), code)).all,
    create: (object) => api('POST', path(object.kind), object),
    patch: (kind, name, body) => api('PATCH', `${path(kind, name)}?fieldManager=someone`, body),
    remove: (kind, name) => rawApi('DELETE', path(kind, name)),
    async get(kind, name) {
      const { status, body } = await rawApi('GET', path(kind, name));
      return status === 404 ? undefined : body;
    },
    async names(kind = 'ConfigMap') {
      const { items } = await api('GET', path(kind));
      const standing = items.filter(({ metadata }) => !metadata.deletionTimestamp);
      return standing.map(({ metadata }) => metadata.name).filter((name) => name !== 'kube-root-ca.crt');
    },
  };
}
