import { InputError } from '../../../../modules/values/errors.ts';
import { str } from '../../../../modules/values/text.ts';
import { isInt, isTruthy, type Value } from '../../../../modules/values/value.ts';
import type { Filter } from '../../plugins.ts';
import { REQUIRED, withSignature } from '../../signature.ts';
import { choose, wrongType } from '../arguments.ts';
import { Address, parseAddress } from './address.ts';
import { QUERIES } from './queries.ts';

/** The address filters of ansible.utils. */
export const networkFilters = {
  ipaddr: withSignature({ query: '', version: null, alias: null }, (input, { query, version }) =>
    ipaddr(checked(input), query, version),
  ),
  ipv4: withSignature({ query: '' }, (input, { query }) => ipaddr(checked(input), query, 4)),
  ipv6: withSignature({ query: '' }, (input, { query }) => ipaddr(checked(input), query, 6)),
  ipwrap: withSignature({ query: '' }, (input, { query }) => {
    const wrap = (item: Value): Value => (isTruthy(ipaddr(item, query)) ? ipaddr(ipaddr(item, query), 'wrap') : item);
    const wrapGiven = isTruthy(query) ? wrap : (item: Value): Value => ipaddr(item, 'wrap') || item;
    return Array.isArray(input) ? input.map(wrapGiven) : wrapGiven(checked(input));
  }),
  ipmath: withSignature({ amount: REQUIRED }, (input, { amount }) => {
    const address = parseAddress(input);
    const offset = wholeNumber(amount);
    if (!address) throw new InputError(`${str(input)} is not a valid IP address`);
    if (offset === undefined) throw new InputError(`${str(amount)} is not a valid integer`);
    const number = address.number + offset;
    if (number >> BigInt(address.bits) !== 0n) throw new InputError('result outside valid IP address boundary');
    return address.text(number);
  }),
  nthhost: withSignature({ query: '' }, (input, { query }) => {
    const [address, index] = [parseAddress(input), wholeNumber(query)];
    if (!address || index === undefined || index >= address.size) return false;
    const number = address.at(index);
    if (number === undefined) throw new InputError(`the network has only ${address.size} addresses`);
    return address.text(number);
  }),
  ipsubnet: withSignature({ query: '', index: null }, (input, { query, index }) => {
    const network = parseAddress(input)?.network();
    if (!network || query === '') return network?.cidr() ?? false;
    if (!/^\d+$/.test(str(query))) return rankIn(query, network);
    const prefix = Number(query);
    if (prefix > network.bits) return false;
    return (network.size > 1n ? subnet : supernet)(network, prefix, wholeNumber(index));
  }),
} satisfies Record<string, Filter>;

function checked(input: Value): Value {
  if (Array.isArray(input) || isInt(input) || typeof input === 'string' || typeof input === 'boolean') return input;
  throw wrongType('the input must be an address or a list of them', input);
}

/** A list keeps the answers that are true. */
function ipaddr(input: Value, query: Value, version: Value = null): Value {
  if (Array.isArray(input)) return input.map((item) => ipaddr(item, query, version)).filter(isTruthy);
  const address = input === 0 ? undefined : parseAddress(input, version);
  if (!address || (isTruthy(version) && version !== address.version)) return false;
  const text = str(input);
  const written = /^\d+(?:\/|$)/.test(text) ? address.cidr() : text;
  const index = wholeNumber(query);
  if (index !== undefined) {
    if (address.size === 1n) return text.includes('/') ? address.cidr() : address.text();
    const number = address.at(index);
    return number !== undefined && address.cidr(number);
  }
  const range = parseAddress(query);
  if (range) return range.contains(address) ? written : null;
  return choose(QUERIES, query ?? '', 'query')(address, { written, hasPrefix: text.includes('/') });
}

/** A network's part at an index, or without one how many parts it has. */
function subnet(network: Address, prefix: number, index: bigint | undefined): Value {
  const part = network.network(prefix);
  const count = network.size / part.size;
  if (index === undefined && count === 0n) throw new InputError(`no subnet of size /${prefix} fits`);
  if (index === undefined) return String(count);
  if (count === 0n) return index === 0n && part.cidr();
  const number = network.at(index * part.size + (index < 0n ? part.size - 1n : 0n));
  return number !== undefined && new Address(number, network.bits, prefix).network().cidr();
}

/** One of the networks around an address, counted from the widest, which has `prefix`. */
function supernet(host: Address, prefix: number, index = 0n): Value {
  const chosen = Number(index) + (index < 0n ? host.bits : prefix);
  if (prefix === host.bits && index === 0n) return host.cidr();
  return chosen >= prefix && chosen < host.bits && host.network(chosen).cidr();
}

/** Which network of its size `part` is in `whole`, counted from 1. */
function rankIn(whole: Value, part: Address): Value {
  const network = parseAddress(whole);
  if (!network) throw new InputError(`${str(whole)} is not a valid subnet or address`);
  if (!network.contains(part)) throw new InputError(`${part.cidr()} is not in the subnet ${str(whole)}`);
  return String((part.first - network.first) / part.size + 1n);
}

function wholeNumber(value: Value): bigint | undefined {
  return /^-?\d+$/.test(str(value)) ? BigInt(str(value)) : undefined;
}
