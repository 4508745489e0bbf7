import fc from 'fast-check';
import { configMap, deployment, k8s, secret } from './project.ts';

// Playbooks over a few names, so that tasks often meet on one object.

export const KINDS = ['ConfigMap', 'Secret', 'Service', 'Deployment'];
const NAMES = ['a', 'b', 'c'];

const entries = fc.dictionary(fc.constantFrom('x', 'y', 'z'), fc.constantFrom('1', '2'), {
  minKeys: 1,
  noNullPrototype: true,
});
const subject = fc.record({ kind: fc.constantFrom(...KINDS), name: fc.constantFrom(...NAMES) });

function definitionOf({ kind, name }, values, tier) {
  const pairs = Object.entries(values);
  const ports = pairs.map(([key, value]) => ({ name: key, port: key.charCodeAt(0), targetPort: 8000 + Number(value) }));
  const object = {
    ConfigMap: configMap(name, values),
    Secret: secret(name, values),
    Service: { apiVersion: 'v1', kind, metadata: { name }, spec: { ports } },
    Deployment: deployment(name, { env: pairs.map(([key, value]) => ({ name: key, value })) }),
  }[kind];
  // No pod is wanted, whatever a task scales it to.
  if (kind === 'Deployment') object.spec.paused = true;
  return { ...object, metadata: { name, labels: { tier } } };
}

export const definition = fc
  .tuple(subject, entries, fc.constantFrom('front', 'back'))
  .map((parts) => definitionOf(...parts));

const manner = fc.constantFrom(
  {},
  {},
  { apply: true },
  { force: true },
  { apply: true, server_side_apply: { field_manager: 'mine', force_conflicts: true } },
);
const lookUp = ({ kind, name }) => ({ k8s_info: { kind, name, namespace: '{{ ns }}' }, register: 'found' });
const ifFound = (about, task) => [lookUp(about), { ...task, when: 'found.resources != []' }];
const at = ({ kind, name }) => ({
  kind,
  name,
  namespace: '{{ ns }}',
  api_version: kind === 'Deployment' ? 'apps/v1' : 'v1',
});

const stating = fc.tuple(definition, manner).map(([object, args]) => [k8s(object, args)]);
const step = fc.oneof(
  { weight: 5, arbitrary: stating },
  fc.array(definition, { minLength: 2, maxLength: 3 }).map((objects) => [k8s(objects)]),
  fc
    .array(definition, { maxLength: 3 })
    .map((loop) => [k8s('{{ item }}', {}, { loop, when: "item.metadata.labels.tier == 'front'" })]),
  definition.map((object) => [
    lookUp({ ...object, ...object.metadata }),
    k8s(object, {}, { when: 'found.resources == []' }),
  ]),
  subject.map((about) => [{ k8s: { ...at(about), state: 'absent' } }]),
  subject.map(({ kind }) => [{ k8s: { ...at({ kind }), state: 'absent', label_selectors: ['tier=back'] } }]),
  subject.map((about) =>
    ifFound(about, {
      k8s_json_patch: { ...at(about), patch: [{ op: 'add', path: '/metadata/labels/patched', value: 'yes' }] },
    }),
  ),
  fc.tuple(fc.constantFrom(...NAMES), fc.nat(2)).map(([name, replicas]) => {
    const about = { kind: 'Deployment', name };
    return ifFound(about, { k8s_scale: { ...at(about), replicas, wait: false } });
  }),
  subject.map(({ kind }) => [
    k8s(
      configMap('census', {
        [kind]: `{{ query('k8s', kind='${kind}', namespace=ns, label_selector='tier=front') | map(attribute='metadata.name') | join(',') }}.`,
      }),
    ),
  ]),
);

/** Two versions of a playbook that share some steps, and the objects that other people have made. */
export const scenario = fc
  .record({
    foreign: fc.uniqueArray(definition, { maxLength: 3, selector: ({ kind, metadata }) => kind + metadata.name }),
    steps: fc.array(fc.tuple(step, fc.constantFrom('first', 'first', 'second', 'second', 'both')), {
      minLength: 6,
      maxLength: 14,
      size: 'max',
    }),
    replaced: subject,
    faults: fc.array(
      fc.constantFrom(undefined, undefined, undefined, undefined, 'before', 'after', 'after', 429, 500),
      { minLength: 40, maxLength: 40 },
    ),
    /** Where in the run's requests it is killed, or refused for good. */
    share: fc.nat(999).map((thousandths) => thousandths / 1000),
    landing: fc.boolean(),
  })
  .map(({ steps, ...rest }) => {
    const version = (other) => steps.flatMap(([tasks, where]) => (where === other ? [] : tasks));
    return { ...rest, first: version('second'), second: version('first') };
  });
