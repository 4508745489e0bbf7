import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { api, cluster, freshNamespace } from '../support/cluster.ts';
import { playshift, scratch } from '../support/playshift.ts';
import { listen } from './front.ts';
import { configMap } from './tasks.ts';

/** Runs tasks as a role, and gives the output and the data of the ConfigMaps that they left. */
async function runRole(tasks, files = {}, flags = []) {
  const namespace = await freshNamespace();
  const play = { hosts: 'localhost', gather_facts: false, vars: { ns: namespace, colour: 'teal' }, roles: ['app'] };
  const inRole = Object.entries({ 'tasks/main.yml': JSON.stringify(tasks), ...files }).map(([name, text]) => [
    `roles/app/${name}`,
    text,
  ]);
  const cwd = scratch({ 'play.yml': JSON.stringify([play]), ...Object.fromEntries(inRole) });
  const { all, exitCode } = await playshift(['run', 'play.yml', ...flags], { cwd });
  const { items } = await api(
    'GET',
    `/api/v1/namespaces/${namespace}/configmaps?fieldSelector=metadata.name!=kube-root-ca.crt`,
  );
  return { all, exitCode, maps: Object.fromEntries(items.map(({ metadata, data }) => [metadata.name, data])) };
}

const k8s = (args) => ({ 'kubernetes.core.k8s': { namespace: '{{ ns }}', ...args } });
const manifest = (name, value) => `kind: ConfigMap\nmetadata: {name: ${name}}\ndata:\n  value: "${value}"\n`;

test("template takes a path, options or a list, from the role's templates", async () => {
  const custom = { path: 'b.j2', variable_start_string: '[[', variable_end_string: ']]' };
  const { all, maps } = await runRole([k8s({ template: 'a.j2' }), k8s({ template: [custom, 'c.j2', 'empty.j2'] })], {
    'templates/a.j2': manifest('a', '{{ colour }}'),
    'templates/b.j2': manifest('b', '[[ colour ]] {{ kept }}'),
    'templates/c.j2': `{% for name in ['c', 'd'] %}\n---\n${manifest('{{ name }}', '1').replace('{name: {{ name }}}', '\n  name: {{ name }}')}{% endfor %}`,
    'templates/empty.j2': '{# nothing #}',
  });
  expect(maps, all).toEqual({
    a: { value: 'teal' },
    b: { value: 'teal {{ kept }}' },
    c: { value: '1' },
    d: { value: '1' },
  });
});

test("src and the connection's files come from the role, and src is not a template", async () => {
  const { server, token, ca, kubeconfig } = cluster();
  const { all, maps } = await runRole(
    [
      k8s({ src: 'a.yml', kubeconfig: 'config' }),
      k8s({ src: 'b.yml', host: server, api_key: token, ca_cert: 'ca.pem' }),
    ],
    {
      'files/a.yml': manifest('a', '{{ kept }}'),
      'files/b.yml': manifest('b', '1'),
      'files/config': readFileSync(kubeconfig),
      'files/ca.pem': ca,
    },
  );
  expect(maps, all).toEqual({ a: { value: '{{ kept }}' }, b: { value: '1' } });
});

test('src may be a URL, and an error page is not taken for a manifest', async () => {
  const { port, close } = await listen(
    createServer(({ url }, response) =>
      response.writeHead(url === '/a.yml' ? 200 : 404).end(manifest(url.slice(1, 2), '1')),
    ),
  );
  onTestFinished(close);
  const { all, maps } = await runRole(['a', 'b'].map((name) => k8s({ src: `http://127.0.0.1:${port}/${name}.yml` })));
  expect(maps).toEqual({ a: { value: '1' } });
  expect(all).toContain('HTTP Error 404');
});

test('a mistake in a rendered Secret is located without being quoted', async () => {
  const { all, exitCode } = await runRole([k8s({ template: 's.j2' })], {
    'templates/s.j2': 'kind: Secret\nstringData:\n  a: {{ "hun" ~ "ter2" }}: :\n',
  });
  expect(exitCode).toBe(2);
  expect(all).toMatch(/s\.j2 \(as rendered\):3:\d+: invalid YAML/);
  expect(all).not.toContain('hunter2');
});

test("verbose output masks a Secret's data, and the registered result keeps it", async () => {
  const { all, exitCode } = await runRole(
    [
      k8s({ src: 's.yml', apply: true }),
      { k8s_info: { kind: 'Secret', namespace: '{{ ns }}' }, register: 'found' },
      { assert: { that: 'found.resources[0].data.a | b64decode | length == 7' } },
    ],
    { 'files/s.yml': 'kind: Secret\nmetadata: {name: s}\nstringData: {a: hunter2}' },
    ['-vvv', '--diff'],
  );
  expect(exitCode, all).toBe(0);
  expect(all).toContain('********');
  expect(all).not.toMatch(/hunter2|aHVudGVyMg/);
});

test("a creation's diff is printed, and only an update's is registered", async () => {
  const write = (colour) => ({ ...k8s({ definition: configMap('a', { colour }) }), register: colour });
  const that = ['red.diff is undefined', "blue.diff.before.data.colour == 'red'"];
  const tasks = [write('red'), write('blue'), { assert: { that } }];
  const { all, exitCode } = await runRole(tasks, {}, ['--diff']);
  expect(exitCode, all).toBe(0);
  expect(all).toMatch(/^\+ +"colour": "red"/m);
});

test('only k8s takes a template', async () => {
  const { all } = await runRole([{ k8s_service: { template: 'a.j2' } }]);
  expect(all).toContain("k8s_service takes no 'template'");
});

test('the lookup finds what the filter names', async () => {
  const definition = configMap('app', { a: '1' }, { labels: { tier: 'web' } });
  const that = [
    "lookup('k8s', kind='cm', namespace=ns, resource_name=settings | k8s_config_resource_name).data.a == '1'",
    "query('kubernetes.core.k8s', kind='ConfigMap', namespace=ns, label_selector='tier=web') | length == 1",
    "query('k8s', kind='ConfigMap', namespace=ns, resource_name='none') == []",
    "lookup('k8s', resource_definition={'kind': 'Namespace', 'metadata': {'name': ns}}).status.phase == 'Active'",
    "'apps' in lookup('k8s', cluster_info='api_groups')",
    "lookup('k8s', cluster_info='version').kubernetes.major == '1'",
  ];
  const { all, exitCode } = await runRole([
    k8s({ definition, append_hash: true }),
    { assert: { that }, vars: { settings: definition } },
  ]);
  expect(exitCode, all).toBe(0);
});
