import { endianness, type NetworkInterfaceInfo, networkInterfaces } from 'node:os';
import { type Facts, listSystemFolder, readRows, readSystemFile, SYSTEM } from './system-files.ts';

const DEVICES = '/sys/class/net';
const PROMISCUOUS = 0x100;
/** By the kernel's word or number for the kind of device. */
const TYPES: Readonly<Record<string, string>> = {
  bridge: 'bridge',
  bond: 'bonding',
  1: 'ether',
  32: 'infiniband',
  512: 'ppp',
  772: 'loopback',
  65534: 'tunnel',
};

export function networkFacts(): Facts {
  const addresses = networkInterfaces();
  const names = [...new Set([...listSystemFolder(DEVICES), ...Object.keys(addresses)])];
  const devices = new Map(names.map((name) => [name, describeDevice(name, addresses[name] ?? [])]));
  const outward = (family: string): string[] =>
    Object.values(addresses).flatMap((list = []) =>
      list.filter((one) => one.family === family && !one.internal).map(({ address }) => address),
    );
  // All of a loopback network is this machine.
  const reachable = (family: string): string[] =>
    Object.values(addresses)
      .flatMap((list = []) => list.filter((one) => one.family === family))
      .flatMap(({ address, cidr }) => (cidr === '127.0.0.1/8' ? ['127.0.0.0/8', address] : address));
  const defaultRoute = (
    name: string | undefined,
    gateway: string | undefined,
    pick: (device: Device) => object | undefined,
  ): object => {
    const device = devices.get(name ?? '');
    const address = device && pick(device);
    return address
      ? { interface: name, gateway, ...address, macaddress: device.macaddress, mtu: device.mtu, type: device.type }
      : {};
  };
  const [name4, , gateway4] =
    readRows('/proc/net/route')
      .filter((row) => row[1] === '00000000' && row[7] === '00000000')
      .sort((a, b) => Number(a[6]) - Number(b[6]))[0] ?? [];
  const route6 = readRows('/proc/net/ipv6_route').find((row) => row[1] === '00' && row[9] !== 'lo');
  return {
    interfaces: names,
    ...Object.fromEntries(Array.from(devices, ([name, device]) => [name.replace(/[-:]/g, '_'), device])),
    all_ipv4_addresses: outward('IPv4'),
    all_ipv6_addresses: outward('IPv6'),
    locally_reachable_ips: { ipv4: reachable('IPv4'), ipv6: reachable('IPv6') },
    default_ipv4: defaultRoute(
      name4,
      gateway4 && kernelAddress(gateway4),
      ({ ipv4 }) => ipv4 && { ...ipv4, alias: name4 },
    ),
    default_ipv6: defaultRoute(route6?.[9], route6?.[4] && longAddress(route6[4]), ({ ipv6 }) =>
      ipv6?.find(({ scope }) => scope === 'global'),
    ),
  };
}

export function resolverFacts(): Facts {
  const rows = readRows('/etc/resolv.conf');
  const valuesOf = (keyword: string): string[] | undefined => {
    const values = rows.flatMap(([first, ...rest]) => (first === keyword ? rest : []));
    return values.length > 0 ? values : undefined;
  };
  const options = valuesOf('options')?.map((option) => [option.split(':')[0], option.split(':')[1] ?? true]);
  return {
    dns: {
      nameservers: valuesOf('nameserver'),
      domain: valuesOf('domain')?.[0],
      search: valuesOf('search'),
      options: options && Object.fromEntries(options),
    },
  };
}

interface Device extends Facts {
  readonly ipv4: object | undefined;
  readonly ipv6: { readonly scope: string }[] | undefined;
}

function describeDevice(name: string, addresses: readonly NetworkInterfaceInfo[]): Device {
  const read = (file: string): string | undefined => readSystemFile(`${DEVICES}/${name}/${file}`);
  const isLoopback = addresses.some(({ internal }) => internal);
  const [ipv4, ...others] = addresses.filter(({ family }) => family === 'IPv4').map(describeIpv4);
  const ipv6 = addresses.flatMap(({ family, address, cidr, internal, scopeid }) =>
    family === 'IPv6'
      ? [{ address, prefix: cidr?.split('/')[1], scope: internal ? 'host' : scopeid ? 'link' : 'global' }]
      : [],
  );
  const kind = /^DEVTYPE=(bridge|bond)$/m.exec(read('uevent') ?? '')?.[1] ?? read('type') ?? '1';
  const type = isLoopback ? 'loopback' : (TYPES[kind] ?? 'unknown');
  return {
    device: name,
    active: read('operstate') !== 'down',
    type,
    mtu: Number(read('mtu')) || undefined,
    macaddress: isLoopback ? undefined : read('address') || addresses[0]?.mac,
    promisc: (Number(read('flags')) & PROMISCUOUS) !== 0,
    speed: Number(read('speed')) || undefined,
    pciid: SYSTEM.target(`${DEVICES}/${name}/device`),
    module: SYSTEM.target(`${DEVICES}/${name}/device/driver/module`),
    perm_macaddress: read('bonding_slave/perm_hwaddr'),
    ...(type === 'bridge' && {
      interfaces: listSystemFolder(`${DEVICES}/${name}/brif`),
      id: read('bridge/bridge_id'),
      stp: read('bridge/stp_state') === '1',
    }),
    ...(type === 'bonding' && {
      slaves: read('bonding/slaves')?.match(/\S+/g) ?? [],
      ...Object.fromEntries(
        ['mode', 'miimon', 'lacp_rate', 'primary'].map((key) => [
          key,
          read(`bonding/${key}`)?.split(' ')[0] || undefined,
        ]),
      ),
    }),
    ipv4,
    ipv4_secondaries: others.length > 0 ? others : undefined,
    ipv6: ipv6.length > 0 ? ipv6 : undefined,
  };
}

function describeIpv4({ address, netmask, cidr, internal }: NetworkInterfaceInfo): object {
  const mask = netmask.split('.').map(Number);
  const combine = (operate: (octet: number, bits: number) => number): string =>
    address
      .split('.')
      .map((octet, index) => operate(Number(octet), mask[index] ?? 0))
      .join('.');
  return {
    address,
    netmask,
    prefix: cidr?.split('/')[1],
    network: combine((octet, bits) => octet & bits),
    broadcast: internal ? '' : combine((octet, bits) => octet | (bits ^ 0xff)),
  };
}

function kernelAddress(hex: string): string {
  const bytes = Buffer.from(hex, 'hex');
  return (endianness() === 'LE' ? bytes.reverse() : bytes).join('.');
}

/** The URL parser writes an IPv6 address in its short form. */
function longAddress(hex: string): string {
  return new URL(`http://[${hex.replace(/.{4}(?!$)/g, '$&:')}]`).hostname.slice(1, -1);
}
