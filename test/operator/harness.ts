import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { api, eventually, rawApi, uniqueName } from '../support/cluster.ts';
import { PLAYSHIFT, scratch } from '../support/playshift.ts';

export const GROUP = 'operator.playshift.test';
export const API_VERSION = `${GROUP}/v1`;
export const ANNOTATION = 'ansible.sdk.operatorframework.io/';
export const NAME = '{{ ansible_operator_meta.name }}';
export const NAMESPACE = '{{ ansible_operator_meta.namespace }}';

/** Every server on a free port of loopback. */
export const LOOPBACK = [
  '--metrics-bind-address=127.0.0.1:0',
  '--health-probe-bind-address=127.0.0.1:0',
  '--proxy-port=0',
  '--metrics-api-port=0',
];

/** Appends `seen` to the resource's journal, and then waits while the resource is held. */
export const note = (seen = '{}') => ({
  name: 'Note',
  shell: {
    cmd: `cat >> "$JOURNAL/${NAME}"; while [ -e "$JOURNAL/${NAME}.hold" ]; do sleep 0.05; done`,
    stdin: `run {{ ${seen} | to_json }}`,
  },
  changed_when: false,
});

export const configMap = (name, data = { shade: 'teal' }, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, namespace: NAMESPACE, ...metadata },
  data,
});

export function definition(kind, { scope = 'Namespaced', status = true } = {}) {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${GROUP}` },
    spec: {
      group: GROUP,
      scope,
      names: { kind, plural },
      versions: [{ name: 'v1', served: true, storage: true, schema, subresources: status ? { status: {} } : {} }],
    },
  };
}

export async function defineKind(kind, options) {
  const crd = definition(kind, options);
  await rawApi('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', crd);
  await eventually(() => api('GET', `/apis/${API_VERSION}/${crd.spec.names.plural}?limit=1`));
}

export async function newNamespace() {
  return (await api('POST', '/api/v1/namespaces', { metadata: { name: uniqueName() } })).metadata.name;
}

/** Starts the command in a project, and kills it after the test. */
export function startIn(cwd, args = [], env = {}) {
  const child = execa(process.execPath, [PLAYSHIFT, 'operator', ...LOOPBACK, ...args], {
    cwd,
    env,
    reject: false,
    stdin: 'ignore',
    buffer: false,
  });
  const operator = {
    child,
    stdout: '',
    stderr: '',
    log: (message) =>
      (operator.stderr.match(/^\{.*\}\n/gm) ?? []).map((line) => JSON.parse(line)).filter(({ msg }) => msg === message),
    logged: (message, count = 1) =>
      eventually(() => operator.log(message)[count - 1] ?? expect.fail(`no '${message}' in:\n${operator.stderr}`)),
    port: async (purpose) => (await operator.logged(`Serving ${purpose}`)).port,
    get: async (purpose, path) => fetch(`http://127.0.0.1:${await operator.port(purpose)}${path}`),
    async stop(signal = 'SIGTERM') {
      process.kill(child.pid, signal);
      return (await child).exitCode;
    },
  };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].on('data', (chunk) => {
      operator[stream] += chunk;
    });
  }
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await child;
  });
  return operator;
}

/** A project that watches Widgets in a namespace of its own, with a role of these tasks. */
export async function project(tasks, { watch = {}, watches = [], files = {} } = {}) {
  await defineKind('Widget');
  const namespace = await newNamespace();
  const folder = scratch({
    'watches.yaml': JSON.stringify([
      { group: GROUP, version: 'v1', kind: 'Widget', role: 'app', ...watch },
      ...watches,
    ]),
    'roles/app/tasks/main.yml': JSON.stringify(tasks, null, 1),
    ...files,
  });
  const [journal, temporary] = [join(folder, 'journal'), join(folder, 'tmp')];
  for (const made of [journal, temporary]) mkdirSync(made);
  const env = { WATCH_NAMESPACE: namespace, ANSIBLE_GATHERING: 'explicit', JOURNAL: journal, TMPDIR: temporary };
  const hold = (name) => join(journal, `${name}.hold`);

  async function create(spec = {}, { held = false, kind = watch.kind ?? 'Widget', ...metadata } = {}) {
    const { name = uniqueName('w'), namespace: home = namespace } = metadata;
    if (held) writeFileSync(hold(name), '');
    const collection = `/apis/${API_VERSION}${home && `/namespaces/${home}`}/${kind.toLowerCase()}s`;
    const object = await api('POST', collection, {
      apiVersion: API_VERSION,
      kind,
      metadata: { ...metadata, name },
      spec,
    });
    const reference = { apiVersion: API_VERSION, kind, name, uid: object.metadata.uid };
    return { ...handle(`${collection}/${name}`), ...journalOf(name), name, reference };
  }

  function journalOf(name) {
    const path = join(journal, name);
    const runs = () =>
      ((existsSync(path) && readFileSync(path, 'utf8').match(/^run .*\n/gm)) || []).map((line) =>
        JSON.parse(line.slice(4)),
      );
    return {
      runs,
      ran: (count = 1) => eventually(() => runs()[count - 1] ?? expect.fail(`${name} has had ${runs().length} runs`)),
      hold: () => writeFileSync(hold(name), ''),
      release: () => rmSync(hold(name)),
    };
  }

  return {
    folder,
    temporary,
    namespace,
    create,
    journalOf,
    start: (args = [], more = {}) => startIn(folder, args, { ...env, ...more }),
    object: (plural, name, home = namespace) =>
      handle(`${plural === 'deployments' ? '/apis/apps/v1' : '/api/v1'}/namespaces/${home}/${plural}/${name}`),
    /** A newer resource queues behind any stray run of an older one, so after its success none is coming. */
    settle: async (metadata) => (await create({}, metadata)).reaches('Successful'),
  };
}

export function handle(path) {
  const get = () => api('GET', path);
  const conditions = async () =>
    Object.fromEntries((await get()).status?.conditions?.map((one) => [one.type, one]) ?? []);
  const exists = () => eventually(get);
  return {
    path,
    get,
    exists,
    conditions,
    patch: (body, tail = '') => api('PATCH', path + tail, body),
    delete: () => api('DELETE', path),
    gone: () => eventually(async () => expect((await rawApi('GET', path)).status).toBe(404)),
    reaches: (type) =>
      eventually(async () => {
        const found = await conditions();
        expect(found[type]?.status, JSON.stringify(found)).toBe('True');
        return found;
      }),
    /** Deletes it, and waits for its return. */
    async returns() {
      await exists();
      await api('DELETE', path);
      return exists();
    },
  };
}
