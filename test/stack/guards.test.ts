import { expect, test } from 'vitest';
import { keptByManifest } from '../../runner/stack/prune/guards.ts';

const claim = (annotations) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name: 'a', annotations },
});

test.each([
  ['indented YAML', '---\n# Source: a\n---\n  "kind": PersistentVolumeClaim\n  metadata: {name: a}\n', true],
  ['JSON', JSON.stringify(claim()), true],
  ['a List', JSON.stringify({ kind: 'List', items: [claim()] }), true],
  ['a manifest that has Helm keep it', JSON.stringify(claim({ 'helm.sh/resource-policy': 'keep' })), false],
])('whether a claim in %s keeps its release', (_name, manifest, keeps) => {
  expect(keptByManifest(manifest, new Set()) !== undefined).toBe(keeps);
  expect(keptByManifest(manifest, new Set(['PersistentVolumeClaim']))).toBeUndefined();
});
