import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { diskFacts } from '../../modules/builtin/facts/disks.ts';
import { distributionFacts } from '../../modules/builtin/facts/distribution.ts';
import { qualifiedName } from '../../modules/builtin/facts/fqdn.ts';
import { capabilityFacts, hostKeyFacts } from '../../modules/builtin/facts/system.ts';
import setup from '../../modules/builtin/setup.ts';
import { toDict } from '../../modules/values/json.ts';
import { wantsForeignFacts } from '../../runner/actions/files/beyond.ts';
import { callModule } from '../support/call.ts';
import { scratch } from '../support/playshift.ts';

test.each([
  ['ID=debian\nVERSION_ID="12"\nVERSION_CODENAME=bookworm', ['Debian', '12.11', '12', 'bookworm', 'Debian']],
  ['ID=ubuntu\nVERSION_ID="24.04"\nVERSION_CODENAME=noble', ['Ubuntu', '24.04', '24', 'noble', 'Debian']],
  ['ID="rhel"\nVERSION="9.4 (Plow)"\nVERSION_ID="9.4"', ['RedHat', '9.4', '9', 'Plow', 'RedHat']],
  ['ID=newos\nID_LIKE="rhel fedora"\nVERSION_ID=2', ['Newos', '2', '2', 'NA', 'RedHat']],
])('os-release names the distribution (%#)', (text, expected) => {
  const facts = distributionFacts((path) => ({ '/etc/os-release': text, '/etc/debian_version': '12.11' })[path]);
  const names = [
    'distribution',
    'distribution_version',
    'distribution_major_version',
    'distribution_release',
    'os_family',
  ];
  expect(names.map((name) => facts[name])).toEqual(expected);
});

test.each([
  [{ '/etc/os-release': 'ID=ubuntu' }, ['/etc/os-release', 'Debian']],
  [{ '/etc/os-release': 'ID=fedora', '/etc/redhat-release': 'Fedora' }, ['/etc/redhat-release', 'RedHat']],
  [{ '/etc/os-release': 'ID=newos' }, ['/etc/os-release', 'NA']],
])('the file that tells the distribution is named (%#)', (files, expected) => {
  const facts = distributionFacts((path) => files[path]);
  expect([facts.distribution_file_path, facts.distribution_file_variety]).toEqual(expected);
});

test.each([
  ['127.0.0.1 localhost\n127.0.0.1 vm', 'localhost'],
  ['127.0.0.1 localhost\n10.0.0.1 vm vm.example.org', 'vm.example.org'],
  ['127.0.0.1 localhost\n127.0.1.1 vm', 'vm'],
])("fqdn comes from the first row of the node's address (%#)", async (hosts, expected) => {
  expect(
    await qualifiedName(
      'vm',
      hosts.split('\n').map((row) => row.split(' ')),
    ),
  ).toBe(expected);
});

test.each([
  ['Current: =ep\nBounding set =cap_chown', [], 'False'],
  ['Current: =ep cap_sys_resource-ep\n', ['ep cap_sys_resource-ep'], 'True'],
  ['Current: = cap_chown,cap_kill+eip\n', ['cap_chown', 'cap_kill+eip'], 'True'],
  [undefined, 'N/A', 'N/A'],
])('capabilities are read from %j', (printed, system_capabilities, system_capabilities_enforced) => {
  expect(capabilityFacts(printed)).toEqual({ system_capabilities, system_capabilities_enforced });
});

test('a host key is split into its type and its text', () => {
  expect(hostKeyFacts((path) => ({ '/etc/ssh/ssh_host_rsa_key.pub': 'ssh-rsa AAAA root@vm' })[path])).toEqual({
    ssh_host_key_rsa_public: 'AAAA',
    ssh_host_key_rsa_public_keytype: 'ssh-rsa',
  });
});

test('a disk has its size, its names and its partitions', () => {
  const files = {
    '/sys/block/sda/size': '4194304',
    '/sys/block/sda/queue/logical_block_size': '4096',
    '/sys/block/sda/queue/scheduler': 'none [mq-deadline] bfq',
    '/sys/block/sda/sda1/size': '3072',
    '/sys/block/sda/sda1/start': '2048',
    '/sys/block/sda/sda1/holders/dm-0/dm/name': 'vg-root',
    '/sys/block/dm-0/slaves/sda1': 'sda1',
    '/dev/disk/by-uuid/12-34': 'sda1',
    '/dev/disk/by-id/wwn-0x5': 'sda',
  };
  const list = (folder) => [
    ...new Set(Object.keys(files).flatMap((path) => path.split(`${folder}/`)[1]?.split('/')[0] ?? [])),
  ];
  const read = (path) => files[path];
  expect(diskFacts({ read, list, target: read }).devices.sda).toMatchObject({
    size: '2.00 GB',
    sectors: 524_288,
    sectorsize: '4096',
    scheduler_mode: 'mq-deadline',
    wwn: '0x5',
    model: null,
    partitions: {
      sda1: { size: '1.50 MB', start: '2048', uuid: '12-34', holders: ['vg-root'], links: { masters: ['dm-0'] } },
    },
  });
});

test('Python is asked for its whole version', async () => {
  const PATH = scratch({ python3: '#!/bin/sh\necho Python 3.15.0rc2' });
  chmodSync(`${PATH}/python3`, 0o755);
  const { ansible_facts } = await callModule(setup, { gather_subset: ['!all', '!min', 'python'] }, { env: { PATH } });
  expect(ansible_facts).toMatchObject({
    ansible_python_version: '3.15.0rc2',
    ansible_python: { version_info: [3, 15, 0, 'candidate', 2] },
  });
});

test.each([
  [{ gather_subset: ['!all', 'facter'] }, '', true],
  [{ gather_subset: '!facter,!ohai' }, '', false],
  [{ filter: 'ansible_lvm' }, '', true],
  [{}, "{{ ansible_facts['lvm'].vgs }}", true],
  [{}, '{{ ansible_eth0.features.tx_checksumming }}', true],
  [{}, '{{ ansible_devices }} {{ features }} lvm', false],
])("Ansible's own setup is for %j and the text %j: %s", (args, text, expected) => {
  expect(wantsForeignFacts(toDict(args), { files: { mention: (pattern) => pattern.test(text) } })).toBe(expected);
});
