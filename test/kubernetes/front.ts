import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer as createPlainServer } from 'node:http';
import { Agent, createServer, request as forward } from 'node:https';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { execa } from 'execa';

/** A certificate that is an authority too. It is self-signed unless there is an `issuer`. */
export async function certificate(altName = 'IP:127.0.0.1', subject = '/CN=front', issuer = undefined) {
  const folder = mkdtempSync(join(tmpdir(), 'playshift-test-'));
  try {
    if (issuer) writeFileSync(join(folder, 'issuer'), issuer.cert + issuer.key);
    const signing = issuer ? ['-CA', 'issuer', '-CAkey', 'issuer'] : [];
    await execa({
      cwd: folder,
    })`openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj ${subject} -addext subjectAltName=${altName} -addext basicConstraints=CA:TRUE ${signing} -keyout key -out cert`;
    return { cert: readFileSync(join(folder, 'cert'), 'utf8'), key: readFileSync(join(folder, 'key'), 'utf8') };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export async function listen(server) {
  const sockets = new Set();
  // A client may reset its connection at any time.
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  return { port: server.address().port, connections: () => sockets.size, close };
}

export function kubeconfigFor(cluster, user, context = {}) {
  return {
    clusters: [{ name: 'c', cluster }],
    users: [{ name: 'u', user }],
    contexts: [{ name: 'x', context: { cluster: 'c', user: 'u', ...context } }],
    'current-context': 'x',
  };
}

/**
 * A TLS proxy before a real API server. `decide({ method, path, query })` may give a fault:
 * `{ status, retryAfter }`, `{ reset: 'before' | 'after' }`, `{ stall: true }`, `{ body }`, `{ text }`, or `{ after }` to run
 * before the answer is relayed.
 */
export async function startFront(upstream, decide = () => undefined) {
  const identity = await certificate();
  const token = randomBytes(16).toString('hex');
  const agent = new Agent({ keepAlive: true, ca: upstream.ca });
  const requests = [];
  const server = createServer(identity, async (request, response) => {
    const { pathname: path, searchParams: query } = new URL(request.url, 'https://front');
    const body = await buffer(request).catch(() => undefined);
    if (request.headers.authorization !== `Bearer ${token}`) return refuse(response, { status: 401 });
    requests.push(`${request.method} ${path}${query.has('watch') ? '?watch' : ''}`);
    const fault = (await decide({ method: request.method, path, query })) ?? {};
    if (fault.stall) return;
    if (fault.status) return refuse(response, fault);
    if (fault.body) return response.end(JSON.stringify(fault.body));
    if (fault.text !== undefined) return response.end(fault.text);
    if (fault.reset === 'before') return request.socket.destroy();
    const { host, ...headers } = { ...request.headers, authorization: `Bearer ${upstream.token}` };
    const sent = forward(upstream.server + request.url, { method: request.method, headers, agent }, async (answer) => {
      await fault.after?.();
      if (fault.reset) return request.socket.destroy();
      response.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.on('error', () => response.destroy()).pipe(response);
    });
    response.on('close', () => response.writableFinished || sent.destroy());
    sent.on('error', () => response.destroy()).end(body);
  });
  const { port, connections, close } = await listen(server);
  const cluster = { server: `https://127.0.0.1:${port}`, 'certificate-authority-data': btoa(identity.cert) };
  return {
    ...{ port, token, requests, connections, ca: identity.cert, server: cluster.server },
    kubeconfig: kubeconfigFor(cluster, { token }),
    disconnect: () => server.closeAllConnections(),
    close() {
      close();
      agent.destroy();
    },
  };
}

/** A CONNECT proxy that leads every request to one loopback port, and records what was asked of it. */
export async function startTunnel(port, identity = undefined) {
  const requests = [];
  const server = (identity ? createServer(identity) : createPlainServer()).on('connect', (request, socket) => {
    requests.push({ target: request.url, headers: request.headers });
    const far = connect(port, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    socket.on('error', () => far.destroy()).on('close', () => far.destroy());
    far.on('error', () => socket.destroy());
    socket.pipe(far).pipe(socket);
  });
  const listening = await listen(server);
  return { ...listening, requests, url: `${identity ? 'https' : 'http'}://127.0.0.1:${listening.port}` };
}

function refuse(response, { status, retryAfter }) {
  const reason = { 409: 'Conflict', 410: 'Expired', 429: 'TooManyRequests' }[status];
  response.writeHead(status, { 'Content-Type': 'application/json', ...(retryAfter && { 'Retry-After': retryAfter }) });
  response.end(JSON.stringify({ kind: 'Status', status: 'Failure', code: status, reason, message: 'injected' }));
}
