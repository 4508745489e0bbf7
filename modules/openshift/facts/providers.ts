import type { ModuleContext } from '../../sdk/module.ts';
import { toDict } from '../../values/json.ts';
import { str } from '../../values/text.ts';
import type { Dict, Value } from '../../values/value.ts';
import type { Host } from './host.ts';
import { MetadataService, MetadataUnavailable } from './metadata.ts';
import { dig, listOf, section } from './sections.ts';

interface Provider {
  readonly name: string;
  readonly origin: string;
  hosts(host: Host): boolean;
  read(service: MetadataService): Promise<Instance>;
}

interface Instance {
  readonly metadata: Dict;
  readonly zone: Value;
  readonly network: Record<'ip' | 'public_ip' | 'hostname' | 'public_hostname', Value> & { interfaces: object[] };
  readonly use_openshift_sdn?: boolean;
}

/** The `provider` facts, if the host runs in a known cloud whose metadata can be read. */
export async function providerFacts(
  host: Host,
  origin: string | undefined,
  context: ModuleContext,
): Promise<Dict | undefined> {
  const provider = PROVIDERS.find((candidate) => candidate.hosts(host));
  if (!provider) return undefined;
  try {
    const instance = await provider.read(new MetadataService(origin ?? provider.origin, context));
    return toDict({ name: provider.name, ...instance, network: { ...instance.network, ipv6_enabled: false } });
  } catch (error) {
    if (!(error instanceof MetadataUnavailable)) throw error;
    context.warn(`There are no provider facts, since the ${provider.name} metadata cannot be read: ${error.message}`);
    return undefined;
  }
}

const LINK_LOCAL = 'http://169.254.169.254';
/** The attributes of a project that hold keys, or scripts, in which people put passwords. */
const GCE_PRIVATE = /^(?:sshKeys|ssh-keys|windows-keys|user-data)$|-script/;

const PROVIDERS: readonly Provider[] = [
  {
    name: 'gce',
    origin: 'http://metadata.google.internal',
    hosts: (host) => host.biosVendor === 'Google',
    read: readGce,
  },
  {
    name: 'ec2',
    origin: LINK_LOCAL,
    hosts: ({ biosVendor, fact }) =>
      biosVendor === 'Amazon EC2' ||
      (fact('virtualization_type') === 'xen' &&
        fact('virtualization_role') === 'guest' &&
        str(fact('product_version')).endsWith('.amazon')),
    read: readEc2,
  },
  {
    name: 'openstack',
    origin: LINK_LOCAL,
    hosts: ({ fact }) => str(fact('product_name')).includes('OpenStack'),
    read: readOpenStack,
  },
];

async function readGce(service: MetadataService): Promise<Instance> {
  const metadata = await service.document('/computeMetadata/v1/?recursive=true', { 'Metadata-Flavor': 'Google' });
  const shared = section(metadata, 'project', 'attributes');
  for (const name of shared?.keys() ?? []) if (GCE_PRIVATE.test(str(name))) shared?.delete(name);
  // An instance's attributes are its keys and start-up data, such as GKE's kube-env.
  for (const name of ['serviceAccounts', 'attributes']) section(metadata, 'instance')?.delete(name);
  const interfaces = listOf(dig(metadata, 'instance', 'networkInterfaces')).map((card) => ({
    ips: [dig(card, 'ip')],
    public_ips: [
      ...listOf(dig(card, 'accessConfigs')).map((access) => dig(access, 'externalIp')),
      ...listOf(dig(card, 'forwardedIps')),
    ].filter(Boolean),
    network_type: 'gce',
    network_id: lastSegment(dig(card, 'network')),
  }));
  const publicIp = interfaces[0]?.public_ips[0] ?? null;
  return {
    metadata,
    zone: lastSegment(dig(metadata, 'instance', 'zone')),
    use_openshift_sdn: false,
    network: {
      interfaces,
      ip: interfaces[0]?.ips[0] ?? null,
      hostname: dig(metadata, 'instance', 'hostname'),
      public_ip: publicIp,
      public_hostname: publicIp,
    },
  };
}

async function readEc2(service: MetadataService): Promise<Instance> {
  const metadata = await service.tree(await service.ec2Session());
  const addresses = (value: Value): Value => (typeof value === 'string' ? [value] : value);
  const interfaces = [...(section(metadata, 'network', 'interfaces', 'macs')?.values() ?? [])]
    .sort((a, b) => Number(dig(a, 'device-number')) - Number(dig(b, 'device-number')))
    .map((card) => ({
      ips: addresses(dig(card, 'local-ipv4s')),
      public_ips: addresses(dig(card, 'public-ipv4s')),
      network_type: dig(card, 'vpc-id') ? 'vpc' : 'classic',
      network_id: dig(card, 'vpc-id') && dig(card, 'subnet-id'),
    }));
  return {
    metadata,
    zone: dig(metadata, 'placement', 'availability-zone'),
    network: {
      interfaces,
      ip: dig(metadata, 'local-ipv4'),
      hostname: dig(metadata, 'local-hostname'),
      public_ip: dig(metadata, 'public-ipv4'),
      public_hostname: dig(metadata, 'public-hostname'),
    },
  };
}

async function readOpenStack(service: MetadataService): Promise<Instance> {
  const metadata = await service.document('/openstack/latest/meta_data.json');
  const compatible = await service.tree();
  if (compatible.size === 0) throw new MetadataUnavailable('its EC2-compatible tree is empty');
  metadata.set('ec2_compat', compatible);
  for (const key of ['public_keys', 'random_seed', 'admin_pass']) metadata.delete(key);
  return {
    metadata,
    zone: dig(metadata, 'availability_zone'),
    network: {
      interfaces: [],
      ip: listOf(compatible.get('local-ipv4'))[0] ?? null,
      hostname: dig(metadata, 'hostname'),
      public_ip: dig(compatible, 'public-ipv4'),
      public_hostname: dig(compatible, 'public-hostname'),
    },
  };
}

function lastSegment(path: Value): Value {
  return typeof path === 'string' ? path.slice(path.lastIndexOf('/') + 1) : null;
}
