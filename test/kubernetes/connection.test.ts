import { readFileSync, writeFileSync } from 'node:fs';
import { createServer as createPlainServer } from 'node:http';
import { createServer } from 'node:https';
import { connect, createServer as createSocketServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { Credentials } from '../../modules/kubernetes/client/credentials.ts';
import { chooseProxy } from '../../modules/kubernetes/client/proxy.ts';
import { localPlay } from '../support/ansible.ts';
import { playshift, scratch } from '../support/playshift.ts';
import { needPrograms } from '../support/programs.ts';
import { certificate, kubeconfigFor, listen, startTunnel } from './front.ts';
import { playbook } from './tasks.ts';

const identities = {};
beforeAll(async () => {
  identities.server = await certificate();
  identities.named = await certificate('DNS:api.example');
  identities.client = await certificate('DNS:client.example', '/CN=alice');
});

/** A server with one kind, whose only object tells who asked for it. `accepts` may refuse a request. */
async function mirror({ identity = identities.server, accepts = () => true, moved = () => undefined } = {}) {
  const options = { ...identity, requestCert: true, rejectUnauthorized: false };
  const server = createServer(options, (request, response) => {
    const move = moved(request);
    if (move) return response.writeHead(move.status ?? 307, { Location: move.to }).end();
    const user = request.socket.getPeerCertificate().subject?.CN;
    const seen = { ...request.headers, method: request.method, path: request.url, user };
    const resources = [{ name: 'callers', kind: 'Caller', namespaced: true, verbs: ['get'] }];
    response.statusCode = accepts(request) ? 200 : 401;
    response.end(
      JSON.stringify({
        gitVersion: 'v1.34.0',
        kind: 'Caller',
        metadata: { name: 'me' },
        resources,
        seen: btoa(JSON.stringify(seen)),
      }),
    );
  });
  const { port, close, connections } = await listen(server);
  onTestFinished(close);
  const cluster = { server: `https://127.0.0.1:${port}`, 'certificate-authority-data': btoa(identity.cert) };
  return { port, cluster, connections };
}

/** Gives what the server saw of a call, or else the failure's message. */
function caller(env = {}) {
  const task = playbook({ kind: 'Caller', name: 'me' }, { HOME: scratch(), ...env });
  return async (args, call) => {
    const { resources, msg } = await task('k8s_info', args, call);
    return msg ?? JSON.parse(atob(resources[0].seen));
  };
}

describe('a kubeconfig', () => {
  test.each([
    ['a token', () => ({ token: 'abc' }), { authorization: 'Bearer abc' }],
    ['a password', () => ({ username: 'me', password: 'p:w' }), { authorization: `Basic ${btoa('me:p:w')}` }],
    [
      'an OIDC token',
      () => ({ 'auth-provider': { name: 'oidc', config: { 'id-token': 'jwt' } } }),
      { authorization: 'Bearer jwt' },
    ],
    [
      'a client certificate',
      () => ({
        'client-certificate-data': btoa(identities.client.cert),
        'client-key-data': btoa(identities.client.key),
      }),
      { user: 'alice' },
    ],
    [
      'impersonation',
      () => ({ as: 'bob', 'as-uid': '7', 'as-groups': ['a', 'b'], 'as-user-extra': { 'x/y': ['z'] } }),
      {
        'impersonate-user': 'bob',
        'impersonate-uid': '7',
        'impersonate-group': 'a, b',
        'impersonate-extra-x%2fy': 'z',
      },
    ],
  ])('gives %s', async (_case, user, seen) => {
    expect(await caller()({ kubeconfig: kubeconfigFor((await mirror()).cluster, user()) })).toMatchObject(seen);
  });

  test("gives the server's path prefix and the default namespace", async () => {
    const { cluster } = await mirror();
    const kubeconfig = kubeconfigFor({ ...cluster, server: `${cluster.server}/k8s/c-1/` }, {}, { namespace: 'shop' });
    expect((await caller()({ kubeconfig, name: 'a b?' })).path).toBe(
      '/k8s/c-1/api/v1/namespaces/shop/callers/a%20b%3F',
    );
  });

  test('is read again when it changes, with a byte-order mark and CRLF too', async () => {
    const { cluster } = await mirror();
    const path = join(scratch(), 'config');
    const call = caller({ KUBECONFIG: path });
    for (const token of ['one', 'two']) {
      writeFileSync(
        path,
        `\uFEFF${JSON.stringify(kubeconfigFor(cluster, { token }), null, 2).replaceAll('\n', '\r\n')}`,
      );
      expect(await call()).toMatchObject({ authorization: `Bearer ${token}` });
    }
  });

  test('list whose files name different current contexts needs a choice', async () => {
    const config = kubeconfigFor((await mirror()).cluster, { token: 'abc' });
    const folder = scratch({ a: JSON.stringify(config), b: 'current-context: production' });
    const call = caller({ KUBECONFIG: `${folder}/a:${folder}/b` });
    expect(await call()).toMatch(/a names 'x' and .*b names 'production'.*context argument/);
    expect(await call({ context: 'x' })).toMatchObject({ authorization: 'Bearer abc' });
  });

  test.each([
    [{}, 'no configuration found'],
    [{ kubeconfig: 'missing.yml' }, "Could not find or access the kubeconfig 'missing.yml'"],
    [{ kubeconfig: [1] }, 'kubeconfig must be a path or a dictionary'],
    [
      { kubeconfig: kubeconfigFor({}, {}), context: 'y' },
      "There is no context 'y' in the inline kubeconfig. Found: x.",
    ],
    [{ kubeconfig: 'users:\n- user: {token: hunter2\n' }, /^the inline kubeconfig:\d+:\d+: invalid YAML(?!.*hunter2)/],
  ])('%j is refused', async (args, message) => {
    expect(await caller()(args)).toMatch(message);
  });
});

test('arguments and K8S_AUTH variables win over the kubeconfig, and nothing carries over', async () => {
  const { cluster } = await mirror();
  const folder = scratch({ 'ca.pem': identities.server.cert });
  const call = caller({ K8S_AUTH_IMPERSONATE_GROUPS: 'a,b' });
  const kubeconfig = kubeconfigFor(cluster, { token: 'stored' });
  expect(await call({ kubeconfig, api_key: 'given' })).toMatchObject({
    authorization: 'Bearer given',
    'impersonate-group': 'a, b',
  });
  const env = { K8S_AUTH_HOST: cluster.server, K8S_AUTH_API_KEY: 'variable', K8S_AUTH_SSL_CA_CERT: 'ca.pem' };
  expect(await call({}, { env, cwd: folder })).toMatchObject({ authorization: 'Bearer variable' });
  expect(await call({ kubeconfig })).toMatchObject({ authorization: 'Bearer stored' });
});

test("the server's certificate is checked against the authority and the name", async () => {
  const { cluster } = await mirror({ identity: identities.named });
  const call = (fields, args) => caller()({ kubeconfig: kubeconfigFor({ ...cluster, ...fields }, {}), ...args });
  expect(await call({})).toContain('ERR_TLS_CERT_ALTNAME_INVALID');
  expect(await call({ 'tls-server-name': 'other.example' })).toContain('ERR_TLS_CERT_ALTNAME_INVALID');
  expect(await call({ 'tls-server-name': 'api.example' })).toHaveProperty('path');
  const stranger = { 'certificate-authority-data': btoa(identities.client.cert) };
  expect(await call(stranger)).toContain('certificate verify failed: self-signed certificate');
  expect(await call(stranger, { validate_certs: false })).toHaveProperty('path');
  expect(await call({ ...stranger, 'insecure-skip-tls-verify': true })).toHaveProperty('path');
});

test('an intermediate authority is trusted without its root, and its sibling is not', async () => {
  const root = await certificate('DNS:root', '/CN=root');
  const [own, sibling] = await Promise.all(
    ['own', 'sibling'].map((name) => certificate('DNS:ca', `/CN=${name}`, root)),
  );
  const leaf = await certificate('IP:127.0.0.1', '/CN=api', own);
  const { cluster } = await mirror({ identity: { key: leaf.key, cert: leaf.cert + own.cert } });
  const trusting = ({ cert }) =>
    caller()({ kubeconfig: kubeconfigFor({ ...cluster, 'certificate-authority-data': btoa(cert) }, {}) });
  expect(await trusting(own)).toHaveProperty('path');
  expect(await trusting(root)).toHaveProperty('path');
  expect(await trusting(sibling)).toContain('certificate verify failed');
});

test("without an authority of its own, a cluster is checked against the system's", async () => {
  const { cluster } = await mirror();
  const folder = scratch({ 'ca.pem': identities.server.cert });
  const call = caller();
  const bare = { kubeconfig: kubeconfigFor({ server: cluster.server }, {}) };
  const env = { SSL_CERT_FILE: `${folder}/ca.pem` };
  expect(await call(bare, { env })).toHaveProperty('path');
  expect(await call(bare, { env: { SSL_CERT_DIR: `${folder}/missing:${folder}` } })).toHaveProperty('path');
  expect(await call(bare)).toContain('certificate verify failed');
  const pinned = kubeconfigFor({ ...cluster, 'certificate-authority-data': btoa(identities.client.cert) }, {});
  expect(await call({ kubeconfig: pinned }, { env })).toContain('certificate verify failed');
});

test("in a pod, the service account's authority, namespace and rotating token are used", async () => {
  const { cluster, port } = await mirror();
  const folder = scratch({ 'ca.crt': identities.server.cert, namespace: 'shop\n', token: 'first\n' });
  const pod = { KUBERNETES_SERVICE_HOST: '127.0.0.1', KUBERNETES_SERVICE_PORT: String(port) };
  const call = caller({ ...pod, PLAYSHIFT_SERVICE_ACCOUNT_DIR: folder });
  expect(await call()).toMatchObject({ authorization: 'Bearer first', path: '/api/v1/namespaces/shop/callers/me' });
  writeFileSync(join(folder, 'token'), 'second');
  expect(await call()).toMatchObject({ authorization: 'Bearer second' });
  expect(await call({ kubeconfig: kubeconfigFor(cluster, { token: 'own' }) })).toMatchObject({
    authorization: 'Bearer own',
  });
  writeFileSync(join(folder, 'ca.crt'), identities.client.cert);
  expect(await call()).toContain('certificate verify failed');
});

describe('an expired OIDC token', () => {
  const jwt = (exp) => `head.${Buffer.from(JSON.stringify({ exp })).toString('base64url')}.signature`;
  const FRESH = jwt(32e9);

  /** Its provider takes each refresh token once. */
  async function login() {
    const forms = [];
    const provider = await listen(
      createServer(identities.server, async (request, response) => {
        if (request.url === '/.well-known/openid-configuration') {
          return response.end(JSON.stringify({ token_endpoint: `https://${request.headers.host}/token` }));
        }
        forms.push(Object.fromEntries(new URLSearchParams(await text(request))));
        response.statusCode = forms.length === 1 ? 200 : 400;
        response.end(JSON.stringify({ id_token: FRESH, refresh_token: 'second' }));
      }),
    );
    onTestFinished(provider.close);
    const config = {
      'id-token': jwt(1),
      'refresh-token': 'first',
      'client-id': 'kube',
      'idp-issuer-url': `https://127.0.0.1:${provider.port}`,
      'idp-certificate-authority-data': btoa(identities.server.cert),
    };
    const stored = `# mine\n${JSON.stringify(kubeconfigFor((await mirror()).cluster, { 'auth-provider': { name: 'oidc', config } }))}`;
    return { forms, stored, kubeconfig: join(scratch({ config: stored }), 'config') };
  }

  test('is refreshed once, and the kubeconfig gets the new tokens', async () => {
    const { forms, stored, kubeconfig } = await login();
    for (const _run of [1, 2])
      expect(await caller()({ kubeconfig })).toMatchObject({ authorization: `Bearer ${FRESH}` });
    expect(forms).toEqual([{ grant_type: 'refresh_token', refresh_token: 'first', client_id: 'kube' }]);
    expect(readFileSync(kubeconfig, 'utf8')).toBe(stored.replace(jwt(1), FRESH).replace('"first"', '"second"'));
  });

  test('is refreshed before helm gets it', async () => {
    const { kubeconfig } = await login();
    const folder = scratch({ helm: '#!/bin/sh\ncp "$KUBECONFIG" "$0.seen"; echo "release: not found" >&2; exit 1' });
    const args = { kubeconfig, name: 'lamp', namespace: 'shop', binary_path: join(folder, 'helm') };
    expect(await playbook({}, { PATH: process.env.PATH })('helm_info', args)).toEqual({ changed: false });
    expect(JSON.parse(readFileSync(join(folder, 'helm.seen'), 'utf8')).users[0].user.token).toBe(FRESH);
  });

  test('leaves the kubeconfig alone under persist_config: false, and a refusal names the cause', async () => {
    const { stored, kubeconfig } = await login();
    expect(await caller()({ kubeconfig, persist_config: false })).toHaveProperty('path');
    expect(readFileSync(kubeconfig, 'utf8')).toBe(stored);
    expect(await caller()({ kubeconfig })).toMatch(/^Could not refresh the kubeconfig's OIDC token: .*400/);
  });
});

describe('a redirect', () => {
  /** A server that sends the requests that `pick` chooses to a second one, under `host`. */
  async function moving(host, { status, pick = () => true, env } = {}) {
    const identity = await certificate('IP:127.0.0.1,DNS:localhost');
    const arrived = [];
    const far = await mirror({ identity, accepts: ({ method, url }) => arrived.push(`${method} ${url}`) });
    const to = ({ url }) => `https://${host}:${far.port}${url.split('?')[0]}`;
    const { cluster } = await mirror({ identity, moved: (request) => pick(request) && { status, to: to(request) } });
    const kubeconfig = kubeconfigFor(cluster, { token: 'abc', as: 'bob' });
    return { kubeconfig, arrived, cluster, call: caller(env) };
  }
  const write = (kubeconfig, call) =>
    playbook({}, {})('k8s', { kubeconfig, kind: 'Caller', name: 'me', definition: { spec: { a: 1 } } }, call);
  const isWrite = ({ method }) => method !== 'GET';

  test("is followed, with the credentials only on the server's own host", async () => {
    const [own, other] = [await moving('127.0.0.1', { status: 302 }), await moving('localhost')];
    expect(await own.call({ kubeconfig: own.kubeconfig })).toMatchObject({ authorization: 'Bearer abc' });
    const seen = await other.call({ kubeconfig: other.kubeconfig });
    expect([seen.method, seen.authorization, seen['impersonate-user']]).toEqual(['GET', undefined, undefined]);
  });

  test.each([301, 307])('by %i keeps a write a write, and a dry run dry', async (status) => {
    const { kubeconfig, arrived } = await moving('127.0.0.1', { status, pick: isWrite });
    await write(kubeconfig, { checkMode: true });
    expect(arrived).toEqual(['PATCH /api/v1/namespaces/default/callers/me?dryRun=All']);
  });

  test('takes no write to another host, and nothing out of the sandbox', async () => {
    const writes = await moving('localhost', { pick: isWrite });
    expect((await write(writes.kubeconfig)).msg).toContain('redirects a write to https://localhost');
    const { kubeconfig, cluster, arrived } = await moving('127.0.0.1');
    expect(await caller({ PLAYSHIFT_SANDBOX_SERVER: cluster.server })({ kubeconfig })).toContain('Refusing to connect');
    expect([arrived, writes.arrived]).toEqual([[], []]);
  });

  test('that goes round in a circle is given up', async () => {
    const { cluster } = await mirror({ moved: () => ({ to: '/again' }) });
    expect(await caller()({ kubeconfig: kubeconfigFor(cluster, {}) })).toContain('stopped after 10 redirects');
  });
});

describe('an exec plugin', () => {
  /** Its tokens are 1, 2, 3 and so on. */
  function plugin(expiry) {
    const status = `{"token": "'$(wc -l < runs | tr -d ' ')'", "expirationTimestamp": "${expiry}"}`;
    const folder = scratch({ runs: '', login: `#!/bin/sh\ncd "\${0%/*}"; echo >> runs; echo '{"status": ${status}}'` });
    return {
      user: { exec: { command: join(folder, 'login') } },
      runs: () => readFileSync(join(folder, 'runs')).length,
    };
  }
  const env = { PATH: process.env.PATH };

  test.each([
    ['once while its token lasts', '2999-01-01T00:00:00Z', 1],
    ['again when its token has expired', '2001-01-01T00:00:00Z', 3],
  ])('runs %s', async (_case, expiry, expected) => {
    const { user, runs } = plugin(expiry);
    const [call, kubeconfig] = [caller(env), kubeconfigFor((await mirror()).cluster, user)];
    await call({ kubeconfig });
    expect(await call({ kubeconfig })).toMatchObject({ authorization: `Bearer ${expected}` });
    expect(runs()).toBe(expected);
  });

  test('runs again when its token is refused', async () => {
    const { cluster } = await mirror({ accepts: ({ headers }) => headers.authorization !== 'Bearer 1' });
    expect(await caller(env)({ kubeconfig: kubeconfigFor(cluster, plugin('').user) })).toMatchObject({
      authorization: 'Bearer 2',
    });
  });

  test('serves a task though the one that started it is stopped', async () => {
    const folder = scratch({ login: `#!/bin/sh\necho '{"status": {"token": "t"}}'` });
    const exec = { command: join(folder, 'login'), args: [], env, cwd: folder, prompts: { write() {} } };
    const [credentials, first] = [new Credentials({ exec }), new AbortController()];
    const asked = [first, new AbortController()].map(({ signal }) => credentials.current(signal));
    first.abort();
    expect(await Promise.allSettled(asked)).toMatchObject([{ status: 'rejected' }, { value: { token: 't' } }]);
  });

  test('that fails shows its complaint and not its output', async () => {
    const folder = scratch({ login: '#!/bin/sh\necho hunter2; echo please log in >&2; exit 3' });
    const kubeconfig = kubeconfigFor((await mirror()).cluster, { exec: { command: join(folder, 'login') } });
    expect(await caller(env)({ kubeconfig })).toBe(`The credential plugin ${folder}/login failed (3). please log in`);
  });

  test('is not run beside a client certificate', async () => {
    const { user, runs } = plugin('');
    const { cert, key } = identities.client;
    const both = { ...user, 'client-certificate-data': btoa(cert), 'client-key-data': btoa(key) };
    expect(await caller(env)({ kubeconfig: kubeconfigFor((await mirror()).cluster, both) })).toMatchObject({
      user: 'alice',
    });
    expect(runs()).toBe(0);
  });

  test.for([
    ['run', ['run']],
    ['wrap', ['wrap', 'ansible-playbook']],
  ])(
    'prompts while it waits, and its background child holds up nothing, under %s',
    async ([name, command], running) => {
      if (name === 'wrap') needPrograms(running, 'ansible-playbook');
      // The child lives until the test's folder is removed.
      const login = `#!/bin/sh
(while [ -e "$0" ]; do sleep 0.2; done) &
echo 'Sign in with the code ABC' > /dev/stderr
while [ -e "$0" ] && [ ! -e signed-in ]; do sleep 0.05; done
echo '{"status": {"token": "t"}}'`;
      const config = JSON.stringify(kubeconfigFor((await mirror()).cluster, { exec: { command: './login' } }));
      const cwd = scratch({ login, config, 'site.yml': localPlay('tasks: [{k8s_info: {kind: Caller, name: me}}]') });
      const run = playshift([...command, 'site.yml'], {
        cwd,
        env: { KUBECONFIG: join(cwd, 'config'), LC_ALL: 'C.UTF-8' },
      });
      run.stderr.on('data', (chunk) => chunk.includes('code ABC') && writeFileSync(join(cwd, 'signed-in'), ''));
      const { exitCode, all } = await run;
      expect(exitCode, all).toBe(0);
    },
  );

  test('is not run, and nothing is sent, for a server outside the sandbox', async () => {
    const [{ user, runs }, other, sandbox] = [plugin(''), await mirror(), await mirror()];
    const confined = { ...env, PLAYSHIFT_SANDBOX_SERVER: sandbox.cluster.server };
    const kubeconfig = kubeconfigFor(other.cluster, user);
    expect(await caller(confined)({ kubeconfig })).toMatch(/^Refusing to connect to .* confined to the sandbox/);
    expect(
      await caller(confined)({ kubeconfig: kubeconfigFor(sandbox.cluster, user), proxy: other.cluster.server }),
    ).toMatch(/^Refusing/);
    expect([runs(), other.connections()]).toEqual([0, 0]);
    expect(await caller({ ...confined, PLAYSHIFT_SANDBOX_LOOPBACK: '1' })({ kubeconfig })).toHaveProperty('path');
  });
});

describe('a proxy', () => {
  test('gets its headers, and its tunnels are kept open', async () => {
    const { cluster, port } = await mirror();
    const tunnel = await startTunnel(port);
    onTestFinished(tunnel.close);
    const args = {
      kubeconfig: kubeconfigFor(cluster, {}),
      proxy: tunnel.url,
      proxy_headers: { proxy_basic_auth: 'me:pw' },
    };
    const call = caller();
    for (const _ of [1, 2, 3, 4]) expect(await call(args)).toHaveProperty('path');
    expect(await call(args)).not.toHaveProperty('proxy-authorization');
    expect(tunnel.requests).toHaveLength(1);
    expect(tunnel.requests[0]).toMatchObject({
      target: `127.0.0.1:${port}`,
      headers: { 'proxy-authorization': `Basic ${btoa('me:pw')}` },
    });
  });

  test.each([
    ['IP:127.0.0.1', /^\/api/],
    ['DNS:localhost', /does not match certificate's altnames: IP: 127.0.0.1/],
  ])('does not lend its name to a server that is known by its address, and has %s', async (altName, outcome) => {
    const { cluster, port } = await mirror({ identity: await certificate(altName) });
    const tunnel = await startTunnel(port);
    onTestFinished(tunnel.close);
    const answer = await caller()({ kubeconfig: kubeconfigFor(cluster, {}), proxy: `http://localhost:${tunnel.port}` });
    expect(answer.path ?? answer).toMatch(outcome);
    expect(tunnel.requests).not.toEqual([]);
  });

  test("that is reached over TLS is trusted by the task's authorities", async () => {
    const { cluster, port } = await mirror();
    const identity = await certificate('IP:127.0.0.1', '/CN=proxy');
    const tunnel = await startTunnel(port, identity);
    onTestFinished(tunnel.close);
    const args = { kubeconfig: kubeconfigFor(cluster, {}), proxy: tunnel.url };
    const SSL_CERT_FILE = join(scratch({ 'ca.pem': identity.cert }), 'ca.pem');
    expect(await caller({ SSL_CERT_FILE })(args)).toHaveProperty('path');
    expect(await caller()(args)).toMatch(/self-signed/);
  });

  test('is handed the whole request for an http server', async () => {
    const asked = [];
    const proxy = await listen(
      createPlainServer(({ url, headers }, response) => {
        asked.push([url, headers['proxy-authorization']]);
        const resources = [{ name: 'callers', kind: 'Caller', verbs: ['get'] }];
        response.end(JSON.stringify({ kind: 'Caller', resources, seen: btoa(JSON.stringify(headers)) }));
      }),
    );
    onTestFinished(proxy.close);
    // The proxy answers for this address, so nothing connects to it.
    const server = `http://127.0.0.1:${(await mirror()).port}`;
    const kubeconfig = kubeconfigFor({ server, 'proxy-url': `http://me:pw@127.0.0.1:${proxy.port}` }, { token: 'abc' });
    expect(await caller()({ kubeconfig })).toMatchObject({ authorization: 'Bearer abc' });
    const password = `Basic ${btoa('me:pw')}`;
    expect(asked).toEqual([
      [`${server}/api/v1`, password],
      [`${server}/api/v1/callers/me`, password],
    ]);
  });

  test('may speak SOCKS5', async () => {
    const { cluster, port } = await mirror();
    const socks = await listen(
      createSocketServer((socket) => {
        socket.once('data', () => {
          socket.write(Buffer.from([5, 0]));
          socket.once('data', () => {
            socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
            socket.pipe(connect(port, '127.0.0.1').on('error', () => {})).pipe(socket);
          });
        });
      }),
    );
    onTestFinished(socks.close);
    const kubeconfig = kubeconfigFor({ ...cluster, 'proxy-url': `socks5://127.0.0.1:${socks.port}` }, {});
    expect(await caller()({ kubeconfig })).toMatchObject({ path: expect.any(String) });
    expect(socks.connections()).toBe(1);
  });

  test.each([
    ['https://api.corp.example:6443', '', true],
    ['https://api.corp.example:6443', 'other.example, .corp.example', false],
    ['https://api.corp.example:6443', 'corp.example:6443', false],
    ['https://api.corp.example:6443', 'corp.example:443,orp.example', true],
    ['https://192.0.2.7', '192.0.2.0/24', false],
    ['https://192.0.2.7', '198.51.100.0/24', true],
    ['https://[2001:db8::1]', '2001:db8::/32', false],
    ['https://api.corp.example', '*', false],
    ['https://localhost:6443', '', false],
  ])('from the environment is chosen for %s under NO_PROXY=%s: %s', (server, NO_PROXY, chosen) => {
    expect(chooseProxy(server, {}, undefined, { HTTPS_PROXY: 'proxy.example:3128', NO_PROXY })?.url).toBe(
      chosen ? 'http://proxy.example:3128' : undefined,
    );
  });
});
