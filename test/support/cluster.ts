/**
 * The run's one sandbox, for files named `*.cluster.test.ts`. There `process.env` already leads to it, in this process
 * and its children. Reach it from tests or `beforeEach`, not `beforeAll`: without the binaries only those are skipped.
 */
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { request } from 'node:https';
import { text } from 'node:stream/consumers';
import { inject, vi } from 'vitest';

/** `{ server, kubeconfig, token, ca }` */
export function cluster() {
  const sandbox = inject('sandbox');
  if (!sandbox) throw new Error('only a file named *.cluster.test.ts has a sandbox');
  const { clusters, users } = JSON.parse(readFileSync(sandbox.kubeconfig, 'utf8'));
  const ca = Buffer.from(clusters[0].cluster['certificate-authority-data'], 'base64').toString();
  return { ...sandbox, token: users[0].user.token, ca };
}

/** One request, made without the client under test. Gives `{ status, body }`. A PATCH is a merge patch by default. */
export async function rawApi(method, path, body, headers = {}) {
  const { server, token, ca } = cluster();
  const payload = body === undefined ? '' : JSON.stringify(body);
  const options = {
    method,
    ca,
    agent: false,
    headers: {
      authorization: `Bearer ${token}`,
      'content-type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json',
      'content-length': Buffer.byteLength(payload),
      ...headers,
    },
  };
  const response = await new Promise((resolve, reject) => {
    request(server + path, options, resolve)
      .on('error', reject)
      .end(payload);
  });
  const answer = await text(response);
  const isJson = response.headers['content-type']?.includes('json');
  return { status: response.statusCode, body: isJson ? JSON.parse(answer) : answer };
}

/** The body of a request that must succeed. */
export async function api(method, path, body, headers) {
  const answer = await rawApi(method, path, body, headers);
  if (answer.status >= 300)
    throw new Error(`${method} ${path}: ${answer.status} ${answer.body.message ?? answer.body}`);
  return answer.body;
}

/** A name that no other test has, for objects outside namespaces. */
export function uniqueName(prefix = 'test') {
  return `${prefix}-${randomBytes(5).toString('hex')}`;
}

/** The name of a new namespace that is ready for pods. It goes when the sandbox does. */
export async function freshNamespace() {
  const name = uniqueName();
  await api('POST', '/api/v1/namespaces', { metadata: { name } });
  await eventually(() => api('GET', `/api/v1/namespaces/${name}/serviceaccounts/default`));
  await eventually(() => api('GET', `/api/v1/namespaces/${name}/configmaps/kube-root-ca.crt`));
  return name;
}

/** Repeats `attempt` until it stops throwing, and gives its value. */
export function eventually(attempt) {
  return vi.waitFor(attempt, { timeout: 55_000, interval: 50 });
}
