import { expect, onTestFinished, test } from 'vitest';
import recorded from '../cases/oc_results.json';
import { rawApi, uniqueName } from '../support/cluster.ts';
import { caller } from './call.ts';

const CHANGES = { changed: true };
const FAILS = { failed: true };
const SERVER_MADE = ['creationTimestamp', 'generation', 'resourceVersion'];
const same = (more) => (recording) => ({ ...recording, ...more });

/** Steps in which openshift-ansible was wrong, or needed a command that oc no longer has. */
const CORRECTED = {
  'oc_obj-labels-only': { ...CHANGES, module_results: { results: [{ metadata: { labels: { tier: 'front' } } }] } },
  'oc_obj-service-again': { changed: false, module_results: { kind: 'Service' } },
  'oc_obj-absent-missing-early': { changed: false },
  'oc_obj-absent-unknown-kind': FAILS,
  'oc_scale-update-check': { ...CHANGES, module_results: [3] },
  'oc_env-create-check': CHANGES,
  'oc_env-rc': { ...CHANGES, module_results: [{ name: 'A', value: '1' }] },
  'oc_configmap-list': { module_results: { results: [{ data: { a: '2' } }] } },
  'oc_secret-fail-verb-gone': { ...CHANGES, module_results: { returncode: 0 } },
  'oc_secret-create': { changed: false },
  'oc_secret-list-missing': ({ list, ...rest }) => ({ ...rest, state: list }),
  'oc_secret-list': ({ list, ...rest }) => ({ ...rest, state: list }),
  'oc_service-again': same({ changed: false }),
  'oc_route-fail-no-group': CHANGES,
  'oc_route-create': same({ changed: false }),
  'oc_route-again': same({ changed: false }),
  'oc_label-add-check': CHANGES,
  'oc_label-fail-missing': { ...FAILS, msg: { returncode: 1, stderr: '<text> "ghost" not found' } },
  'oc_adm_manage_node-fail-verb-gone': { ...CHANGES, module_results: { nodes: [{ schedulable: false }] } },
  'oc_image-create-check': CHANGES,
  'oc_adm_policy_user-create-check': CHANGES,
  'oc_adm_policy_user-again': { changed: false },
  'oc_adm_policy_user-absent': CHANGES,
  'oc_adm_policy_user-scc-unknown': FAILS,
  'oc_adm_policy_group-create': CHANGES,
  'oc_adm_policy_group-scc-unknown': FAILS,
  'oc_version-fail-new-output': { module_results: { kubernetes_short: expect.stringMatching(/^1\.\d\d$/) } },
  'oc_version-list': { changed: false, module_results: { returncode: 0 } },
};

/** Scrubbed values match any text, and so does a command that does not only read. */
function matcher(expected, key) {
  if (Array.isArray(expected)) return expected.map((item) => matcher(item));
  if (expected?.constructor === Object) {
    const entries = Object.entries(expected).filter(([name]) => !SERVER_MADE.includes(name));
    return Object.fromEntries(entries.map(([name, item]) => [name, matcher(item, name)]));
  }
  if (key === 'cmd' && !/^oc (?:get|delete|label|adm policy) /.test(expected)) return expect.stringMatching(/^oc /);
  const scrubbed = typeof expected === 'string' && /^<\w+> ?(.*)/.exec(expected);
  return scrubbed ? expect.stringContaining(scrubbed[1]) : expected;
}

test('the steps recorded from openshift-ansible give results of the same shapes', async () => {
  // Other tests share the cluster, so what is not in the namespace gets a name of its own.
  const suffix = uniqueName('x');
  const steps = JSON.parse(
    JSON.stringify(recorded).replace(/\b(?:shop|annex|node1|ssd|one|anyuid)\b/g, `$&-${suffix}`),
  );
  onTestFinished(() => rawApi('DELETE', `/api/v1/nodes/node1-${suffix}`));
  const call = caller();
  for (const { id, module, before = [], input, expected } of steps) {
    for (const content of before) {
      const { kind, metadata } = content;
      const made = await call('oc_obj', { kind, name: metadata.name, namespace: `shop-${suffix}`, content });
      expect(made, id).toMatchObject(CHANGES);
    }
    const correction = CORRECTED[id] ?? expected;
    const wanted = typeof correction === 'function' ? correction(expected) : correction;
    const result = await call(module, input);
    expect.soft({ failed: false, ...result }, id).toMatchObject({ failed: false, ...matcher(wanted) });
    expect.soft(result.results ?? result.result, id).toEqual(result.module_results);
    if (wanted.module_results?.cmd && !('stderr' in wanted.module_results)) {
      expect.soft(result.module_results, id).not.toHaveProperty('stderr');
    }
  }
});
