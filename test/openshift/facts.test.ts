import { existsSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import cases from '../cases/openshift_facts.json';
import { scratch, standalone } from '../support/playshift.ts';

const recorded = (id) => cases.find((one) => one.id === id).input;
const PLAIN = recorded('common-first-run');
const CERTIFICATES = '/var/lib/origin/openshift.local.certificates';

/** Runs the module on a made-up host, whose metadata service is on loopback. */
async function run(input) {
  const { args, system_facts, fact_file, sysroot, metadata, token, hostname = 'exit 1' } = { ...PLAIN, ...input };
  const folder = scratch({
    'bin/hostname': `#!/bin/sh\n${hostname}\n`,
    ...(fact_file !== null && { 'facts.d/openshift.fact': fact_file }),
    ...Object.fromEntries(Object.entries(sysroot).map(([path, text]) => [`root${path}`, text])),
  });
  const requests = [];
  const server = createServer(({ method, url, headers }, response) => {
    requests.push(url);
    const answer = (status, body) => response.writeHead(status).end(body);
    if (method === 'PUT') return answer(token && headers['x-aws-ec2-metadata-token-ttl-seconds'] ? 200 : 405, token);
    if (headers['x-aws-ec2-metadata-token'] !== token) return answer(401);
    if (url.startsWith('/computeMetadata/') && headers['metadata-flavor'] !== 'Google') return answer(403);
    answer(url in metadata ? 200 : 404, metadata[url]);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close());
  const path = join(folder, 'facts.d/openshift.fact');
  const metadata_url = `http://127.0.0.1:${server.address().port}`;
  const result = await standalone(
    'openshift_facts',
    { ...args, system_facts, fact_file: path, sysroot: join(folder, 'root'), metadata_url },
    { env: { PATH: `${folder}/bin:${process.env.PATH}` } },
  );
  const text = existsSync(path) ? readFileSync(path, 'utf8') : null;
  return { ...result, facts: result.ansible_facts?.openshift, path, text, requests };
}

test.each(cases)('gives the recorded facts: $id', async ({ input, expected }) => {
  const { facts, failed = false, changed, text } = await run(input);
  facts?.master?.disabled_features?.sort();
  expect({ failed, changed, facts }).toEqual({
    failed: expected.failed ?? false,
    changed: expected.changed ?? false,
    facts: expected.openshift,
  });
  expect(typeof expected.fact_file === 'string' ? text : JSON.parse(text)).toEqual(expected.fact_file);
});

describe('the fact file', () => {
  const INI = '[DEFAULT]\nzone = a\n[node]\nrack = %(zone)s-1 ; row\nfull = 90%%\nnote = one\n  two\n';
  const NODE = { zone: 'a', rack: 'a-1', full: '90%', note: 'one\ntwo' };

  test.each([
    ['INI', INI],
    ['INI with a byte-order mark and CRLF', `\ufeff${INI.replaceAll('\n', '\r\n')}`],
    ['JSON with a byte-order mark and CRLF', `\ufeff${JSON.stringify({ node: NODE })}\r\n`],
  ])('is read as %s, and not rewritten without a change', async (_name, fact_file) => {
    const result = await run({ fact_file, args: { role: 'node' } });
    expect(result).toMatchObject({ changed: false, text: fact_file, facts: { node: NODE } });
  });

  test.each([
    ['[1, 2]', /expected an object of roles/],
    ['{"common": "hunter2"}', /expected an object of facts for common/],
    ['hunter2', /:1:1: expected a \[section\]/],
    ['[common]\nhunter2\n', /:2:1: expected KEY = VALUE/],
    ['[common]\na = %(a)s\n', /refers to itself/],
    ['[common]\na = %(b)s\n', /refers to 'b', which has no value/],
  ])('is refused and kept when it holds %j', async (fact_file, cause) => {
    const result = await run({ fact_file });
    expect(result).toMatchObject({ failed: true, text: fact_file, msg: expect.stringMatching(cause) });
    expect(result.msg).not.toContain('hunter2');
  });

  test('keeps floats and long integers that another role stored', async () => {
    const { text } = await run({ fact_file: '{"dns": {"release": 3.0, "serial": 12345678901234567890}}' });
    expect(text).toMatch(/"release": 3\.0,\s+"serial": 12345678901234567890/);
  });

  test('is private when new, and takes a mode', async () => {
    expect(statSync((await run({})).path).mode & 0o777).toBe(0o600);
    const { changed, path } = await run({ fact_file: '{"common": {}}', args: { mode: '0640' } });
    expect([changed, statSync(path).mode & 0o777]).toEqual([true, 0o640]);
  });

  test.each([
    ['master', { portal_net: 'nowhere' }, /portal_net must be a network/],
    ['common', { use_openshift_sdn: 'perhaps' }, /must be a boolean/],
    ['node', { labels: '{"a": ' }, /local_facts.labels must be a dict/],
  ])('is not written for the %s facts %j', async (role, local_facts, cause) => {
    const result = await run({ args: { role, local_facts } });
    expect(result).toMatchObject({ failed: true, text: null, msg: expect.stringMatching(cause) });
  });

  test('has a diff without secrets', async () => {
    const { diff } = await run({
      fact_file: '{"master": {"session_auth_secrets": ["old"]}}',
      args: { role: 'master', local_facts: { session_auth_secrets: ['new'], api_port: '443' }, _ansible_diff: true },
    });
    expect(diff).toEqual({
      before: { master: { session_auth_secrets: '*** (before)' } },
      after: { master: { session_auth_secrets: '*** (after)', api_port: '443' } },
    });
  });
});

describe('derived facts', () => {
  const master = (local_facts, rest) => ({ args: { role: 'master', local_facts, ...rest } });
  const installed = (version, deployment_type) => ({
    args: { local_facts: { deployment_type } },
    sysroot: { '/usr/bin/openshift': `#!/bin/sh\necho openshift v${version}\n` },
  });
  const isNew = (flag) => ({ common: { version_greater_than_3_1_or_1_1: flag } });
  const certified = { fact_file: '{"master": {"named_certificates": ["a", "b"]}}' };

  test.each([
    ['the name from hostname -f', { hostname: 'echo own.example.test' }, { common: { hostname: 'own.example.test' } }],
    ['a later commit of 1.0.6', installed('1.0.6-12-gabc', 'origin'), isNew(true)],
    ['versions compared as numbers', installed('1.0.10', 'origin'), isNew(true)],
    ['the last of 3.0', installed('3.0.2.900', 'enterprise'), isNew(false)],
    ['a role without defaults', { args: { role: 'dns' } }, { dns: {}, current_config: { roles: ['dns'] } }],
    [
      'cluster names in URLs',
      master({ cluster_hostname: 'in.test', cluster_public_hostname: 'out.test', console_path: 'ui' }),
      { master: { api_url: 'https://in.test:8443', public_console_url: 'https://out.test:8443/ui' } },
    ],
    [
      'etcd hosts as text',
      master({ etcd_hosts: 'a.test, b.test' }),
      { master: { etcd_urls: ['https://a.test:4001', 'https://b.test:4001'], embedded_etcd: false } },
    ],
    [
      'an IPv6 service network',
      master({ portal_net: 'fd02::5/112' }),
      { common: { internal_hostnames: expect.arrayContaining(['fd02::1']) } },
    ],
    [
      'named certificates that add up',
      { ...certified, ...master({ named_certificates: ['b', 'c'] }) },
      { master: { named_certificates: ['a', 'b', 'c'] } },
    ],
    [
      'named certificates that are overwritten',
      {
        ...certified,
        ...master({ named_certificates: ['c'] }, { additive_facts_to_overwrite: ['master.named_certificates'] }),
      },
      { master: { named_certificates: ['c'] } },
    ],
    [
      'build defaults',
      {
        fact_file: '{"common": {"http_proxy": "http://proxy.test"}, "master": {}}',
        args: {
          role: 'builddefaults',
          local_facts: { config: { BuildDefaults: { configuration: { env: [{ name: 'A', value: '' }] } } } },
        },
      },
      {
        builddefaults: { git_http_proxy: 'http://proxy.test' },
        master: { admission_plugin_config: { BuildDefaults: { configuration: { env: [] } } } },
      },
    ],
  ])('%s', async (_name, input, expected) => {
    expect((await run(input)).facts).toMatchObject(expected);
  });

  test("include a node's kubeconfig, with every credential masked", async () => {
    const user = { token: 'hunter2', 'client-key-data': 'hunter2', exec: { command: 'login', args: ['hunter2'] } };
    const kubeconfig = {
      clusters: [{ name: 'main', cluster: { server: 'https://me:hunter2@master.test' } }],
      users: [{ name: 'node', user }],
    };
    const { facts } = await run({
      args: { role: 'node' },
      sysroot: { [`${CERTIFICATES}/node-node1.example.test/.kubeconfig`]: JSON.stringify(kubeconfig) },
    });
    expect(facts.current_config.kubeconfig).toEqual(
      JSON.parse(JSON.stringify(kubeconfig).replace(/(me:)?hunter2/g, 'masked')),
    );
  });
});

describe('providers', () => {
  const ec2 = recorded('ec2-vpc');

  test('EC2 is found by its BIOS and read with an IMDSv2 token', async () => {
    const sysroot = { '/sys/devices/virtual/dmi/id/bios_vendor': 'Amazon EC2\n' };
    const { facts } = await run({ metadata: ec2.metadata, sysroot, token: 'session' });
    expect(facts.provider).toMatchObject({ name: 'ec2', zone: 'us-east-1c' });
  });

  test("an instance's access keys are never asked for", async () => {
    const metadata = {
      '/latest/meta-data/': 'iam/\nidentity-credentials/',
      '/latest/meta-data/iam/': 'info\nsecurity-credentials/',
      '/latest/meta-data/iam/info': 'role',
    };
    const { facts, requests } = await run({ ...ec2, metadata });
    expect(facts.provider.metadata).toEqual({ iam: { info: 'role' } });
    expect(requests.join()).not.toContain('credentials');
  });

  test("GCE's keys, scripts and instance attributes stay out of the facts", async () => {
    const attributes = { 'ssh-keys': 'hunter2', sshKeys: 'hunter2', 'startup-script': 'hunter2', team: 'web' };
    const document = { instance: { attributes: { 'kube-env': 'hunter2' } }, project: { attributes } };
    const metadata = { '/computeMetadata/v1/?recursive=true': JSON.stringify(document) };
    const { facts } = await run({ ...recorded('gce'), metadata });
    expect(facts.provider.metadata).toEqual({ instance: {}, project: { attributes: { team: 'web' } } });
  });

  test('metadata that cannot be read gives a warning', async () => {
    const { facts, warnings } = await run({ ...ec2, metadata: {} });
    expect(facts.provider).toBeUndefined();
    expect(warnings).toEqual([expect.stringMatching(/ec2 metadata cannot be read.*404/)]);
  });

  test('none makes no request', async () => {
    const { facts, requests } = await run({ ...ec2, args: { provider: 'none' } });
    expect([facts.provider, requests]).toEqual([undefined, []]);
  });
});
