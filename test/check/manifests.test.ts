import { expect, test } from 'vitest';
import { findings } from './support.ts';

const task = (definition, more = '') => `- k8s: {definition: ${definition}${more}}`;
const deployment = (spec) => `{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: ${spec}}`;
const container = (fields) => deployment(`{template: {spec: {containers: [{name: a, ${fields}}]}}}`);

test.each([
  [
    task(deployment('{replica: 3}')),
    /^main.yml:1:\d+ error Deployment: spec has no field 'replica'. Did you mean 'replicas'/,
  ],
  [task(deployment('{replicas: "3"}')), /error Deployment: spec.replicas must be a whole number, not text/],
  [
    task(container('env: [{name: A, value: 80}]')),
    /containers\[0\].env\[0\].value must be text, not a whole number. Put it in quotes/,
  ],
  [task(container('ports: {containerPort: 80}')), /ports must be a list, not a mapping/],
  [task(container('imagePullPolicy: Allways')), /must be one of: .*Did you mean 'Always'/],
  [task('{kind: ConfigMap, data: {debug: yes}}'), /error ConfigMap: data.debug must be text, not true or false/],
  [task('{dta: {}}', ', kind: ConfigMap'), /error ConfigMap: the object has no field 'dta'/],
  [task('{kind: List, items: [{kind: Service, spec: {port: 1}}]}'), /error Service: spec has no field 'port'/],
  [
    task('{apiVersion: batch/v1beta1, kind: CronJob}'),
    /error batch\/v1beta1 CronJob was removed in Kubernetes 1.25. Use batch\/v1/,
  ],
  [
    task('{apiVersion: apps/v1, kind: Ingress}'),
    /error apps\/v1 has no kind 'Ingress'. It is in networking.k8s.io\/v1/,
  ],
  [task('{apiVersion: apps/v1, kind: Deploymnet}'), /error .*Did you mean 'Deployment'/],
  [
    '- k8s_info: {api_version: extensions/v1beta1, kind: Ingress}',
    /^main.yml:1:27 warning .*Use networking.k8s.io\/v1/,
  ],
  [`${task('{apiVersion: batch/v1beta1, kind: CronJob}')}\n  when: ansible_version.minor < 5`, / warning .*removed/],
  [
    '- k8s:\n    definition: |\n      kind: Service\n      spec:\n        typ: {{ ansible_x }}\n      ---\n      kind: Pod\n',
    /^main.yml:5:9 error Service: spec has no field 'typ'/,
  ],
])('finds the mistake in %s', async (text, expected) => {
  expect(await findings({ 'main.yml': text })).toEqual([expect.stringMatching(expected)]);
});

test.each([
  task(
    deployment(
      '{replicas: "{{ 1 + 2 }}", paused: null, strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}}',
    ),
  ),
  task(container('resources: {limits: {cpu: 0.5, memory: 1Gi}}, $patch: delete')),
  task('{kind: ConfigMap, metadata: {name: 2024}, data: {since: 2024-01-01}}'),
  task(deployment('{replica: 3}'), ', state: absent'),
  task('{apiVersion: example.com/v1, kind: Unknown, anything: 1}'),
  '- k8s_info: {api_version: apps/v1, kind: deployments}',
  '- k8s_info: {kind: Deployment}',
  '- k8s_info: {kind: Route}',
])('raises no alarm over %s', async (text) => {
  expect(await findings({ 'main.yml': text })).toEqual([]);
});

test('an older cluster still serves what later ones removed', async () => {
  const files = { 'main.yml': task('{apiVersion: batch/v1beta1, kind: CronJob}') };
  expect(await findings(files, 'main.yml', { kubernetesVersion: '1.24' })).toEqual([]);
});

const TEMPLATE = `{# A comment #}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ name | default('a') }}-web
  labels:
{{ labels | default({}) | to_nice_yaml | indent(4) }}
    {{ name | default('a') }}: 'yes'
spec:
{% if name is defined %}
  replicas: {{ 1
     + 2 }}
{% else %}
  replica: 1
{% endif %}
`;

test.each([
  ['- k8s: {template: app.j2}', '\n'],
  ['- k8s: {template: app.j2}', '\r\n'],
  [`- k8s: {definition: "{{ lookup('template', 'app.j2') | from_yaml }}"}`, '\n'],
])('the literal parts of a template are checked at their own place: %s', async (text, newline) => {
  expect(await findings({ 'main.yml': text, 'templates/app.j2': TEMPLATE.replaceAll('\n', newline) })).toEqual([
    expect.stringMatching(/^templates\/app.j2:14:3 error Deployment: spec has no field 'replica'/),
  ]);
});

test('each document of a src file is checked, and broken YAML is named', async () => {
  const files = {
    'main.yml': '- k8s: {src: a.yml}\n- k8s: {src: b.yml}',
    'files/a.yml': '\ufeff---\n---\nkind: Pod\n---\nkind: Service\nspec: {ports: [{port: http}]}',
    'files/b.yml': 'kind: [',
  };
  expect(await findings(files)).toEqual([
    expect.stringMatching(/^files\/a.yml:6:23 error Service: spec.ports\[0\].port must be a whole number/),
    expect.stringMatching(/^files\/b.yml:1:\d+ error invalid YAML/),
  ]);
});

const crd = (properties) => `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  names: {kind: Loom}
  versions:
    - name: v1
      schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: ${properties}}}}}
`;

test("a custom resource is checked against the project's CRD, in whichever edition allows it", async () => {
  const files = {
    'main.yml': task(
      '{apiVersion: example.com/v1, kind: Loom, metadata: {lables: {}}, spec: {size: big, free: {a: 1}, sise: 1, old: 1}}',
    ),
    'config/crd/loom.yaml': crd(
      '{size: {type: integer}, free: {type: object, x-kubernetes-preserve-unknown-fields: true}}',
    ),
    'old/loom.yaml': crd('{size: {type: integer}, old: {type: integer}}'),
  };
  expect(await findings(files)).toEqual([
    expect.stringMatching(/error Loom: metadata has no field 'lables'/),
    expect.stringMatching(/error Loom: spec.size must be a whole number/),
    expect.stringMatching(/error Loom: spec has no field 'sise'. Did you mean 'size'/),
  ]);
});
