import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect, createServer as createTcpServer } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import getUrl from '../../modules/builtin/get_url.ts';
import unarchive from '../../modules/builtin/unarchive.ts';
import uri from '../../modules/builtin/uri.ts';
import waitFor from '../../modules/builtin/wait_for.ts';
import { fetchBytes } from '../../modules/sdk/http/request.ts';
import { callModule } from '../support/call.ts';
import { scratch } from '../support/playshift.ts';
import { needPrograms } from '../support/programs.ts';
import { answerRequest, startWebServer } from '../support/web-server.ts';

async function serve(server, scheme = 'http') {
  const { port, close } = await startWebServer(server);
  onTestFinished(close);
  return `${scheme}://127.0.0.1:${port}`;
}

async function certificate(context) {
  needPrograms(context, 'openssl');
  const cwd = scratch();
  const subject = ['-subj', '/CN=test', '-addext', 'subjectAltName=IP:127.0.0.1'];
  await execa(
    'openssl',
    ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', 'key', '-out', 'cert', ...subject],
    { cwd },
  );
  const paths = { cert: join(cwd, 'cert'), key: join(cwd, 'key') };
  return { paths, cert: readFileSync(paths.cert), key: readFileSync(paths.key) };
}

test('credentials follow a redirect on the same server, and not one to another', async () => {
  const [first, second] = [await serve(), await serve()];
  const args = { user: 'me', password: 'pw', force_basic_auth: true, headers: { Cookie: 'a=1', 'X-Other': 'kept' } };
  const seen = async (to) => (await callModule(uri, { ...args, url: `${first}/redirect?to=${to}` })).json.headers;
  expect(await seen('/echo')).toMatchObject({ authorization: 'Basic bWU6cHc=', cookie: 'a=1' });
  expect(Object.keys(await seen(`${second}/echo`))).toEqual(['accept-encoding', 'user-agent', 'x-other']);
  expect(await callModule(uri, { ...args, url: `${first}/redirect?to=${second}/private` })).toMatchObject({
    status: 401,
  });
});

test('a redirect cannot lead to a local file', async () => {
  const url = `${await serve()}/redirect?to=file://${scratch({ f: 'mine' })}/f`;
  expect(await callModule(uri, { url, return_content: true })).toMatchObject({ failed: true, content: '', status: -1 });
});

test('a header of the reply does not set the outcome of the task', async () => {
  const url = await serve(
    createServer((_, response) => response.writeHead(200, { Failed: '1', 'Ansible-Facts': 'x' }).end()),
  );
  const result = await callModule(uri, { url });
  expect([result.status, result.failed, result.ansible_facts]).toEqual([200, undefined, undefined]);
});

test('.netrc gives the credentials unless use_netrc is false', async () => {
  const url = `${await serve()}/private`;
  const env = {
    HOME: scratch({
      '.netrc': '# mine\r\nmachine other login a password b\r\nmachine 127.0.0.1\r\n login me password "pw"\r\n',
    }),
  };
  expect((await callModule(uri, { url }, { env })).status).toBe(200);
  expect((await callModule(uri, { url, use_netrc: false }, { env })).status).toBe(401);
});

test('a certificate is checked against ca_path or SSL_CERT_FILE, and a client can show one', async (context) => {
  const { paths, ...pair } = await certificate(context);
  const url = `${await serve(createSecureServer(pair, answerRequest), 'https')}/fresh`;
  expect((await callModule(uri, { url })).msg).toContain('certificate verify failed');
  expect((await callModule(uri, { url, validate_certs: false })).status).toBe(200);
  expect((await callModule(uri, { url, ca_path: paths.cert, headers: { Host: 'app.invalid' } })).status).toBe(200);
  expect((await callModule(uri, { url }, { env: { SSL_CERT_FILE: paths.cert } })).status).toBe(200);
  const strict = createSecureServer({ ...pair, ca: pair.cert, requestCert: true }, answerRequest);
  const args = { url: `${await serve(strict, 'https')}/fresh`, ca_path: paths.cert };
  expect((await callModule(uri, args)).status).toBe(-1);
  expect((await callModule(uri, { ...args, client_cert: paths.cert, client_key: paths.key })).status).toBe(200);
});

