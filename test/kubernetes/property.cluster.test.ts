import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { freshNamespace, rawApi, uniqueName } from '../support/cluster.ts';
import { MODES, playbook } from './tasks.ts';

const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
const word = fc.constantFrom('a', 'b');
const words = some({ x: word, y: word, 443: word });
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
    some({ nodeSelector: words, tolerations: listOf(some({ value: word }).map((rest) => ({ key: 'k', ...rest }))) }),
  )
  .map(([containers, rest]) => ({ containers, ...rest }));

// No controller writes to these, so a new resourceVersion is always the task's doing.
const KINDS = [
  ['v1', 'ConfigMap', 'configmaps', some({ data: words })],
  [
    'v1',
    'Secret',
    'secrets',
    some({ stringData: words, data: some({ x: fc.constant('YQ=='), z: fc.constant('Yg==') }) }),
  ],
  ['v1', 'Service', 'services', ports('port').map((list) => ({ spec: { ports: list } }))],
  ['v1', 'PodTemplate', 'podtemplates', podSpec.map((spec) => ({ template: { spec } }))],
  [
    'route.openshift.io/v1',
    'Route',
    'routes',
    some({ tls: words, items: fc.array(words, { maxLength: 2 }) }).map((spec) => ({ spec })),
  ],
];

const histories = fc.constantFrom(...KINDS).chain(([apiVersion, kind, plural, body]) => {
  const version = fc
    .tuple(some({ labels: words, annotations: words }), body)
    .map(([metadata, rest]) => ({ metadata, ...rest }));
  // Besides unrelated versions, the same one with a single key taken out.
  const pair = fc.tuple(version, fc.nat()).map(([whole, seed]) => [whole, dropOneKey(whole, seed)]);
  return fc
    .array(pair, { minLength: 2, maxLength: 2 })
    .map((pairs) => ({ apiVersion, kind, plural, versions: pairs.flat() }));
});

function dropOneKey(object, seed) {
  const copy = structuredClone(object);
  const places = [];
  const visit = (holder) => {
    for (const [key, value] of Object.entries(holder)) {
      if (/^(?:x|y|z|443|labels|value|env|args|cpu|stdin|tolerations|stringData)$/.test(key))
        places.push([holder, key]);
      if (typeof value === 'object') visit(value);
    }
  };
  visit(copy);
  const [holder, key] = places[seed % places.length] ?? [{}, ''];
  delete holder[key];
  return copy;
}

describe.each(Object.entries(MODES))('%s', (_mode, options) => {
  test('check mode predicts the run, changed means stored, and a second run is unchanged', async () => {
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
      }
    });
    await fc.assert(property, {
      seed: Number(process.env.SEED ?? 20_260_101),
      numRuns: Number(process.env.RUNS ?? 12),
    });
  }, 600_000);
});
