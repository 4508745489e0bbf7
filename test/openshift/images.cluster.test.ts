import { describe, expect, test } from 'vitest';
import { api, freshNamespace } from '../support/cluster.ts';
import { IMAGE, putTag, startOpenShift } from '../support/openshift.ts';
import { CHECK, caller } from './call.ts';

const SOURCE = 'registry.example.test/web:1';
const from = (name) => ({ kind: 'DockerImage', name });
const tag = (name, source) => ({
  apiVersion: IMAGE,
  kind: 'ImageStreamTag',
  metadata: { name },
  tag: { from: from(source) },
});

async function stage(options) {
  const server = await startOpenShift({ registry: { [SOURCE]: 'sha256:1' }, imports: [], ...options });
  const namespace = await freshNamespace();
  const streams = async () => (await api('GET', `/apis/${IMAGE}/namespaces/${namespace}/imagestreams`)).items;
  return { server, namespace, streams, call: caller({ kubeconfig: server.kubeconfig, namespace }) };
}

describe('oc_image', () => {
  const args = { registry_url: 'registry.example.test', image_name: 'web', image_tag: '1' };

  test('sends the import that oc import-image sends', async () => {
    const { server, namespace, call } = await stage();
    const { changed, module_results } = await call('oc_image', args);
    expect([changed, module_results.results[0].metadata.name]).toEqual([true, 'web']);
    expect(server.imports).toEqual([
      {
        apiVersion: IMAGE,
        kind: 'ImageStreamImport',
        metadata: { name: 'web', namespace },
        spec: {
          import: true,
          images: [{ from: from(SOURCE), to: { name: '1' }, referencePolicy: { type: 'Source' } }],
        },
      },
    ]);
  });

  test("heeds the stream's mark of an insecure registry", async () => {
    const { server, call } = await stage();
    const metadata = { name: 'web', annotations: { 'openshift.io/image.insecureRepository': 'true' } };
    await call('k8s', { definition: { apiVersion: IMAGE, kind: 'ImageStream', metadata, spec: { tags: [] } } });
    await call('oc_image', { ...args, force: true });
    expect(server.imports[0].spec.images[0].importPolicy).toEqual({ insecure: true });
  });

  test('fails for a missing image, and tries again though the failure left a stream', async () => {
    const { server, call } = await stage({ registry: {} });
    const failure = { failed: true, msg: { stderr: expect.stringContaining('manifest unknown') } };
    expect(await call('oc_image', args)).toMatchObject({ ...failure, changed: true });
    expect(await call('oc_image', args)).toMatchObject({ ...failure, changed: false });
    expect(await call('oc_image', { ...args, ...CHECK })).toMatchObject({ changed: true });
    server.registry[SOURCE] = 'sha256:1';
    expect(await call('oc_image', args)).toMatchObject({ changed: true });
  });

  test.each(['3.11', '4.20'])('check mode on %s imports nothing, and says what it cannot know', async (release) => {
    const { server, streams, call } = await stage({ release });
    expect(await call('oc_image', { ...args, ...CHECK })).toMatchObject({ changed: true });
    expect(await streams()).toEqual([]);
    await call('oc_image', args);
    const before = await streams();
    expect(await call('oc_image', { ...args, image_tag: '2', force: true, ...CHECK })).toMatchObject({ changed: true });
    expect(await call('oc_image', { ...args, force: true, ...CHECK })).toMatchObject({
      changed: false,
      warnings: [expect.stringContaining('newer image')],
    });
    expect([await streams(), server.imports.length]).toEqual([before, 1]);
  });
});

describe('an ImageStreamTag', () => {
  const kind = { api_version: IMAGE, kind: 'ImageStreamTag' };
  const imported = { items: [{ image: 'sha256:1' }] };

  test.each([{ name: 'app:prod', wait: true, wait_timeout: 0 }, { field_selectors: ['metadata.name=app:prod'] }])(
    'is found by %j',
    async (query) => {
      const { namespace, call } = await stage();
      for (const name of ['app:prod', 'app:test']) await putTag(namespace, name, { from: from(SOURCE) }, imported);
      expect((await call('k8s_info', { ...kind, ...query })).resources).toMatchObject([
        { metadata: { name: 'app:prod' } },
      ]);
    },
  );

  test.each([
    ['k8s', (definition) => ({ definition })],
    ['oc_obj', (data) => ({ kind: 'imagestreamtag.image.openshift.io', name: 'app:prod', content: { data } })],
  ])('that has no image yet is repeated, corrected and deleted by %s', async (module, argsFor) => {
    const { streams, call } = await stage();
    const changes = [];
    for (const source of ['typo', 'typo', SOURCE])
      changes.push((await call(module, argsFor(tag('app:prod', source)))).changed);
    expect(changes).toEqual([true, false, true]);
    expect((await streams())[0].spec.tags).toMatchObject([{ from: from(SOURCE) }]);
    const { content: _content, ...named } = argsFor(tag('app:prod', SOURCE));
    expect(await call(module, { ...named, state: 'absent' })).toMatchObject({ changed: true });
    expect((await streams())[0].spec.tags).toEqual([]);
  });

  test.each(['3.11', '4.15', '4.20'])('or an import is not written by check mode on %s', async (release) => {
    const { namespace, streams, call } = await stage({ release });
    await putTag(namespace, 'app:prod', { from: from(SOURCE) }, imported);
    const before = await streams();
    const spec = { import: true, images: [{ from: from(SOURCE), to: { name: '1' } }] };
    for (const [args, changed] of [
      [{ definition: tag('app:prod', SOURCE) }, false],
      [{ definition: tag('app:prod', 'other') }, true],
      [{ definition: tag('app:new', SOURCE) }, true],
      [{ ...kind, name: 'app:prod', state: 'absent' }, true],
      [{ definition: { apiVersion: IMAGE, kind: 'ImageStreamImport', metadata: { name: 'web' }, spec } }, true],
    ]) {
      const result = await call('k8s', { ...args, ...CHECK });
      expect([result.changed, result.msg]).toEqual([changed, undefined]);
    }
    expect(await streams()).toEqual(before);
  });
});
