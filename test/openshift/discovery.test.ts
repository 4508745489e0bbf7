import { expect, test } from 'vitest';
import { Discovery } from '../../modules/kubernetes/client/discovery.ts';

/** The groups in the server's order. Each has the kinds named, or is down. */
function server(form, groups) {
  const entries = Object.entries(groups);
  const aggregated = entries.map(([name, kinds]) => {
    const resources = kinds?.map((kind) => ({ resource: `${kind.toLowerCase()}s`, responseKind: { kind } }));
    return { metadata: { name }, versions: [{ version: 'v1', resources, freshness: kinds ? 'Current' : 'Stale' }] };
  });
  const listed = entries.map(([name]) => ({ versions: [{ groupVersion: `${name}/v1` }] }));
  return async ({ path }) => {
    if (path === '/api/v1') return { resources: [] };
    if (path === '/apis') return form === 'aggregated' ? { items: aggregated } : { groups: listed };
    const kinds = groups[path.split('/')[2]];
    if (!kinds) throw new Error(`${path} is unavailable`);
    return { resources: kinds.map((kind) => ({ kind, name: `${kind.toLowerCase()}s` })) };
  };
}

test.each(['aggregated', 'listed'])('with %s discovery, a group that is down yields to no namesake', async (form) => {
  const fetch = server(form, {
    apps: ['Deployment'],
    'project.openshift.io': undefined,
    'config.openshift.io': ['Project'],
  });
  const discovery = new Discovery();
  // This also fills the cache, from which the others must not be answered.
  expect(await discovery.find(fetch, 'Deployment', 'v1')).toMatchObject({ group: 'apps' });
  await expect(discovery.find(fetch, 'Project', 'v1')).rejects.toThrow(/project\.openshift\.io.*unavailable/);
  await expect(discovery.findNamed(fetch, 'project')).rejects.toThrow(/project\.openshift\.io.*unavailable/);
  await expect(discovery.findNamed(fetch, 'nothing')).rejects.toThrow('unavailable');
  expect(await discovery.findNamed(fetch, 'project.config')).toMatchObject({ group: 'config.openshift.io' });
});
