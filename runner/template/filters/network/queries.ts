import { InputError } from '../../../../modules/values/errors.ts';
import { narrowInt, type Value } from '../../../../modules/values/value.ts';
import { Address, bytesOf, maskLength, parseAddress } from './address.ts';

/** An address as the user wrote it, and whether that has a prefix. */
export interface Given {
  readonly written: string;
  readonly hasPrefix: boolean;
}

type Query = (address: Address, given: Given) => Value;

const MAPPED = 0xffffn << 32n;
const isLoopback = within('127.0.0.0/8 ::1');
const isMulticast = within('224.0.0.0/4 ff00::/8');
const isLinkLocal = within('169.254.0.0/16 fe80::/10');
// IANA's special-purpose registries: what is not globally reachable, and the exceptions inside it.
const isSpecial = within(`0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24
  192.0.2.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 240.0.0.0/4 ::1 :: ::ffff:0:0/96
  64:ff9b:1::/48 100::/64 2001::/23 2001:db8::/32 2002::/16 fc00::/7 fe80::/10`);
const isReachable = within(`192.0.0.9 192.0.0.10 2001:1::1 2001:1::2 2001:3::/32 2001:4:112::/48 2001:20::/28
  2001:30::/28`);

const ip: Query = (address) => (address.isNetwork && address.size > 2n && address.bits === 32 ? null : address.text());
const gateway: Query = (address) => {
  const isEdge = address.number === address.first || address.number === address.last;
  return address.size > 2n && isEdge ? false : address.cidr();
};
const network: Query = (address) => address.text(address.first);
const subnet: Query = (address) => address.cidr(address.first);
const hostmask: Query = (address) => address.text(address.size - 1n);
const loopback = keep(isLoopback);
const toIpv4: Query = ({ bits, number, prefix }, { written }) => {
  if (bits === 32) return written;
  const fits = prefix >= 96 && [0n, 0xffffn].includes(number >> 32n);
  return fits && new Address(number % 2n ** 32n, 32, prefix - 96).cidr();
};
const toIpv6: Query = ({ bits, number, prefix }, { written }) =>
  bits === 128 ? written : new Address(MAPPED + number, 128, prefix + 96).cidr();

/** The queries of `ipaddr`. One that does not apply gives `null` or `false`, whichever ansible.utils does. */
export const QUERIES: Readonly<Record<string, Query>> = {
  '': (address, { hasPrefix }) => (hasPrefix ? address.cidr() : address.text()),
  '6to4': sixToFour,
  address: ip,
  'address/prefix': gateway,
  bool: () => true,
  broadcast: (address) => (address.size > 2n ? address.text(address.last) : null),
  cidr: (address) => address.cidr(),
  first_usable: usable((address, low) => address.text(low)),
  gateway,
  gw: gateway,
  host: (address) => (address.isNetwork && address.size > 2n ? null : address.cidr()),
  'host/prefix': gateway,
  hostmask,
  hostnet: gateway,
  int: ({ number, prefix }, { hasPrefix }) => (hasPrefix ? `${number}/${prefix}` : narrowInt(number)),
  ip,
  'ip/prefix': (address) => (isHostInNetwork(address) ? address.cidr() : null),
  ip_netmask: (address) => (isHostInNetwork(address) ? `${address.text()} ${address.text(address.netmask)}` : null),
  ipv4: toIpv4,
  ipv6: toIpv6,
  last_usable: usable((address, _low, high) => address.text(high)),
  'link-local': keep(isLinkLocal),
  lo: loopback,
  loopback,
  multicast: keep(isMulticast),
  net: (address) => (address.isNetwork ? address.cidr() : null),
  netmask: (address) => address.text(address.netmask),
  network,
  'network/prefix': subnet,
  network_id: network,
  network_netmask: (address) => `${address.text(address.first)} ${address.text(address.netmask)}`,
  network_wildcard: (address) => `${address.text(address.first)} ${address.text(address.size - 1n)}`,
  next_usable: neighbour(1n),
  peer,
  prefix: (address) => address.prefix,
  previous_usable: neighbour(-1n),
  private: keep(isPrivate),
  public: keep((host) => !isPrivate(host) && !isMulticast(host) && maskLength(host, host.bits) === Infinity),
  range_usable: usable((address, low, high) => `${address.text(low)}-${address.text(high)}`),
  revdns: ({ number, bits }) =>
    bits === 32
      ? `${bytesOf(number, bits).reverse().join('.')}.in-addr.arpa.`
      : `${[...number.toString(16).padStart(32, '0')].reverse().join('.')}.ip6.arpa.`,
  router: gateway,
  size: (address) => narrowInt(address.size),
  size_usable: ({ size }) => narrowInt(size > 2n ? size - 2n : size === 2n ? size : 0n),
  subnet,
  type: (address) => (address.isNetwork ? 'network' : 'address'),
  unicast: keep((host) => !isMulticast(host)),
  v4: toIpv4,
  v6: toIpv6,
  version: (address) => address.version,
  wildcard: hostmask,
  wrap: (address, { written, hasPrefix }) =>
    address.bits === 32 ? written : `[${address.text()}]${hasPrefix ? `/${address.prefix}` : ''}`,
};

function within(networks: string): (host: Address) => boolean {
  const parsed = networks.split(/\s+/).map((text) => parseAddress(text));
  return (host) => parsed.some((known) => known?.contains(host));
}

function keep(holds: (host: Address) => boolean): Query {
  return ({ number, bits }, { written }) => (holds(new Address(number, bits)) ? written : null);
}

function isPrivate(host: Address): boolean {
  return isSpecial(host) && !isReachable(host);
}

function isHostInNetwork(address: Address): boolean {
  return address.size === 2n || (address.size > 2n && !address.isNetwork);
}

/** A query about the addresses that hosts may have: all but the two ends, except in a network of two. */
function usable(answer: (address: Address, low: bigint, high: bigint) => Value): Query {
  return (address, { hasPrefix }) => {
    if (!hasPrefix) throw new InputError('Not a network address');
    const margin = address.size > 2n ? 1n : 0n;
    return address.size === 1n ? null : answer(address, address.first + margin, address.last - margin);
  };
}

function neighbour(step: bigint): Query {
  return usable((address, low, high) => {
    const number = address.number + step;
    return number >= low && number <= high ? address.text(number) : null;
  });
}

function peer(address: Address, given: Given): Value {
  if (address.size > 4n || address.size === 1n) throw new InputError('Not a point-to-point network');
  return usable((_address, low, high) => {
    if (address.number === low || address.number === high) return address.text(low + high - address.number);
    throw new InputError('The network and broadcast addresses of a /30 have no peer');
  })(address, given);
}

function sixToFour(address: Address, { written }: Given): Value {
  if (address.isNetwork || isMulticast(address)) return false;
  if (address.bits === 128) return address.number >> 112n === 0x2002n && written;
  const hex = address.number.toString(16).padStart(8, '0');
  return `2002:${hex.slice(0, 4)}:${hex.slice(4)}::1/48`;
}
