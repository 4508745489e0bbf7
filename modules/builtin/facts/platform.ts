import { existsSync } from 'node:fs';
import { hostname, machine, release, type, userInfo, version } from 'node:os';
import { selinuxEnabled } from '../../sdk/files/selinux.ts';
import type { Environment } from '../../sdk/module.ts';
import { qualifiedName } from './fqdn.ts';
import { type Facts, parseAssignments, readRows, readSystemFile } from './system-files.ts';

/** In the order in which they count: a system may also carry another's package manager. */
const PACKAGE_MANAGERS = Object.entries({
  '/run/ostree-booted': 'atomic_container',
  '/etc/debian_version': 'apt',
  '/usr/bin/zypper': 'zypper',
  '/usr/bin/pacman': 'pacman',
  '/sbin/apk': 'apk',
  '/usr/bin/dnf5': 'dnf5',
  '/usr/bin/dnf': 'dnf',
  '/usr/bin/microdnf': 'dnf',
  '/usr/bin/yum': 'yum',
  '/opt/homebrew/bin/brew': 'homebrew',
  '/usr/local/bin/brew': 'homebrew',
});
const SERVICE_MANAGERS = Object.entries({
  '/run/systemd/system': 'systemd',
  '/sbin/launchd': 'launchd',
  '/sbin/openrc': 'openrc',
  '/etc/init.d': 'sysvinit',
});

export async function platformFacts(): Promise<Facts> {
  const nodename = hostname();
  const fqdn = await qualifiedName(nodename, readRows('/etc/hosts'));
  const architecture = machine().replace(/^i[3-6]86$/, 'i386');
  return {
    system: type(),
    kernel: release(),
    kernel_version: version(),
    machine: machine(),
    architecture,
    userspace_bits: /64|s390x/.test(process.arch) ? '64' : '32',
    userspace_architecture: /86/.test(architecture) ? architecture : undefined,
    nodename,
    hostname: nodename.split('.')[0],
    fqdn,
    domain: fqdn.split('.').slice(1).join('.'),
    machine_id: readSystemFile('/var/lib/dbus/machine-id') || readSystemFile('/etc/machine-id') || undefined,
  };
}

export function userFacts(env: Environment): Facts {
  const [uid, gid] = [process.getuid?.(), process.getgid?.()];
  const { username, homedir, shell } = currentUser(env);
  const entry = readSystemFile('/etc/passwd')
    ?.split('\n')
    .find((line) => line.startsWith(`${username}:`));
  return {
    user_id: username,
    user_uid: uid,
    user_gid: gid,
    user_gecos: entry?.split(':')[4] ?? '',
    user_dir: homedir,
    user_shell: shell,
    real_user_id: uid,
    real_group_id: gid,
    effective_user_id: process.geteuid?.(),
    effective_group_id: process.getegid?.(),
  };
}

export function packageManagerFacts(): Facts {
  return { pkg_mgr: PACKAGE_MANAGERS.find(([path]) => existsSync(path))?.[1] ?? 'unknown' };
}

export function serviceManagerFacts(): Facts {
  const first = readSystemFile('/proc/1/comm');
  // A shell or a plain `init` says nothing of how services are managed.
  const named = first && !/^init$|sh$/.test(first) && first;
  return { service_mgr: named || (SERVICE_MANAGERS.find(([path]) => existsSync(path))?.[1] ?? 'service') };
}

export function selinuxFacts(): Facts {
  if (!selinuxEnabled()) return { selinux: { status: 'disabled' }, selinux_python_present: true };
  const { SELINUX = 'unknown', SELINUXTYPE = 'unknown' } = parseAssignments(readSystemFile('/etc/selinux/config'));
  const mode = readSystemFile('/sys/fs/selinux/enforce') === '1' ? 'enforcing' : 'permissive';
  const policyvers = Number(readSystemFile('/sys/fs/selinux/policyvers'));
  return {
    selinux: { status: 'enabled', mode, config_mode: SELINUX, type: SELINUXTYPE, policyvers },
    selinux_python_present: true,
  };
}

export function commandLineFacts(): Facts {
  const all = new Map<string, (string | true)[]>();
  for (const word of readSystemFile('/proc/cmdline')?.match(/(?:"[^"]*"|\S)+/g) ?? []) {
    const [, name = '', value] = /^([^=]*)(?:=(.*))?/.exec(word) ?? [];
    all.set(name, [...(all.get(name) ?? []), value ?? true]);
  }
  return {
    cmdline: Object.fromEntries(Array.from(all, ([name, values]) => [name, values.at(-1)])),
    proc_cmdline: Object.fromEntries(
      Array.from(all, ([name, values]) => [name, values.length > 1 ? values : values[0]]),
    ),
  };
}

/** OpenShift runs a container under a number that has no account. */
function currentUser(env: Environment): { username: string; homedir: string; shell: string | null } {
  try {
    return userInfo();
  } catch {
    return { username: env.USER ?? String(process.getuid?.()), homedir: env.HOME ?? '/', shell: env.SHELL ?? '' };
  }
}
