import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { guardSandbox } from '../../modules/kubernetes/client/sandbox-guard.ts';
import { hideFields } from '../../modules/kubernetes/model/hidden-fields.ts';
import { maskResult } from '../../modules/kubernetes/model/mask.ts';
import { isStoredAs } from '../../modules/kubernetes/model/quantity.ts';
import { labelMatcher } from '../../modules/kubernetes/model/selectors.ts';
import { definitionsIn } from '../../modules/kubernetes/objects/load.ts';
import { readiness } from '../../modules/kubernetes/objects/readiness.ts';
import { configResourceName } from '../../modules/kubernetes/plugins/resource-name.ts';
import { toDict, toJsonObject } from '../../modules/values/json.ts';
import { parseValue } from '../../modules/values/json-parse.ts';
import { ROOT } from '../support/playshift.ts';

const hashCases = parseValue(readFileSync(join(ROOT, 'test/cases/append_hash.json'), 'utf8'));

test.each(hashCases.map((entry) => [entry.get('id'), entry]))('the hashed name of %s', (_id, entry) => {
  const name = entry.get('expected').get('name');
  if (name) expect(configResourceName(entry.get('input'))).toBe(name);
  else expect(() => configResourceName(entry.get('input'))).toThrow('to generate a hash');
});

test.each(['stringData', 'binaryData'])('%s changes the hash only when all content is hashed', (field) => {
  const name = (content, all) =>
    configResourceName(toDict({ kind: 'Secret', metadata: { name: 'a' }, ...content }), all);
  expect(name({ [field]: { a: '1' } }, false)).toBe(name({}, true));
  expect(name({ [field]: { a: '1' } }, true)).not.toBe(name({ [field]: { a: '2' } }, true));
});

test('Secrets are masked wherever they are in a result, and the result itself is untouched', () => {
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': 'hunter2', note: 'kept' };
  const body = { metadata: { annotations }, data: { a: 'hunter2' }, stringData: { b: 'hunter2' } };
  const plain = { kind: 'ConfigMap', data: { a: 'shown' } };
  const result = toDict({
    results: [{ item: { kind: 'Secret', ...body } }, plain],
    list: { kind: 'SecretList', items: [body] },
  });
  const masked = toJsonObject(maskResult(result));
  expect(JSON.stringify(masked)).not.toContain('hunter2');
  expect(masked.results).toMatchObject([
    { item: { data: { a: '********' }, metadata: { annotations: { note: 'kept' } } } },
    plain,
  ]);
  expect(toJsonObject(result).results[0].item.data.a).toBe('hunter2');
});

test.each([
  [0.5, '500m', true],
  ['1000m', '1', true],
  ['1.5Gi', '1536Mi', true],
  [2000, '2k', true],
  ['1Gi', '1073741824', false],
  ['1e3', '1k', false],
  ['1G', '1Gi', false],
])('the quantity %s is known to be stored as %s: %s', (written, stored, expected) => {
  expect(isStoredAs(written, stored)).toBe(expected);
});

test.each([
  ['tier=web', true],
  ['tier == web, !old', true],
  ['tier!=web', false],
  ['old!=yes', true],
  ['tier in (db, web),env', true],
  ['tier notin (db,web)', false],
  ['constructor', false],
])('the selector %s matches: %s', (selector, expected) => {
  expect(labelMatcher([selector])({ tier: 'web', env: '' })).toBe(expected);
});

test.each([
  ['a.list[0].x', { a: { list: [{ y: 2 }], 'b.c/d': 3 } }],
  ['a[b.c/d]', { a: { list: [{ x: 1, y: 2 }] } }],
  ['a.list[0]', { a: { 'b.c/d': 3 } }],
  ['a.list[5].x', { a: { list: [{ x: 1, y: 2 }], 'b.c/d': 3 } }],
])('hidden_fields removes %s', (path, expected) => {
  expect(hideFields({ a: { list: [{ x: 1, y: 2 }], 'b.c/d': 3 } }, [path])).toEqual(expected);
});

test.each([
  ['a List', { kind: 'List', items: [{ kind: 'Pod' }, null, { kind: 'Job' }] }, ['Pod', 'Job']],
  ['a typed List', { kind: 'PodList', items: [{}] }, ['Pod']],
  ['a custom kind that ends in List', { kind: 'AllowList', spec: {} }, ['AllowList']],
  ['text with a mark, CRLF and empty documents', '\uFEFF---\r\n---\r\nkind: Pod\r\n---\r\n# no\r\n', ['Pod']],
  ['a list of texts and lists', ['kind: Pod', [{ kind: 'Job' }]], ['Pod', 'Job']],
])('%s gives its objects', (_case, given, kinds) => {
  expect(definitionsIn(given).map(({ kind }) => kind)).toEqual(kinds);
});

const two = { observedGeneration: 2, replicas: 2, readyReplicas: 2, availableReplicas: 2, updatedReplicas: 2 };
test.each([
  ['apps/v1', 'Deployment', { replicas: 2 }, two, undefined],
  ['apps/v1', 'Deployment', { replicas: 0 }, { observedGeneration: 2 }, undefined],
  [
    'apps/v1',
    'Deployment',
    { replicas: 2 },
    { ...two, observedGeneration: 1 },
    'its status describes generation 1, not 2',
  ],
  ['apps/v1', 'Deployment', { replicas: 2 }, { ...two, replicas: 3 }, 'replicas is 3, not 2'],
  ['apps/v1', 'StatefulSet', { replicas: 2 }, { ...two, updatedReplicas: 1 }, 'updatedReplicas is 1, not 2'],
  [
    'apps/v1',
    'StatefulSet',
    { replicas: 2, updateStrategy: { rollingUpdate: { partition: 1 } } },
    { ...two, updatedReplicas: 1 },
    undefined,
  ],
  [
    'apps/v1',
    'StatefulSet',
    { replicas: 2, updateStrategy: { type: 'OnDelete' } },
    { ...two, updatedReplicas: 0 },
    undefined,
  ],
  ['batch/v1', 'Job', {}, { active: 1 }, 'it has not completed'],
  ['v1', 'Pod', {}, { phase: 'Succeeded' }, undefined],
  ['example.com/v1', 'Deployment', {}, {}, undefined],
])('a %s %s with %j and %j lacks: %s', (apiVersion, kind, spec, status, lack) => {
  expect(readiness({ apiVersion, kind, metadata: { generation: 2 }, spec, status })).toBe(lack);
});

test('a failed Job ends the wait', () => {
  const status = { conditions: [{ type: 'Failed', status: 'True', reason: 'BackoffLimitExceeded' }] };
  expect(() => readiness({ apiVersion: 'batch/v1', kind: 'Job', metadata: {}, status })).toThrow(
    'BackoffLimitExceeded',
  );
});

test.each([
  { server: 'https://api.example' },
  { server: 'https://127.0.0.1.example' },
  { server: 'https://127.0.0.1:1', proxy: { url: 'http://proxy.example' } },
])('a sandbox that allows loopback still refuses %j', (connection) => {
  const env = { PLAYSHIFT_SANDBOX_SERVER: 'https://127.0.0.1:1', PLAYSHIFT_SANDBOX_LOOPBACK: '1' };
  expect(() => guardSandbox(connection, env)).toThrow('confined to the sandbox');
});
