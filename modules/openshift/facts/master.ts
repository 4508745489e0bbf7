import { posix } from 'node:path';
import ipaddr from 'ipaddr.js';
import { readBoolean } from '../../values/boolean.ts';
import { InputError } from '../../values/errors.ts';
import { repr, str } from '../../values/text.ts';
import { type Dict, isTruthy, type Value } from '../../values/value.ts';
import { type Deployment, registryUrl } from './deployment.ts';
import { dig, listOf, setDefaults } from './sections.ts';

/** Fills in the `master` facts that are not set. */
export function completeMaster(master: Dict, common: Dict, deployment: Deployment): void {
  setDefaults(master, DEFAULTS);
  setUrls(master, common);
  const selector = master.has('infra_nodes') ? deployment.infraSelector : undefined;
  const [name, kind] = deployment.allowsAnyLogin ? ['allow_all', 'AllowAll'] : ['deny_all', 'DenyAll'];
  setDefaults(master, {
    router_selector: selector,
    registry_selector: selector,
    registry_url: registryUrl(deployment),
    identity_providers: [{ name, challenge: true, login: true, kind: `${kind}PasswordIdentityProvider` }],
  });
  if (deployment.disabledFeatures.length > 0) {
    const disabled = new Set([...listOf(master.get('disabled_features')), ...deployment.disabledFeatures]);
    master.set('disabled_features', [...disabled]);
  }
  const embeddedFolder = posix.join(str(dig(common, 'data_dir')), 'openshift.local.etcd');
  master.set('etcd_data_dir', isOn(master, 'embedded_etcd') ? embeddedFolder : '/var/lib/etcd');
}

/** The names and the address under which pods reach a master. */
export function serviceNames(master: Dict): string[] {
  const suffixes = ['', '.default', '.default.svc', '.default.svc.cluster.local'];
  const names = ['openshift', 'kubernetes'].flatMap((service) => suffixes.map((suffix) => service + suffix));
  return [...names, firstAddress(dig(master, 'portal_net'))];
}

export const PORTAL_NET = '172.30.0.0/16';

const DEFAULTS = {
  api_port: '8443',
  api_use_ssl: true,
  bind_addr: '0.0.0.0',
  console_path: '/console',
  console_port: '8443',
  console_use_ssl: true,
  etcd_hosts: '',
  etcd_port: '4001',
  etcd_use_ssl: true,
  embedded_dns: true,
  embedded_etcd: true,
  embedded_kube: true,
  cluster_defer_ha: false,
  dns_port: '53',
  portal_net: PORTAL_NET,
  sdn_cluster_network_cidr: '10.1.0.0/16',
  sdn_host_subnet_length: '8',
  access_token_max_seconds: 86400,
  auth_token_max_seconds: 500,
  oauth_grant_method: 'auto',
  session_max_seconds: 3600,
  session_name: 'ssn',
  session_secrets_file: '',
  default_node_selector: '',
  project_request_message: '',
  project_request_template: '',
  mcs_allocator_range: 's0:/2',
  mcs_labels_per_project: 5,
  uid_allocator_range: '1000000000-1999999999/10000',
};

function setUrls(master: Dict, common: Dict): void {
  const url = (service: 'api' | 'console' | 'etcd', host: Value): string => {
    const [scheme, usualPort] = isOn(master, `${service}_use_ssl`) ? ['https', '443'] : ['http', '80'];
    const port = dig(master, `${service}_port`);
    const path = service === 'console' ? str(dig(master, 'console_path')).replace(/^\/?/, '/') : '';
    return `${scheme}://${str(host)}${port === usualPort ? '' : `:${str(port)}`}${path}`;
  };
  const external = master.get('etcd_hosts') !== '';
  if (external && !master.has('etcd_urls')) master.set('embedded_etcd', false);
  const inside = dig(master, 'cluster_hostname') || dig(common, 'hostname');
  const outside = dig(master, 'cluster_public_hostname') || dig(common, 'public_hostname');
  const etcdHosts = external ? listOf(master.get('etcd_hosts')) : [dig(common, 'hostname')];
  setDefaults(master, {
    etcd_urls: etcdHosts.map((host) => url('etcd', host)),
    api_url: url('api', inside),
    public_api_url: url('api', outside),
    console_url: url('console', inside),
    public_console_url: url('console', outside),
  });
}

function isOn(facts: Dict, name: string): boolean {
  return readBoolean(dig(facts, name)) ?? isTruthy(dig(facts, name));
}

function firstAddress(network: Value): string {
  const text = str(network);
  const family = [ipaddr.IPv4, ipaddr.IPv6].find((candidate) => candidate.isValidCIDR(text));
  const bytes = family?.networkAddressFromCIDR(text).toByteArray() ?? [];
  if (!family || family.parseCIDR(text)[1] === bytes.length * 8) {
    throw new InputError(`master.portal_net must be a network such as ${PORTAL_NET}, got ${repr(network)}`);
  }
  return ipaddr.fromByteArray(bytes.with(-1, (bytes.at(-1) ?? 0) + 1)).toString();
}
