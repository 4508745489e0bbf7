import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';

const FILE = 'payload\n';
const hash = (algorithm, data) => createHash(algorithm).update(data).digest('hex');
const TEXT = { 'Content-Type': 'text/plain' };
const JSON_TYPE = { 'Content-Type': 'application/json' };

function echo({ method, url, headers }, body) {
  const { connection, host, 'if-modified-since': since, ...rest } = headers;
  const boundary = /boundary="?([^"]+)/.exec(headers['content-type'] ?? '')?.[1];
  const seen = JSON.stringify({ method, url, headers: Object.fromEntries(Object.entries(rest).sort()), body });
  return [
    200,
    JSON_TYPE,
    boundary ? seen.replaceAll(boundary, 'BOUNDARY').replace(/"content-length":"\d+",/, '') : seen,
  ];
}

function digest({ method, headers }) {
  const given = Object.fromEntries(
    Array.from((headers.authorization ?? '').matchAll(/(\w+)="?([^",]*)/g), (pair) => pair.slice(1)),
  );
  const parts = [
    hash('md5', 'me:here:pw'),
    'abc',
    given.nc,
    given.cnonce,
    'auth',
    hash('md5', `${method}:${given.uri}`),
  ];
  if (given.response === hash('md5', parts.join(':'))) return [200, TEXT, 'welcome'];
  return [401, { 'WWW-Authenticate': 'Digest realm="here", nonce="abc", qop="auth", opaque="o"' }, ''];
}

/** Each route gives a status, headers and a body. */
const ROUTES = {
  echo,
  digest,
  'file.txt': ({ headers }) => (headers['if-modified-since'] ? [304, {}, ''] : [200, TEXT, FILE]),
  fresh: () => [200, TEXT, FILE],
  named: () => [200, { 'Content-Disposition': 'attachment; filename="../given.txt"' }, FILE],
  sums: () => [200, TEXT, `${hash('sha256', 'other')}  other\n${hash('sha256', FILE)} *./file.txt\n`],
  list: () => [200, { 'Content-Type': 'application/problem+json; charset=utf-8' }, '[1.0, "é"]'],
  latin: () => [200, { 'Content-Type': 'text/plain; charset=iso-8859-1' }, Buffer.from('é', 'latin1')],
  gzip: () => [200, { ...TEXT, 'Content-Encoding': 'gzip', 'Content-Length': gzipSync(FILE).length }, gzipSync(FILE)],
  cookies: () => [200, { 'Set-Cookie': ['b=2; Path=/', 'a=1'], 'X-Twice': ['1', '2'] }, ''],
  login: () => [302, { 'Set-Cookie': 'id=7', Location: '/echo' }, ''],
  status: (_request, _body, query) => [Number(query.get('code')), JSON_TYPE, '{"why": "asked"}'],
  redirect: (_request, _body, query) => [
    Number(query.get('code') ?? 302),
    { Location: query.get('to') ?? '/echo' },
    '',
  ],
  loop: () => [302, { Location: '/loop' }, ''],
  private: ({ headers }) =>
    headers.authorization === `Basic ${btoa('me:pw')}`
      ? [200, TEXT, 'welcome']
      : [401, { 'WWW-Authenticate': 'Basic realm="here"' }, ''],
};

export async function answerRequest(request, response) {
  const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
  if (pathname === '/silent') return;
  const route = ROUTES[pathname.split('/')[1]] ?? (() => [404, TEXT, 'nothing here']);
  const [status, headers, body] = route(request, await text(request).catch(() => ''), searchParams);
  response.writeHead(status, headers).end(body);
}

/** A web server on a free loopback port. */
export async function startWebServer(server = createServer(answerRequest)) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { port: server.address().port, close: () => server.close().closeAllConnections() };
}
