import { release, type, version } from 'node:os';
import { type Facts, parseAssignments, type Reader } from './system-files.ts';

/** Ansible's name and family for each `ID` in os-release. */
const KNOWN: Readonly<Record<string, readonly [name: string, family: string]>> = {
  almalinux: ['AlmaLinux', 'RedHat'],
  alpine: ['Alpine', 'Alpine'],
  amzn: ['Amazon', 'RedHat'],
  arch: ['Archlinux', 'Archlinux'],
  centos: ['CentOS', 'RedHat'],
  debian: ['Debian', 'Debian'],
  fedora: ['Fedora', 'RedHat'],
  linuxmint: ['Linux Mint', 'Debian'],
  nixos: ['NixOS', 'NixOS'],
  ol: ['OracleLinux', 'RedHat'],
  'opensuse-leap': ['openSUSE Leap', 'Suse'],
  'opensuse-tumbleweed': ['openSUSE Tumbleweed', 'Suse'],
  pop: ['Pop!_OS', 'Debian'],
  raspbian: ['Debian', 'Debian'],
  rhcos: ['RedHat', 'RedHat'],
  rhel: ['RedHat', 'RedHat'],
  rocky: ['Rocky', 'RedHat'],
  sles: ['SLES', 'Suse'],
  suse: ['SuSE', 'Suse'],
  ubuntu: ['Ubuntu', 'Debian'],
};

const RELEASE_FILES = Object.entries({
  '/etc/oracle-release': 'OracleLinux',
  '/etc/centos-release': 'CentOS',
  '/etc/redhat-release': 'RedHat',
  '/etc/alpine-release': 'Alpine',
  '/etc/arch-release': 'Archlinux',
  '/etc/gentoo-release': 'Gentoo',
});
const VARIETIES: Readonly<Record<string, string>> = { Debian: 'Debian', Suse: 'SUSE', Archlinux: 'Archlinux' };

export function distributionFacts(read: Reader): Facts {
  const text = read('/etc/os-release') ?? read('/usr/lib/os-release');
  if (text === undefined) return otherSystem(read);
  const { ID = 'linux', ID_LIKE = '', VERSION_ID = 'NA', VERSION = '', VERSION_CODENAME } = parseAssignments(text);
  const name = KNOWN[ID]?.[0] ?? ID.replace(/^./, (initial) => initial.toUpperCase());
  const family = [ID, ...ID_LIKE.split(' ')].map((id) => KNOWN[id]?.[1]).find(Boolean) ?? name;
  // These two keep their point release in a file of their own.
  const precise =
    ID === 'debian' ? read('/etc/debian_version') : ID === 'centos' ? read('/etc/centos-release') : undefined;
  const full = /\d+\.\d+/.exec(precise ?? '')?.[0] ?? VERSION_ID;
  const [major, minor] = full.split('.');
  return {
    distribution: name,
    distribution_version: full,
    distribution_major_version: major,
    distribution_minor_version: ID === 'debian' || ID === 'amzn' ? minor : undefined,
    distribution_release: VERSION_CODENAME ?? /\((.*)\)/.exec(VERSION)?.[1] ?? 'NA',
    os_family: family,
    ...fileFacts(ID, family, read),
  };
}

/** Ansible names the file by which it knew the distribution, and whose format that has. */
function fileFacts(id: string, family: string, read: Reader): Facts {
  const [path, variety] = RELEASE_FILES.find(([file]) => read(file) !== undefined) ?? [
    '/etc/os-release',
    id === 'amzn' ? 'Amazon' : (VARIETIES[family] ?? 'NA'),
  ];
  return { distribution_file_path: path, distribution_file_variety: variety, distribution_file_parsed: true };
}

export function lsbFacts(read: Reader): Facts {
  const own = parseAssignments(read('/etc/lsb-release'));
  const system = read('/usr/bin/lsb_release') === undefined ? {} : parseAssignments(read('/etc/os-release'));
  const number = own.DISTRIB_RELEASE ?? system.VERSION_ID;
  const lsb = {
    id: own.DISTRIB_ID ?? KNOWN[system.ID ?? '']?.[0],
    description: own.DISTRIB_DESCRIPTION ?? system.PRETTY_NAME,
    codename: own.DISTRIB_CODENAME ?? system.VERSION_CODENAME,
    release: number,
    major_release: number?.split('.')[0],
  };
  return { lsb };
}

function otherSystem(read: Reader): Facts {
  const mac = /ProductVersion<\/key>\s*<string>([^<]+)/.exec(
    read('/System/Library/CoreServices/SystemVersion.plist') ?? '',
  )?.[1];
  return {
    distribution: mac ? 'MacOSX' : type(),
    distribution_version: mac ?? version(),
    distribution_major_version: (mac ?? release()).split('.')[0],
    distribution_release: release(),
    os_family: type(),
  };
}
