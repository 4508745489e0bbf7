import { isIPv4, isIPv6 } from 'node:net';
import ipaddr from 'ipaddr.js';
import { isInt, type Value } from '../../../../modules/values/value.ts';

/** An address with the length of its network's prefix. */
export class Address {
  readonly size: bigint;
  readonly first: bigint;
  readonly last: bigint;

  constructor(
    readonly number: bigint,
    readonly bits: 32 | 128,
    readonly prefix: number = bits,
  ) {
    this.size = 1n << BigInt(bits - prefix);
    this.first = number - (number % this.size);
    this.last = this.first + this.size - 1n;
  }

  get version(): number {
    return this.bits === 32 ? 4 : 6;
  }

  get netmask(): bigint {
    return (1n << BigInt(this.bits)) - this.size;
  }

  /** Whether the address is its network's own, in a network that has others. */
  get isNetwork(): boolean {
    return this.size > 1n && this.number === this.first;
  }

  /** An address of this family as text. */
  text(number = this.number): string {
    const dotted = (): string => ipaddr.fromByteArray(bytesOf(number % 2n ** 32n, 32)).toString();
    if (this.bits === 32) return dotted();
    if (number >> 32n === 0xffffn) return `::ffff:${dotted()}`;
    if (number >> 32n === 0n && number > 0xffffn) return `::${dotted()}`;
    return new ipaddr.IPv6(bytesOf(number, 128)).toRFC5952String();
  }

  cidr(number = this.number): string {
    return `${this.text(number)}/${this.prefix}`;
  }

  /** The network around the address that has this prefix length. */
  network(prefix = this.prefix): Address {
    return new Address(new Address(this.number, this.bits, prefix).first, this.bits, prefix);
  }

  contains(other: Address): boolean {
    return other.bits === this.bits && other.first >= this.first && other.last <= this.last;
  }

  /** The network's address at an index, counted from the end if negative. */
  at(index: bigint): bigint | undefined {
    if (index >= this.size || index < -this.size) return undefined;
    return index < 0n ? this.last + index + 1n : this.first + index;
  }
}

/** Reads `10.0.0.1`, `fd00::/64`, `10.0.0.0/255.0.0.0` or an integer. `version` decides the family of a lone integer. */
export function parseAddress(value: Value, version?: Value): Address | undefined {
  if (typeof value !== 'string' && !isInt(value)) return undefined;
  const [host = '', suffix, extra] = String(value).split('/');
  const address = parseHost(host, suffix === undefined && version === 6);
  if (!address || suffix === undefined) return address;
  const prefix = /^\d+$/.test(suffix) ? Number(suffix) : maskLength(parseHost(suffix, false), address.bits);
  return extra === undefined && prefix <= address.bits ? new Address(address.number, address.bits, prefix) : undefined;
}

export function bytesOf(number: bigint, bits: number): number[] {
  return [...Buffer.from(number.toString(16).padStart(bits / 4, '0'), 'hex')];
}

function parseHost(text: string, wide: boolean): Address | undefined {
  if (/^\d+$/.test(text)) {
    const number = BigInt(text);
    return number >> 128n ? undefined : new Address(number, wide || number >> 32n ? 128 : 32);
  }
  if (!isIPv4(text) && (!isIPv6(text) || text.includes('%'))) return undefined;
  // The library would read `::1.2.3.4` as `::ffff:1.2.3.4`.
  const bytes = Buffer.from(ipaddr.parse(text.replace(/^::(?=\d+\.)/, '::0:')).toByteArray());
  return new Address(BigInt(`0x${bytes.toString('hex')}`), bytes.length === 4 ? 32 : 128);
}

/** The prefix length of a netmask or a hostmask; infinite if the address is neither. */
export function maskLength(mask: Address | undefined, bits: number): number {
  const digits = mask?.bits === bits ? mask.number.toString(2).padStart(bits, '0') : '';
  return (/^(1*)0*$/.exec(digits || 'none') ?? /^(0+)1+$/.exec(digits))?.[1]?.length ?? Infinity;
}
