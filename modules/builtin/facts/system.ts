import { existsSync, statfsSync, statSync } from 'node:fs';
import type { Environment, ModuleContext } from '../../sdk/module.ts';
import { attempt } from '../../values/errors.ts';
import { askProgram, systemProgram } from './programs.ts';
import { type Facts, listSystemFolder, parseAssignments, type Reader, readSystemFile } from './system-files.ts';

/** The number of a file system's top folder, by its magic number, for btrfs and XFS. Others have 2. */
const TOP_INODES: Readonly<Record<number, number>> = { 2435016766: 256, 1481003842: 128 };

export function hostKeyFacts(read: Reader): Facts {
  const facts: Facts = {};
  for (const kind of ['dsa', 'rsa', 'ecdsa', 'ed25519']) {
    const texts = ['/etc/ssh', '/etc/openssh', '/etc'].map((folder) => read(`${folder}/ssh_host_${kind}_key.pub`));
    const [type, key] = texts.find(Boolean)?.split(/\s+/) ?? [];
    facts[`ssh_host_key_${kind}_public`] = key;
    facts[`ssh_host_key_${kind}_public_keytype`] = type;
  }
  return facts;
}

/** From what `capsh --print` says. */
export function capabilityFacts(printed = ''): Facts {
  const held = /^Current: *[^=\n]*=([^=\n]*)/m.exec(printed)?.[1];
  if (held === undefined) return { system_capabilities: 'N/A', system_capabilities_enforced: 'N/A' };
  const hasAll = /^Current: =ep *$/m.test(printed);
  return {
    system_capabilities: hasAll ? [] : held.trim().split(','),
    system_capabilities_enforced: hasAll ? 'False' : 'True',
  };
}

export function chrootFacts(env: Environment): Facts {
  const ours = statSync('/');
  // Only root may see the root of the first process.
  const first = attempt(() => statSync('/proc/1/root/')) ?? { ...ours, ino: TOP_INODES[statfsSync('/').type] ?? 2 };
  return { is_chroot: Boolean(env.debian_chroot) || ours.ino !== first.ino || ours.dev !== first.dev };
}

export function systemdFacts(context: ModuleContext): Facts {
  const program = existsSync('/run/systemd/system') ? systemProgram('systemctl', context) : undefined;
  const [, version, features] = /^\S+ (\d+).*\n(.*)/.exec(askProgram(program, '--version', context) ?? '') ?? [];
  return { systemd: version && { version: Number(version), features } };
}

export function iscsiFacts(): Facts {
  return { iscsi_iqn: parseAssignments(readSystemFile('/etc/iscsi/initiatorname.iscsi')).InitiatorName ?? '' };
}

export function nvmeFacts(): Facts {
  return { hostnqn: /^nqn\..*/m.exec(readSystemFile('/etc/nvme/hostnqn') ?? '')?.[0] ?? '' };
}

export function fibreChannelFacts(): Facts {
  const ports = listSystemFolder('/sys/class/fc_host');
  return {
    fibre_channel_wwn: ports.flatMap((port) => readSystemFile(`/sys/class/fc_host/${port}/port_name`)?.slice(2) ?? []),
  };
}
