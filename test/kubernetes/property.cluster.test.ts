import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { api, freshNamespace, rawApi, uniqueName } from '../support/cluster.ts';
import { MODES, playbook } from './tasks.ts';

const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
const word = fc.constantFrom('a', 'b');
const words = some({ x: word, y: word, 443: word });
// Keys that read like the paths of typed fields, with texts that would be equal as quantities.
const amount = fc.constantFrom('1Gi', '1024Mi', '1', '1000m');
const hostile = (value = amount) =>
  some({
    x: word,
    'a.resources.limits.cpu': value,
    'b.emptyDir.sizeLimit': value,
    resources: value,
    constructor: value,
  });
const orNull = (value) => fc.oneof({ arbitrary: value, weight: 4 }, fc.constant(null));
const listOf = (item, selector) => fc.uniqueArray(item, { selector, minLength: 1, maxLength: 3 });
const named = (fields) => fc.tuple(word, some(fields)).map(([name, rest]) => ({ name, ...rest }));

const quantities = some({
  cpu: fc.constantFrom(0.5, '500m', 1, '1000m'),
  memory: fc.constantFrom('1Gi', '1024Mi', 2 ** 30),
});
const ports = (key) =>
  listOf(fc.tuple(fc.constantFrom(53, 80), fc.constantFrom('TCP', 'UDP')), String).map((pairs) =>
    pairs.map(([port, protocol]) => ({ name: `${protocol.toLowerCase()}${port}`, [key]: port, protocol })),
  );
const container = named({
  args: fc.array(word, { maxLength: 2 }),
  env: listOf(named({ value: word }), ({ name }) => name),
  ports: ports('containerPort'),
  resources: some({ requests: quantities }),
  stdin: fc.boolean(),
}).map((fields) => ({ image: 'nginx:1', ...fields }));
const podSpec = fc
  .tuple(
    listOf(container, ({ name }) => name),
    some({
      nodeSelector: orNull(hostile()),
      tolerations: listOf(some({ value: word }).map((rest) => ({ key: 'k', ...rest }))),
    }),
  )
  .map(([containers, rest]) => ({ containers, ...rest }));

// No controller writes to these, so a new resourceVersion is always the task's doing.
const KINDS = [
  ['v1', 'ConfigMap', 'configmaps', some({ data: orNull(hostile()) })],
  [
    'v1',
    'Secret',
    'secrets',
    some({ stringData: orNull(hostile()), data: orNull(some({ x: fc.constant('YQ=='), z: fc.constant('Yg==') })) }),
  ],
  ['v1', 'Service', 'services', ports('port').map((list) => ({ spec: { ports: list } }))],
  ['v1', 'PodTemplate', 'podtemplates', podSpec.map((spec) => ({ template: { spec } }))],
  [
    'route.openshift.io/v1',
    'Route',
    'routes',
    some({
      tls: words,
      items: fc.array(words, { maxLength: 2 }),
      resources: some({ limits: hostile() }),
    }).map((spec) => ({ spec })),
  ],
];

const histories = fc.constantFrom(...KINDS).chain(([apiVersion, kind, plural, body]) => {
  const version = fc
    .tuple(some({ labels: words, annotations: orNull(hostile()) }), body)
    .map(([metadata, rest]) => ({ metadata, ...rest }));
  // Besides unrelated versions, the same one with its amounts spelt another way, and with one key out or null.
  const pair = fc.tuple(version, fc.nat()).map(([whole, seed]) => [whole, respell(whole), alterOneKey(whole, seed)]);
  return fc
    .array(pair, { minLength: 2, maxLength: 2 })
    .map((pairs) => ({ apiVersion, kind, plural, versions: pairs.flat() }));
});

function respell(object) {
  const other = { '1Gi': '1024Mi', '1024Mi': '1Gi', 1: '1000m', '1000m': '1' };
  return JSON.parse(JSON.stringify(object), (_key, value) => (typeof value === 'string' && other[value]) || value);
}

function alterOneKey(object, seed) {
  const copy = structuredClone(object);
  const places = [];
  const visit = (holder) => {
    for (const [key, value] of Object.entries(holder)) {
      if (/^(?:x|y|z|443|labels|value|env|args|cpu|stdin|tolerations|stringData|data)$/.test(key))
        places.push([holder, key]);
      if (value && typeof value === 'object') visit(value);
    }
  };
  visit(copy);
  const [holder, key] = places[seed % places.length] ?? [{}, ''];
  // In a map of texts, a create stores null as an empty text and a patch removes it, so that never settles at once.
  if (seed % 2 && typeof holder[key] === 'object') holder[key] = null;
  else delete holder[key];
  return copy;
}

/** The requests that leave a mode's decision to the server. */
const JUDGES = {
  patch: (kind) => ['PATCH', '', kind === 'Route' ? 'merge-patch+json' : 'strategic-merge-patch+json'],
  merge: () => ['PATCH', '', 'merge-patch+json'],
  force: () => ['PUT', '', 'json'],
  'server-side apply': () => ['PATCH', '&fieldManager=test&force=true', 'apply-patch+yaml'],
};

const content = ({ metadata: { labels, annotations }, status, ...rest }) => ({ labels, annotations, ...rest });

describe.each(Object.entries(MODES))('%s', (mode, options) => {
  test('check mode predicts the run, changed means stored, the server would change no more, and a second run is unchanged', async () => {
    const namespace = await freshNamespace();
    const task = playbook({ namespace, ...options });
    const property = fc.asyncProperty(histories, async ({ apiVersion, kind, plural, versions }) => {
      const name = uniqueName();
      const path = `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}/namespaces/${namespace}/${plural}/${name}`;
      const stored = async () => (await rawApi('GET', path)).body.metadata.resourceVersion;
      let before = '';
      for (const definition of versions) {
        const args = { api_version: apiVersion, kind, name, definition };
        const checked = await task('k8s', args, { checkMode: true });
        const real = await task('k8s', args);
        expect(real.msg).toBeUndefined();
        expect(checked.changed).toBe(real.changed);
        expect(await task('k8s', args)).toMatchObject({ changed: false, method: expect.any(String) });
        const after = await stored();
        expect(real.changed).toBe(after !== before);
        before = after;
        // The server folds a port's two protocols into one entry, which is a fault that playshift does not share.
        if (!JUDGES[mode] || (mode === 'patch' && JSON.stringify(versions).includes('UDP'))) continue;
        const [method, query, type] = JUDGES[mode](kind);
        const body = {
          apiVersion,
          kind,
          ...definition,
          metadata: { ...definition.metadata, name, resourceVersion: after },
        };
        const judged = await api(method, `${path}?dryRun=All${query}`, body, { 'content-type': `application/${type}` });
        expect(content(await api('GET', path))).toEqual(content(judged));
      }
    });
    await fc.assert(property, {
      seed: Number(process.env.SEED ?? 20_260_101),
      numRuns: Number(process.env.RUNS ?? 12),
    });
  }, 600_000);
});
