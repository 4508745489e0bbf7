/** What only an OpenShift server answers, played by a mock on loopback. */
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { scratch } from '../support/playshift.ts';
import { caller } from './call.ts';

async function serve(pages) {
  const posted = [];
  const server = createServer(async (request, response) => {
    if (request.method === 'POST') posted.push(await json(request));
    const page = { '/api/v1': { resources: [] }, '/apis': { groups: [] }, ...pages }[request.url];
    response.writeHead(page ? 200 : 404).end(JSON.stringify(page ?? { kind: 'Status' }));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close());
  const kubeconfig = JSON.stringify({
    'current-context': 'mock',
    contexts: [{ name: 'mock', context: { cluster: 'mock' } }],
    clusters: [{ name: 'mock', cluster: { server: `http://127.0.0.1:${server.address().port}` } }],
  });
  return { posted, call: caller({ kubeconfig: 'config' }, { env: {}, cwd: scratch({ config: kubeconfig }) }) };
}

test.each([
  ['/version/openshift', { gitVersion: 'v3.11.43+abc-1' }, ['3.11.43', '3.11']],
  [
    '/apis/config.openshift.io/v1/clusterversions/version',
    { status: { desired: { version: '4.20.2' } } },
    ['4.20.2', '4.20'],
  ],
])('oc_version reads %s', async (path, page, [numeric, short]) => {
  const { call } = await serve({ '/version': { gitVersion: 'v1.11.0+def5678' }, [path]: page });
  expect((await call('oc_version', {})).module_results).toMatchObject({
    kubernetes: 'v1.11.0+def5678',
    kubernetes_numeric: '1.11.0',
    kubernetes_short: '1.11',
    openshift_numeric: numeric,
    openshift_short: short,
    oc_short: short,
  });
});

const IMAGE = { namespace: 'shop', registry_url: 'registry.example.test', image_name: 'web', image_tag: '1' };

function imageApi(status) {
  const resources = ['ImageStream', 'ImageStreamImport'].map((kind) => ({
    kind,
    name: `${kind.toLowerCase()}s`,
    namespaced: true,
  }));
  return serve({
    '/apis/image.openshift.io/v1': { resources },
    '/apis/image.openshift.io/v1/namespaces/shop/imagestreamimports': { kind: 'ImageStreamImport', status },
  });
}

test('oc_image sends the import that oc import-image sends', async () => {
  const stream = { metadata: { name: 'web', namespace: 'shop' } };
  const { call, posted } = await imageApi({ import: stream, images: [{ status: { status: 'Success' } }] });
  expect(await call('oc_image', IMAGE)).toMatchObject({ changed: true, module_results: { results: [stream] } });
  const from = { kind: 'DockerImage', name: 'registry.example.test/web:1' };
  expect(posted).toEqual([
    {
      ...stream,
      apiVersion: 'image.openshift.io/v1',
      kind: 'ImageStreamImport',
      spec: { import: true, images: [{ from, to: { name: '1' }, referencePolicy: { type: 'Source' } }] },
    },
  ]);
});

test('oc_image fails when the server cannot fetch the image', async () => {
  const { call } = await imageApi({ images: [{ status: { status: 'Failure', message: 'manifest unknown' } }] });
  expect(await call('oc_image', IMAGE)).toMatchObject({
    failed: true,
    msg: { stderr: expect.stringContaining('manifest unknown') },
  });
});

test.each([
  ['oc_route', { name: 'web', namespace: 'shop', service_name: 'web' }, /lacks the kind Route/],
  ['oc_image', IMAGE, /"imagestream".*lacks this kind/],
  ['oc_process', { template_name: 'web' }, /"template".*lacks this kind/],
  ['oc_adm_policy_user', { resource_kind: 'scc', resource_name: 'anyuid', user: 'ada' }, /"scc".*lacks this kind/],
])('%s says so when the cluster lacks its kind', async (module, args, message) => {
  const { call } = await serve({});
  expect(await call(module, args)).toMatchObject({ failed: true, msg: { stderr: expect.stringMatching(message) } });
});
