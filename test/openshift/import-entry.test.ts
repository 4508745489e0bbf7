import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { changeSetOf } from '../../modules/kubernetes/client/change-set.ts';
import { Session } from '../../modules/sdk/session.ts';
import { lastingOf } from '../../runner/stack/record/effects.ts';
import { Journal } from '../../runner/stack/record/journal.ts';
import { kubeconfigFor, listen } from '../kubernetes/front.ts';
import { playbook } from '../kubernetes/tasks.ts';
import { scratch } from '../support/playshift.ts';

const stream = (image) => ({
  apiVersion: 'image.openshift.io/v1',
  kind: 'ImageStream',
  metadata: { name: 'web', namespace: 'shop', uid: '1' },
  status: { tags: [{ tag: 'latest', items: [{ image }] }] },
});
const resources = [
  { name: 'imagestreams', kind: 'ImageStream', namespaced: true, verbs: ['get'] },
  { name: 'imagestreamimports', kind: 'ImageStreamImport', namespaced: true, verbs: ['create'] },
];

/** Imports into a stream that has the image `old`. Without `image`, the answer is lost. */
async function imported(image) {
  const status = { import: stream(image), images: [{ status: { status: 'Success' } }] };
  const { port, close } = await listen(
    createServer(({ method, url }, response) => {
      if (method !== 'POST') response.end(JSON.stringify(url.endsWith('/web') ? stream('old') : { resources }));
      else response.end(image ? JSON.stringify({ kind: 'ImageStreamImport', status }) : 'lost');
    }),
  );
  onTestFinished(close);
  const config = JSON.stringify(kubeconfigFor({ server: `http://127.0.0.1:${port}` }, {}));
  const [session, entries] = [new Session(), []];
  onTestFinished(() => session.close());
  const journal = new Journal({ nameOf: () => '', addresses: {} });
  changeSetOf(session).follow(journal);
  changeSetOf(session).follow({ changed: (change) => void entries.push(change) });
  const args = { kubeconfig: `${scratch({ config })}/config`, namespace: 'shop', image_name: 'web', force: true };
  await playbook({}, {})('oc_image', args, { session });
  return { entries, lasting: lastingOf(journal.lines) };
}

test("an import's entry has the stream before and after, and the same image makes none", async () => {
  const entry = { verb: 'update', kind: 'ImageStream', before: stream('old'), after: stream('new') };
  expect((await imported('new')).entries).toMatchObject([entry]);
  expect((await imported('old')).entries).toEqual([]);
});

test.each([
  ['answered', 'new'],
  ['unanswered', undefined],
])('a stack names an %s import as what cannot go back', async (_case, image) => {
  expect((await imported(image)).lasting).toEqual(['the request ImageStreamImport shop/web']);
});