test('the proxy variables are followed, with no_proxy and use_proxy', async (context) => {
  const { paths, ...pair } = await certificate(context);
  const [plain, secure] = [await serve(), await serve(createSecureServer(pair, answerRequest), 'https')];
  const asked = [];
  const note = ({ url, headers }) => asked.push([url, headers['proxy-authorization']]);
  const proxy = createServer((request, response) => note(request) && response.end()).on(
    'connect',
    (request, socket) => {
      note(request);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket
        .on('error', () => {})
        .pipe(connect(new URL(secure).port, '127.0.0.1').on('error', () => {}))
        .pipe(socket);
    },
  );
  const address = (await serve(proxy)).replace('//', '//me:pw@');
  const env = { http_proxy: address, HTTPS_PROXY: address };
  const results = [
    await callModule(uri, { url: `${plain}/fresh` }, { env }),
    await callModule(uri, { url: `${secure}/fresh`, ca_path: paths.cert }, { env }),
    await callModule(uri, { url: `${plain}/fresh`, use_proxy: false }, { env }),
    await callModule(uri, { url: `${plain}/fresh` }, { env: { ...env, no_proxy: '127.0.0.0/8' } }),
  ];
  expect(results.map(({ status }) => status)).toEqual([200, 200, 200, 200]);
  expect(asked).toEqual([`${plain}/fresh`, new URL(secure).host].map((url) => [url, 'Basic bWU6cHc=']));
});

test('uri reaches a server on a Unix socket', async () => {
  const unix_socket = join(scratch(), 'socket');
  const server = createServer(answerRequest).listen(unix_socket);
  onTestFinished(() => server.close());
  await once(server, 'listening');
  expect((await callModule(uri, { url: 'http://localhost/echo', unix_socket })).json.url).toBe('/echo');
});

test.each([
  ['is cut short', (response) => response.destroy(), 'aborted'],
  ['stalls', () => {}, 'timed out'],
])('a download that %s leaves the old file', async (_name, fault, cause) => {
  const server = createServer((_, response) =>
    response.writeHead(200, { 'Content-Length': 9 }).write('part', () => fault(response)),
  );
  const dest = join(scratch({ f: 'old' }), 'f');
  expect((await callModule(getUrl, { url: await serve(server), dest, timeout: 1 })).msg).toContain(cause);
  expect(readFileSync(dest, 'utf8')).toBe('old');
});

test('get_url sets the mode of a file that is not downloaded again', async () => {
  const dest = join(scratch({ f: 'old' }), 'f');
  expect(await callModule(getUrl, { url: `${await serve()}/file.txt`, dest, mode: '0600' })).toMatchObject({
    changed: true,
    status_code: 304,
  });
  expect(statSync(dest).mode & 0o777).toBe(0o600);
});

test('unarchive downloads a URL, and sees a member that has changed', async () => {
  const cwd = scratch({ 'top/a é': 'new', 'out/top/a é': 'old' });
  await execa('tar', ['-czf', 'a.tgz', 'top'], { cwd });
  await execa('touch', ['-d', '2001-01-01', 'out/top/a é'], { cwd });
  const src = await serve(createServer((_, response) => response.end(readFileSync(join(cwd, 'a.tgz')))));
  const unpack = () =>
    callModule(unarchive, { src, dest: 'out', remote_src: true }, { cwd, env: { PATH: process.env.PATH } });
  expect([(await unpack()).changed, (await unpack()).changed]).toEqual([true, false]);
  expect(readFileSync(join(cwd, 'out/top/a é'), 'utf8')).toBe('new');
});

test('fetchBytes gives the body, or an error without the password', async () => {
  const origin = await serve();
  const options = { env: {}, signal: new AbortController().signal };
  expect(String(await fetchBytes(`${origin}/redirect?to=/gzip`, options))).toBe('payload\n');
  await expect(fetchBytes(`${origin.replace('//', '//me:pw@')}/gone`, options)).rejects.toThrow(
    `Failed to fetch ${origin}/gone: HTTP Error 404`,
  );
});

test('wait_for reads a banner, counts connections and sees a port close', async () => {
  const server = createTcpServer((socket) => socket.on('error', () => {}).write('SSH-2.0\r\n'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  expect((await callModule(waitFor, { port, search_regex: 'SSH-(\\S+)' })).match_groups).toEqual(['2.0']);
  const client = connect(port, '127.0.0.1').on('error', () => {});
  await once(client, 'data');
  const drained = { port, state: 'drained', timeout: 0 };
  expect((await callModule(waitFor, drained)).msg).toContain('to drain');
  expect((await callModule(waitFor, { ...drained, exclude_hosts: ['127.0.0.1'] })).failed).toBeUndefined();
  client.destroy();
  await once(server.close(), 'close');
  expect((await callModule(waitFor, { port, state: 'stopped', timeout: 0 })).failed).toBeUndefined();
  expect((await callModule(uri, { url: `http://127.0.0.1:${port}` })).msg).toContain('Connection refused');
});
