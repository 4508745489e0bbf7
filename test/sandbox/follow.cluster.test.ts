import { expect, onTestFinished, test } from 'vitest';
import { connectUntil } from '../../runner/sandbox/connect.ts';
import { follow } from '../../runner/sandbox/follow.ts';
import { api, cluster, eventually, freshNamespace } from '../support/cluster.ts';

test('an object is seen though only other kinds have been written since it was made', async () => {
  const namespace = await freshNamespace();
  const template = { spec: { containers: [{ name: 'main', image: 'app' }] } };
  await api('POST', `/api/v1/namespaces/${namespace}/podtemplates`, { metadata: { name: 'quiet' }, template });
  await api('POST', `/api/v1/namespaces/${namespace}/configmaps`, { metadata: { name: 'later' } });

  const life = new AbortController();
  onTestFinished(() => life.abort());
  const templates = await connectUntil(life.signal, { kubeconfig: cluster().kubeconfig }).api('PodTemplate', 'v1');
  const seen = [];
  void follow(templates, life.signal, ({ object }) => seen.push(object.metadata.namespace));
  await eventually(() => expect(seen).toContain(namespace));
});
