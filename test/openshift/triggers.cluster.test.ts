import { describe, expect, test } from 'vitest';
import { keepTriggered } from '../../modules/kubernetes/model/triggers.ts';
import { api, freshNamespace } from '../support/cluster.ts';
import { CHECK, caller } from './call.ts';

const labels = { app: 'db' };
const template = (image, sidecar = 'proxy:1') => ({
  metadata: { labels },
  spec: {
    containers: [
      { name: 'db', image },
      { name: 'proxy', image: sidecar },
    ],
  },
});
const triggered = { from: { kind: 'ImageStreamTag', name: 'db:1' }, containerNames: ['db'], automatic: true };

const config = (image, sidecar) => ({
  apiVersion: 'apps.openshift.io/v1',
  kind: 'DeploymentConfig',
  metadata: { name: 'db' },
  spec: { triggers: [{ type: 'ImageChange', imageChangeParams: triggered }], template: template(image, sidecar) },
});

const deployment = (
  image,
  sidecar,
  trigger = { fieldPath: 'spec.template.spec.containers[?(@.name=="db")].image' },
) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'db', annotations: { 'image.openshift.io/triggers': JSON.stringify([trigger]) } },
  spec: { replicas: 0, selector: { matchLabels: labels }, template: template(image, sidecar) },
});

describe.each([
  ['a DeploymentConfig', config],
  ['a Deployment with the annotation', deployment],
])('the image that a trigger gave %s', (_kind, define) => {
  test.each([
    ['oc_process', (object) => ({ content: JSON.stringify({ kind: 'Template', objects: [object] }) })],
    ['oc_obj', (data) => ({ kind: data.kind, name: 'db', content: { data } })],
    ['oc_obj', (data) => ({ kind: data.kind, name: 'db', content: { data }, force: true })],
    ['community.okd.k8s', (definition) => ({ definition })],
    ['community.okd.k8s', (definition) => ({ definition, apply: true })],
    ['redhat.openshift.k8s', (definition) => ({ definition, force: true })],
  ])('stays under %s %#', async (module, argsFor) => {
    const namespace = await freshNamespace();
    const call = caller({ namespace });
    const { apiVersion, kind } = define();
    const path = `/apis/${apiVersion}/namespaces/${namespace}/${kind.toLowerCase()}s/db`;
    await call(module, argsFor(define('placeholder:1')));

    // What the trigger controller and the server's defaults do.
    const image = 'registry.example.test/db@sha256:1';
    const value = { ...triggered, from: { ...triggered.from, namespace }, lastTriggeredImage: image };
    const patch = [
      { op: 'replace', path: '/spec/template/spec/containers/0/image', value: image },
      ...(define === config ? [{ op: 'replace', path: '/spec/triggers/0/imageChangeParams', value }] : []),
    ];
    await api('PATCH', path, patch, { 'content-type': 'application/json-patch+json' });

    for (const mode of [CHECK, {}]) {
      expect(await call(module, { ...argsFor(define('placeholder:1')), ...mode })).toMatchObject({ changed: false });
    }
    expect(await call(module, argsFor(define('placeholder:1', 'proxy:2')))).toMatchObject({ changed: true });
    expect((await api('GET', path)).spec.template.spec.containers).toMatchObject([{ image }, { image: 'proxy:2' }]);
  });
});

const AT_FIRST = 'spec.template.spec.containers[0].image';

test.each([
  ['named by its place', deployment('mine', 'p', { fieldPath: AT_FIRST }), deployment('set'), 'set'],
  ['whose trigger only the stored object has', { spec: { template: template('mine') } }, config('set'), 'set'],
  [
    'whose trigger is paused',
    deployment('mine', 'p', { fieldPath: AT_FIRST, paused: true }),
    deployment('set'),
    'mine',
  ],
  ['whose trigger is being removed', { spec: { triggers: [], template: template('mine') } }, config('set'), 'mine'],
  ['that no trigger has filled yet', config('mine'), config(' '), 'mine'],
])('a container %s', (_case, definition, live, image) => {
  expect(keepTriggered(definition, live).spec.template.spec.containers[0].image).toBe(image);
});

test("a BuildConfig keeps its trigger's last image, without which a build would start", () => {
  const buildConfig = (imageChange) => ({
    apiVersion: 'build.openshift.io/v1',
    spec: { triggers: [{ type: 'ImageChange', imageChange }] },
  });
  const live = buildConfig({ lastTriggeredImageID: 'sha256:1' });
  expect(keepTriggered(buildConfig({}), live)).toEqual(live);
  const other = buildConfig({ from: { name: 'other:1' } });
  expect(keepTriggered(other, live)).toEqual(other);
});

test('a ConfigMap keeps the CA certificates that OpenShift put into it', async () => {
  const namespace = await freshNamespace();
  const metadata = { name: 'ca', annotations: { 'service.beta.openshift.io/inject-cabundle': 'true' } };
  const args = { namespace, kind: 'configmap', name: 'ca', content: { data: { metadata, data: {} } } };
  const call = caller(args);
  await call('oc_obj');
  await api('PATCH', `/api/v1/namespaces/${namespace}/configmaps/ca`, { data: { 'service-ca.crt': 'PEM' } });
  expect(await call('oc_obj')).toMatchObject({ changed: false });
});
