import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { latestRevision, rollBackRelease, uninstallRelease } from '../../modules/helm/undo.ts';
import { changeSetOf } from '../../modules/kubernetes/client/change-set.ts';
import { startFront } from '../kubernetes/front.ts';
import { api, cluster, rawApi, uniqueName } from '../support/cluster.ts';
import { chart, configMap, startShelf, under, VERSIONS, workshop } from './support.ts';

const NOISE = {
  'templates/noise.yaml': configMap(
    'noise',
    'random: "{{ randAlpha 12 }}"',
    'time: "{{ now | unixEpoch }}"',
    'revision: "{{ .Release.Revision }}"',
  ),
};

describe.each(VERSIONS)('with Helm %i', (version) => {
  async function desk(context, files) {
    const [shop, namespace] = [workshop(version, context, files), uniqueName('helm')];
    const call = (args, more) =>
      shop.call('helm', { name: 'desk', namespace, chart_ref: 'lamp', create_namespace: true, ...args }, more);
    return {
      ...shop,
      namespace,
      call,
      info: (args, more) => shop.call('helm_info', { name: 'desk', namespace, ...args }, more),
      install: (...flags) =>
        shop.helm('upgrade', '--install', 'desk', 'lamp', '-n', namespace, '--create-namespace', ...flags),
      /** `changed 2`, `ok 2`, or the message of a failure. */
      async state(args, more) {
        const { failed, msg, changed, status } = await call(args, more);
        return failed ? msg : `${changed ? 'changed' : 'ok'} ${status?.revision}`;
      },
      data: async (name = 'desk-lamp') =>
        (await rawApi('GET', `/api/v1/namespaces/${namespace}/configmaps/${name}`)).body.data,
      edit: (file, text) => appendFileSync(join(shop.folder, file), text),
    };
  }

  test('an unchanged release starts no helm, whoever deployed it', async (context) => {
    const { install, state, commands, edit } = await desk(context, {
      ...chart('lamp', NOISE),
      'a.yml': 'size: {a: 1}',
    });
    const args = { values_files: ['a.yml'], set_values: [{ value: 'size.b=2' }] };
    await install('--set', 'size.a=1,size.b=2');
    expect([await state(args), commands()]).toEqual(['ok 1', []]);
    edit('lamp/values.yaml', 'unused: 1\n');
    expect(await state(args)).toBe('changed 2');
    commands();
    expect([await state(args), commands()]).toEqual(['ok 2', []]);
    expect(await state({})).toBe('changed 3');
  });

  test("a subchart's edit is deployed, and its random text, its clock and an ignored file are no change", async (context) => {
    const files = { ...chart('lamp', { '.helmignore': '*.log\n' }), ...under('lamp/charts', chart('bulb', NOISE)) };
    const { install, state, commands, edit, data, folder } = await desk(context, files);
    await install();
    expect(await state()).toBe('ok 1');
    edit('lamp/charts/bulb/templates/settings.yaml', '  watts: "40"\n');
    expect([await state(), (await data('desk-bulb')).watts]).toEqual(['changed 2', '40']);
    commands();
    expect([await state(), commands()]).toEqual(['ok 2', []]);
    edit('lamp/build.log', 'ignored');
    expect(await state()).toBe('ok 2');
    for (const path of ['charts', 'build.log']) rmSync(join(folder, 'lamp', path), { recursive: true });
    expect([await state(), await data('desk-bulb')]).toEqual(['changed 3', undefined]);
  });

  test('a raw whole number is deployed to its last digit, and leaves no change behind', async (context) => {
    const id = { 'templates/id.yaml': configMap('id', 'id: "{{ .Values.id }}"') };
    const files = { ...chart('lamp', id), ...under('lamp/charts', chart('bulb')) };
    const { install, state, data, commands } = await desk(context, files);
    const set = (digits) => state({ set_values: [{ value: `id=${digits}` }] });
    await install('--set', 'id=1000680000');
    expect(await set('1000680000')).toBe('ok 1');
    expect([await set('9007199254740992'), await set('9007199254740993'), await set('9007199254740993')]).toEqual([
      'changed 2',
      'changed 3',
      'ok 3',
    ]);
    expect(await data('id')).toEqual({ id: '9007199254740993' });
    expect(commands().join()).not.toMatch(/1000680000|900719925474099/);
  });

  test("someone else's revision is not taken for ours, though helm copies the label", async (context) => {
    const { state, helm, namespace } = await desk(context, { ...chart(), ...under('other', chart('lamp', NOISE)) });
    await state();
    await helm('upgrade', 'desk', 'other/lamp', '-n', namespace);
    expect(await state()).toBe('changed 3');
  });

  test('reused values are kept, and are no change', async (context) => {
    const { install, state, info } = await desk(context, chart());
    await install('--set', 'colour=red,gone=1');
    const reuse = { reuse_values: true, values: { size: 2, gone: null } };
    expect([await state({ reuse_values: true }), await state(reuse), await state(reuse)]).toEqual([
      'ok 1',
      'changed 2',
      'ok 2',
    ]);
    expect((await info()).status.release_values).toEqual({ colour: 'red', size: 2 });
    expect(await state({ reset_then_reuse_values: true, values: { size: 2 } })).toBe('ok 2');
    expect(await state({ reset_values: false })).toBe('ok 2');
    expect(await state({ reuse_values: true, reset_values: true })).toBe('changed 3');
  });

  test("a post-renderer's output counts, and so does its removal", async (context) => {
    const { state, data, folder } = await desk(context, { ...chart(), 'my paint': '#!/bin/sh\nsed s/white/gold/\n' });
    const args = { post_renderer: './my paint' };
    expect([await state(args), await state(args)]).toEqual(['changed 1', 'ok 1']);
    writeFileSync(join(folder, 'my paint'), '#!/bin/sh\nsed s/white/teal/\n');
    expect([await state(args), await data()]).toEqual(['changed 2', { colour: 'teal' }]);
    expect([await state(), await data()]).toEqual(['changed 3', { colour: 'white' }]);
  });

  test('force puts back what has drifted, and else makes no revision', async (context) => {
    const { state, data, namespace } = await desk(context, chart());
    expect([await state({ force: true }), await state({ force: true })]).toEqual(['changed 1', 'ok 1']);
    await api('PATCH', `/api/v1/namespaces/${namespace}/configmaps/desk-lamp`, { data: { colour: 'grey' } });
    expect([await state(), await state({ force: true }), await data()]).toEqual([
      'ok 1',
      'changed 2',
      { colour: 'white' },
    ]);
  });

  test("a registry's chart is compared by its content, under a range of versions", async (context) => {
    const { state, helm, folder, edit } = await desk(context, chart());
    await helm('package', 'lamp', '-d', 'repo');
    const { host } = await startShelf(join(folder, 'repo'));
    const args = { chart_ref: `oci://${host}/charts/lamp`, chart_version: '^0.1', plain_http: true };
    expect([await state(args), await state(args)]).toEqual(['changed 1', 'ok 1']);
    edit('lamp/templates/settings.yaml', '  more: "1"\n');
    await helm('package', 'lamp', '-d', 'repo');
    expect(await state(args)).toBe('changed 2');
  });

  test.for(['configmap', 'hidden'])('releases in another store are found: %s', async (store, context) => {
    const script = '#!/bin/sh\nHELM_DRIVER=configmap exec helm "$@"\n';
    const { state, edit, namespace } = await desk(context, { ...chart(), script });
    // A helm that chooses its own store is read as one that uses SQL is: by asking it.
    const [args, more] = store === 'hidden' ? [{ binary_path: './script' }] : [{}, { env: { HELM_DRIVER: store } }];
    expect([await state(args, more), await state(args, more)]).toEqual(['changed 1', 'ok 1']);
    edit('lamp/templates/settings.yaml', '  more: "1"\n');
    expect(await state(args, more)).toBe('changed 2');
    expect((await api('GET', `/api/v1/namespaces/${namespace}/secrets`)).items).toEqual([]);
  });

  test('check mode sends no write, and its diff shows each object with secrets masked', async (context) => {
    const templates = {
      'templates/secret.yaml':
        'apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData: {a: "{{ .Values.phrase }}"}\n',
      'templates/file.yaml': configMap('file', 'text: "one\\n{{ .Values.colour }}"'),
      'templates/more.yaml': configMap(
        '{{ .Values.colour }}',
        'url: "db://u:{{ .Values.phrase }}@db"',
        'key: "{{ .Values.apiToken }}"',
      ),
    };
    const { call, namespace, leftovers } = await desk(context, chart('lamp', templates));
    const front = await startFront(cluster());
    onTestFinished(front.close);
    const check = (args) => call({ kubeconfig: front.kubeconfig, ...args }, { checkMode: true, diffMode: true });
    const values = { phrase: 'otter-1187', apiToken: 'stoat-1187' };
    expect((await check({ values })).diff.prepared.match(/@@ .* @@/g)).toEqual(
      [
        `Namespace ${namespace}`,
        `Secret ${namespace}/s`,
        `ConfigMap ${namespace}/file`,
        `ConfigMap ${namespace}/white`,
        `ConfigMap ${namespace}/desk-lamp`,
      ].map((name) => `@@ create ${name} @@`),
    );
    await call({ values });
    const { prepared } = (await check({ values: { phrase: 'otter-5521', apiToken: 'stoat-5521', colour: 'blue' } }))
      .diff;
    expect(prepared).toContain(`/s @@\n data:\n-  a: '******** (before)'\n+  a: '******** (after)'\n`);
    expect(prepared).toContain('/desk-lamp @@\n data:\n-  colour: white\n+  colour: blue\n');
    expect(prepared).toMatch(/create ConfigMap \S+\/blue[\s\S]*delete ConfigMap \S+\/white/);
    expect(prepared).toContain('   text:\n   - one\n-  - white\n+  - blue\n');
    expect(prepared).not.toMatch(/otter|stoat|b3R0ZXI/);
    expect((await check({ state: 'absent' })).diff.prepared.match(/@@ delete/g)).toHaveLength(4);
    expect(front.requests.filter((request) => !request.startsWith('GET'))).toEqual([]);
    expect(leftovers()).toEqual([]);
  });

  test("followers hear of a release and its objects, a chart's own kinds included, and can take it back", async (context) => {
    const group = `${uniqueName()}.example.com`;
    const names = { kind: 'Bulb', plural: 'bulbs' };
    const versions = [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }];
    const spec = { group, names, scope: 'Cluster', versions };
    const definition = {
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: `bulbs.${group}` },
      spec,
    };
    const bulb = { apiVersion: `${group}/v1`, kind: 'Bulb', metadata: { name: 'one' } };
    const files = chart('lamp', {
      'crds/bulb.yaml': JSON.stringify(definition),
      'templates/bulb.yaml': JSON.stringify(bulb),
    });
    const { state, session, namespace, data } = await desk(context, files);
    onTestFinished(() => rawApi('DELETE', `/apis/apiextensions.k8s.io/v1/customresourcedefinitions/bulbs.${group}`));
    let [heard, release] = [[], undefined];
    const hear = () => heard.splice(0);
    changeSetOf(session).follow({
      writeRelease: (write, next) => heard.push(`${write.verb} from ${write.before?.number}`) && next(),
      changedRelease: ({ objects }) =>
        void heard.push(objects.map((one) => `${one.verb} ${one.kind} ${one.namespace}`)),
      statedRelease(stated, { number }) {
        release = stated;
        heard.push(`stated ${number}`);
      },
    });
    const created = [
      'Namespace undefined',
      'CustomResourceDefinition undefined',
      `ConfigMap ${namespace}`,
      'Bulb undefined',
    ];
    const installed = ['install from undefined', created.map((name) => `create ${name}`), 'stated 1'];
    expect([await state({}, { checkMode: true }), hear()]).toEqual(['changed 1', installed]);
    expect([await state(), hear()]).toEqual(['changed 1', installed]);
    expect([await state(), hear()]).toEqual(['ok 1', ['stated 1']]);
    // A value that is masked in helm's `release: not found`.
    await state({ values: { colour: 'release' } });
    expect(hear()).toEqual(['upgrade from 1', [`update ConfigMap ${namespace}`], 'stated 2']);
    await uninstallRelease(release, { keepHistory: true });
    expect([(await latestRevision(release)).status, await data()]).toEqual(['uninstalled', undefined]);
    expect([(await rollBackRelease(release, 2)).number, await data()]).toEqual([3, { colour: 'release' }]);
    expect([await state({ state: 'absent' }), await uninstallRelease(release)]).toEqual(['changed undefined', false]);
  });
});
