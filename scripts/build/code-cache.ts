import { once } from 'node:events';
import { createServer } from 'node:http';
import { resolve } from 'node:path';
import { execa } from 'execa';
import { writeOutput } from './output.ts';

const KUBECONFIG = resolve('.generated/warm-up-kubeconfig.json');
const DISCOVERY = { resources: [{ name: 'configmaps', kind: 'ConfigMap', namespaced: true, verbs: ['get', 'list'] }] };
const STORED = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'a', namespace: 'a' },
  data: { a: '1' },
  items: [],
};

/** Runs a typical playbook once against a stand-in server, so that the code cache holds the functions that runs use. */
export async function warmCodeCache(): Promise<void> {
  const server = createServer((request, response) => {
    response
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify(request.url === '/api/v1' ? DISCOVERY : STORED));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = server.address();
  const port = typeof address === 'object' ? address?.port : undefined;
  const kubeconfig = {
    clusters: [{ name: 'a', cluster: { server: `http://127.0.0.1:${port}` } }],
    users: [{ name: 'a', user: { token: 'unused' } }],
    contexts: [{ name: 'a', context: { cluster: 'a', user: 'a' } }],
    'current-context': 'a',
  };
  writeOutput(KUBECONFIG, JSON.stringify(kubeconfig));
  try {
    await execa(process.execPath, ['dist/playshift.cjs', 'run', 'scripts/build/warm-up.yml', '-e', 'ns=a'], {
      env: { ANSIBLE_CONFIG: '/dev/null', ANSIBLE_INVENTORY: ',', KUBECONFIG },
      extendEnv: false,
    });
  } finally {
    server.close();
  }
}
