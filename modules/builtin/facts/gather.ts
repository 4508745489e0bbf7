import { existsSync } from 'node:fs';
import { type ModuleContext, ModuleFailure } from '../../sdk/module.ts';
import { toDict } from '../../values/json.ts';
import type { Dict } from '../../values/value.ts';
import { distributionFacts, lsbFacts } from './distribution.ts';
import { hardwareFacts, loadFacts, virtualFacts } from './hardware.ts';
import { localFacts } from './local.ts';
import { networkFacts, resolverFacts } from './network.ts';
import {
  commandLineFacts,
  packageManagerFacts,
  platformFacts,
  selinuxFacts,
  serviceManagerFacts,
  userFacts,
} from './platform.ts';
import { askProgram, systemProgram } from './programs.ts';
import { pythonFacts } from './python.ts';
import {
  capabilityFacts,
  chrootFacts,
  fibreChannelFacts,
  hostKeyFacts,
  iscsiFacts,
  nvmeFacts,
  systemdFacts,
} from './system.ts';
import { type Facts, readSystemFile } from './system-files.ts';
import { timeFacts } from './time.ts';

export interface Gathering {
  readonly gather_subset: readonly string[];
  /** The folder of `ansible_local`. Without it there are no local facts. */
  readonly fact_path?: string;
  readonly gather_timeout?: number;
}

interface Collector {
  /** The names by which `gather_subset` can ask for it, its own first. */
  readonly names: readonly string[];
  readonly minimal: boolean;
  collect(context: ModuleContext, gathering: Gathering): Facts | Promise<Facts>;
}

const minimal = (names: string, collect: Collector['collect']): Collector => ({
  names: names.split(' '),
  minimal: true,
  collect,
});
const further = (names: string, collect: Collector['collect']): Collector => ({
  ...minimal(names, collect),
  minimal: false,
});

const COLLECTORS: readonly Collector[] = [
  minimal('platform system kernel kernel_version machine machine_id architecture', platformFacts),
  minimal('distribution distribution_version distribution_release distribution_major_version os_family', () =>
    distributionFacts(readSystemFile),
  ),
  minimal('lsb', () => lsbFacts(readSystemFile)),
  minimal('date_time', timeFacts),
  minimal('env', ({ env }) => ({ env })),
  minimal(
    'user user_id user_uid user_gid user_gecos user_dir user_shell real_user_id effective_user_id effective_group_ids',
    ({ env }) => userFacts(env),
  ),
  minimal('python python_version', pythonFacts),
  minimal('caps system_capabilities system_capabilities_enforced', (context) =>
    capabilityFacts(askProgram(systemProgram('capsh', context), '--print', context)),
  ),
  minimal(
    'ssh_pub_keys ssh_host_pub_keys ssh_host_key_dsa_public ssh_host_key_rsa_public ssh_host_key_ecdsa_public ssh_host_key_ed25519_public',
    () => hostKeyFacts(readSystemFile),
  ),
  minimal('pkg_mgr', packageManagerFacts),
  minimal('service_mgr', serviceManagerFacts),
  minimal('selinux', selinuxFacts),
  minimal('apparmor', () => ({
    apparmor: { status: existsSync('/sys/kernel/security/apparmor') ? 'enabled' : 'disabled' },
  })),
  minimal('fips', () => ({ fips: readSystemFile('/proc/sys/crypto/fips_enabled') === '1' })),
  minimal('cmdline', commandLineFacts),
  minimal('dns', resolverFacts),
  minimal('local', (context, { fact_path, gather_timeout = 10 }) =>
    fact_path ? localFacts(fact_path, gather_timeout, context) : { local: {} },
  ),
  further('hardware processor processor_cores processor_count mounts devices', hardwareFacts),
  further('network interfaces default_ipv4 default_ipv6 all_ipv4_addresses all_ipv6_addresses', networkFacts),
  further(
    'virtual virtualization_type virtualization_role virtualization_tech_guest virtualization_tech_host',
    virtualFacts,
  ),
  further('loadavg', loadFacts),
  further('chroot is_chroot', ({ env }) => chrootFacts(env)),
  further('systemd', systemdFacts),
  further('iscsi', iscsiFacts),
  further('nvme', nvmeFacts),
  further('fibre_channel_wwn', fibreChannelFacts),
];
/** Ansible's other subsets. Leaving one out is fine, and asking for one gets a warning. */
const NOT_GATHERED = /^(?:facter|ohai)$/;

/** The facts of this machine, each named `ansible_NAME`. */
export async function gatherFacts(gathering: Gathering, context: ModuleContext): Promise<Dict> {
  const facts: Facts = {};
  for (const { collect } of choose(gathering.gather_subset, context)) {
    for (const [name, value] of Object.entries(await collect(context, gathering))) facts[`ansible_${name}`] ??= value;
  }
  return toDict(facts);
}

function choose(subsets: readonly string[], { warn }: ModuleContext): Collector[] {
  const known = ['all', 'min', ...COLLECTORS.flatMap(({ names }) => names)];
  for (const subset of subsets.filter((name) => !name.startsWith('!') && !known.includes(name))) {
    if (!NOT_GATHERED.test(subset)) {
      throw new ModuleFailure(
        `Bad subset '${subset}' given to Ansible. gather_subset options allowed: ${known.sort().join(', ')}`,
      );
    }
    warn(`The facts of the subset '${subset}' need Ansible.`);
  }
  const has = (name: string): boolean => subsets.includes(name);
  return COLLECTORS.filter(({ names, minimal: isMinimal }) => {
    if (names.some(has)) return true;
    if (names.some((name) => has(`!${name}`))) return false;
    return isMinimal ? !has('!min') : (has('all') || subsets.length === 0) && !has('!all');
  });
}
