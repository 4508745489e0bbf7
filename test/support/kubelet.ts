/** A stand-in for a kubelet, behind the real API server. Unlike the sandbox's own, it runs commands, on this machine. */
import { spawn } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { dirname, join } from 'node:path';
import { WebSocketServer } from 'ws';

const [STDIN, STDOUT, STDERR, STATUS] = [0, 1, 2, 3];

/**
 * Listens on loopback with the sandbox's certificate. A container's working directory is `root/POD/CONTAINER`.
 * `log(pod, container, query)` gives a log's text.
 */
export async function startKubelet({ kubeconfig, root, log }) {
  const read = (name) => readFileSync(join(dirname(kubeconfig), name));
  const commands = [];
  const server = createServer({ cert: read('apiserver.crt'), key: read('apiserver.key') }, (request, response) => {
    const { pod, container, query } = route(request);
    response.end(log(pod, container, query));
  });
  const sockets = new WebSocketServer({ server }).on('connection', (socket, request) => {
    const { pod, container, query } = route(request);
    const cwd = join(root, pod, container);
    mkdirSync(cwd, { recursive: true });
    commands.push(query.getAll('command'));
    execute(socket, query, cwd);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    commands,
    /** The status of a Node that leads here. */
    status: {
      addresses: [{ type: 'InternalIP', address: '127.0.0.1' }],
      daemonEndpoints: { kubeletEndpoint: { Port: server.address().port } },
    },
    /** Cuts off every command that is running. */
    disconnect() {
      for (const socket of sockets.clients) socket.terminate();
    },
    close() {
      this.disconnect();
      server.close().closeAllConnections();
    },
  };
}

function route(request) {
  const { pathname, searchParams } = new URL(request.url, 'https://kubelet.invalid');
  const [pod, container] = pathname.split('/').slice(3);
  return { pod, container, query: searchParams };
}

function execute(socket, query, cwd) {
  const send = (channel, data) => socket.send(Buffer.concat([Buffer.of(channel), Buffer.from(data)]));
  const finish = (status) => {
    send(STATUS, JSON.stringify({ metadata: {}, ...status }));
    socket.close();
  };
  const [program, ...args] = query.getAll('command');
  const child = spawn(program, args, { cwd });
  send(STDOUT, '');
  child.stdin.on('error', () => {});
  if (query.get('input') !== '1') child.stdin.end();
  socket.on('message', (data) => data[0] === STDIN && child.stdin.write(data.subarray(1)));
  socket.on('close', () => child.stdin.end()).on('error', () => {});
  child.stdout.on('data', (data) => send(STDOUT, data));
  child.stderr.on('data', (data) => send(STDERR, data));
  child.on('error', () =>
    finish({ status: 'Failure', reason: 'InternalError', message: `"${program}": executable file not found` }),
  );
  child.on('close', (code) => {
    if (code === 0) finish({ status: 'Success' });
    else if (code > 0)
      finish({
        status: 'Failure',
        reason: 'NonZeroExitCode',
        details: { causes: [{ reason: 'ExitCode', message: String(code) }] },
      });
  });
}
