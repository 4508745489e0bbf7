// The floor for unchanged tasks: one GET for each ConfigMap, on one connection.
const { readFileSync } = require('node:fs');
const { Agent, get } = require('node:https');

const [namespace, count] = process.argv.slice(2);
const { clusters, users } = JSON.parse(readFileSync(process.env.KUBECONFIG, 'utf8'));
const { server, 'certificate-authority-data': authority } = clusters[0].cluster;
const options = {
  agent: new Agent({ keepAlive: true, ca: Buffer.from(authority, 'base64') }),
  headers: { authorization: `Bearer ${users[0].user.token}` },
};

function next(index) {
  if (index === Number(count)) return options.agent.destroy();
  get(`${server}/api/v1/namespaces/${namespace}/configmaps/config-${index}`, options, (response) => {
    const chunks = [];
    response.on('data', (chunk) => chunks.push(chunk));
    response.on('end', () => {
      if (JSON.parse(Buffer.concat(chunks)).kind !== 'ConfigMap') process.exit(1);
      next(index + 1);
    });
  });
}
next(0);
