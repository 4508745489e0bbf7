import { createServer } from 'node:http';
import { request as forward } from 'node:https';
import { describe, expect, onTestFinished, test } from 'vitest';
import { kubeconfigFor, listen, startFront, startTunnel } from '../kubernetes/front.ts';
import { cluster, freshNamespace } from '../support/cluster.ts';
import { chart, VERSIONS, workshop } from './support.ts';

describe.each(VERSIONS)('with Helm %i, helm connects as a k8s task would', (version) => {
  /** The sandbox is the default cluster, so only a write through the front shows that helm went where it was told. */
  async function setUp(context, files = () => ({})) {
    const [front, namespace] = [await startFront(cluster()), await freshNamespace()];
    onTestFinished(front.close);
    const shop = workshop(version, context, { ...chart(), ca: front.ca, ...files(front) });
    const install = (args, env) => shop.call('helm', { name: 'desk', namespace, chart_ref: 'lamp', ...args }, { env });
    const expectWrite = async (args, env) => {
      const result = await install(args, env);
      expect(result.status?.status, result.msg).toBe('deployed');
      expect(front.requests).toContain(`POST /api/v1/namespaces/${namespace}/secrets`);
      expect(JSON.stringify([result, shop.commands()])).not.toContain(front.token);
      expect(shop.leftovers()).toEqual([]);
    };
    return { front, shop, install, expectWrite };
  }

  test("by host, token and proxy, whatever helm's own variables say", async (context) => {
    const { front, expectWrite } = await setUp(context);
    const tunnel = await startTunnel(front.port);
    onTestFinished(tunnel.close);
    const proxy = { proxy: tunnel.url, proxy_headers: { proxy_basic_auth: 'me:p@ss:word' } };
    const { server, token } = cluster();
    await expectWrite(
      { host: front.server, api_key: front.token, ca_cert: 'ca', ...proxy },
      { HELM_KUBEAPISERVER: server, HELM_KUBETOKEN: token },
    );
    const byHelm = tunnel.requests.filter(({ headers }) => headers['user-agent']?.startsWith('Go'));
    expect(new Set(byHelm.map(({ headers }) => headers['proxy-authorization']))).toEqual(
      new Set([`Basic ${btoa('me:p@ss:word')}`]),
    );
  });

  test('by a context with a credential plugin, without verifying', async (context) => {
    const { expectWrite } = await setUp(context, ({ server, token }) => {
      const apiVersion = 'client.authentication.k8s.io/v1';
      const exec = { apiVersion, command: './login', env: [{ name: 'TOKEN', value: token }] };
      return {
        'kube/login': `#!/bin/sh\necho '{"apiVersion": "${apiVersion}", "kind": "ExecCredential", "status": {"token": "'$TOKEN'"}}'`,
        'kube/config': JSON.stringify({ ...kubeconfigFor({ server }, { exec }), 'current-context': 'none' }),
      };
    });
    await expectWrite({ kubeconfig_path: 'kube/config', kube_context: 'x', validate_certs: false });
  });

  test("by a token, trusting the kubeconfig's authority for that host", async (context) => {
    const { front, expectWrite } = await setUp(context);
    await expectWrite({ kubeconfig: { ...front.kubeconfig, users: [] }, host: front.server, api_key: front.token });
  });

  test('as the user to impersonate, and with a login over plain HTTP', async (context) => {
    const { install } = await setUp(context);
    const { server, token, ca } = cluster();
    const writes = [];
    const plain = await listen(
      createServer((request, response) => {
        const { method, url, headers } = request;
        if (method === 'POST')
          writes.push([headers.authorization, headers['impersonate-user'], headers['impersonate-group']].join());
        const sent = forward(
          server + url,
          { method, ca, headers: { ...headers, authorization: `Bearer ${token}` } },
          (answer) =>
            answer.on('error', () => response.destroy()).pipe(response.writeHead(answer.statusCode, answer.headers)),
        );
        request.pipe(sent.on('error', () => response.destroy()));
      }),
    );
    onTestFinished(plain.close);
    const login = { host: `http://127.0.0.1:${plain.port}`, username: 'me', password: 'p@ss/word' };
    const result = await install({ ...login, impersonate_user: 'ada', impersonate_groups: ['system:masters'] });
    expect(result.changed, result.msg).toBe(true);
    expect(new Set(writes)).toEqual(new Set([`Basic ${btoa('me:p@ss/word')},ada,system:masters`]));
  });

  test('and never leaves a sandbox', async (context) => {
    const { front, shop, install } = await setUp(context);
    for (const [args, env] of [[{ kubeconfig: front.kubeconfig }], [{}, { HELM_KUBEAPISERVER: front.server }]]) {
      expect((await install(args, { ...env, PLAYSHIFT_SANDBOX_LOOPBACK: undefined })).msg).toContain(
        'confined to the sandbox',
      );
    }
    expect([front.requests, shop.commands()]).toEqual([[], []]);
  });
});
