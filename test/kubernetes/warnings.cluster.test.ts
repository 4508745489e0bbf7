import { expect, test } from 'vitest';
import { localPlay } from '../support/ansible.ts';
import { api, eventually, freshNamespace, rawApi } from '../support/cluster.ts';
import { playshift, scratch } from '../support/playshift.ts';
import { needPrograms } from '../support/programs.ts';
import { configMap, deployment, playbook, proxiedPlaybook } from './tasks.ts';

test.for([
  ['run', ['run']],
  ['wrap', ['wrap', 'ansible-playbook']],
])("the server's warnings are shown once each, and not under no_log, by %s", async ([name, command], running) => {
  if (name === 'wrap') needPrograms(running, 'ansible-playbook');
  const namespace = await freshNamespace();
  const tasks = [
    ...['a', 'b'].map((name) => ({
      k8s: { namespace, definition: deployment(name, {}, { replicas: 0, replica: 3 }) },
    })),
    { k8s: { namespace, definition: { ...configMap('c'), hunter2: 'x' } }, no_log: true },
  ];
  const cwd = scratch({ 'site.yml': localPlay(`tasks: ${JSON.stringify(tasks)}`) });
  const { all, exitCode } = await playshift([...command, 'site.yml'], { cwd, env: { LC_ALL: 'C.UTF-8' } });
  expect(exitCode, all).toBe(0);
  expect(all.match(/unknown field "spec.replica"/g)).toHaveLength(1);
  expect(all).toContain('A task with no_log gave a warning, which is hidden.');
  expect(all).not.toContain('hunter2');
});

test("a policy's warning about a Secret quotes none of its values, old or new", async () => {
  const name = await freshNamespace();
  const policies = '/apis/admissionregistration.k8s.io/v1/validatingadmissionpolic';
  const rule = { apiGroups: [''], apiVersions: ['v1'], operations: ['*'], resources: ['secrets'] };
  const namespaceSelector = { matchLabels: { 'kubernetes.io/metadata.name': name } };
  const quote = (side) => `(${side} == null ? 'nothing' : ${side}.data.password)`;
  const messageExpression = `'weak, "é": ' + ${quote('oldObject')} + ' to ' + ${quote('object')}`;
  await api('POST', `${policies}ies`, {
    metadata: { name },
    spec: {
      matchConstraints: { resourceRules: [rule], namespaceSelector },
      validations: [{ expression: 'false', messageExpression }],
    },
  });
  await api('POST', `${policies}ybindings`, {
    metadata: { name },
    spec: { policyName: name, validationActions: ['Warn'] },
  });
  const task = playbook({ namespace: name, kind: 'Secret', name: 'login' });
  const set = (password, call) => task('k8s', { definition: { stringData: { password } } }, call);
  await eventually(async () => expect(await set('hunter1', { checkMode: true })).toHaveProperty('warnings'));
  const patch = [{ op: 'replace', path: '/data/password', value: btoa('hunter3') }];
  const results = [
    await set('hunter1'),
    await set('hunter2'),
    await task('k8s_json_patch', { patch }),
    await task('k8s', { state: 'absent' }),
  ];
  expect(results.map(({ warnings }) => /weak, "é": (.*)/.exec(warnings.join())[1])).toEqual([
    'nothing to ********',
    '******** to ********',
    '******** to ********',
    '******** to nothing',
  ]);
});

test.each([
  ['v1.24.0', ['validate cannot find unknown fields before Kubernetes 1.25.']],
  ['v1.25.0', undefined],
])('validate says whether %s is too old to find unknown fields', async (gitVersion, warnings) => {
  const { task, fault } = await proxiedPlaybook({ namespace: await freshNamespace() });
  fault(/^GET \/version/, { body: { gitVersion } }, Infinity);
  expect((await task('k8s', { definition: configMap('a'), validate: { strict: true } })).warnings).toEqual(warnings);
});

test.each([
  ['a manifest in Windows-1252', { src: 'latin.yml' }, /latin.yml is not UTF-8 text: save it as UTF-8/],
  ['a manifest in UTF-16', { src: 'wide.yml' }, /wide.yml is not UTF-8 text: save it as UTF-8/],
  ['a kubeconfig in UTF-16', { kubeconfig: 'wide.yml', kind: 'ConfigMap', name: 'a' }, /wide.yml is not UTF-8 text/],
  ['raw bytes in a value', { definition: configMap('a', { title: 'Caf\udce9' }) }, /ConfigMap.data.title is not UTF-8/],
  [
    'raw bytes in stringData',
    { kind: 'Secret', name: 'a', apply: true, definition: { stringData: { key: '\udce9' } } },
    /Secret.stringData.key is not UTF-8/,
  ],
])('%s is refused, and nothing is stored', async (_case, args, message) => {
  const namespace = await freshNamespace();
  const text = 'kind: ConfigMap\nmetadata: {name: a}\ndata: {title: Café}\n';
  const cwd = scratch({
    'latin.yml': Buffer.from(text, 'latin1'),
    'wide.yml': Buffer.from(`\ufeff${text}`, 'utf16le'),
  });
  expect((await playbook({ namespace })('k8s', args, { cwd })).msg).toMatch(message);
  expect((await rawApi('GET', `/api/v1/namespaces/${namespace}/configmaps/a`)).status).toBe(404);
});
