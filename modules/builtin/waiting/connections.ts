import { lookup } from 'node:dns/promises';
import { existsSync, readFileSync } from 'node:fs';
import { BlockList } from 'node:net';
import { endianness } from 'node:os';
import { ModuleFailure } from '../../sdk/module.ts';

/** In the order of the kernel's numbers for them, from 1. */
const STATES = ['ESTABLISHED', 'SYN_SENT', 'SYN_RECV', 'FIN_WAIT1', 'FIN_WAIT2', 'TIME_WAIT'];
const TABLES = ['/proc/net/tcp', '/proc/net/tcp6'];

/** Makes a function that says whether a local port has any connection in one of some states. */
export async function watchConnections(
  host: string,
  port: number,
  states: readonly string[],
  excluded: readonly string[],
): Promise<() => boolean> {
  const unknown = states.find((state) => !STATES.includes(state));
  if (unknown) throw new ModuleFailure(`unknown active_connection_state (${unknown}) defined`, { elapsed: 0 });
  const tables = TABLES.filter(existsSync);
  if (tables.length === 0) throw new ModuleFailure('state=drained needs the /proc of Linux');
  const [isLocal, isExcluded] = [await addressesOf([host]), await addressesOf(excluded)];
  const isActive = (row: string): boolean => {
    const [, local = '', localPort = '', peer = '', state = ''] =
      /^\s*\d+: (\w+):(\w+) (\w+):\w+ (\w+)/.exec(row) ?? [];
    if (Number.parseInt(localPort, 16) !== port || !states.includes(STATES[Number.parseInt(state, 16) - 1] ?? ''))
      return false;
    return (host === '0.0.0.0' || host === '::' || isLocal(local)) && !isExcluded(peer);
  };
  return () => tables.some((table) => readFileSync(table, 'utf8').split('\n').some(isActive));
}

/** A test for whether an address, in the kernel's hex, belongs to one of some hosts. */
async function addressesOf(hosts: readonly string[]): Promise<(hex: string) => boolean> {
  const list = new BlockList();
  for (const host of hosts) {
    for (const { address, family } of await lookup(host, { all: true }))
      list.addAddress(address, family === 4 ? 'ipv4' : 'ipv6');
  }
  return (hex) => {
    const bytes = Buffer.from(hex, 'hex');
    if (endianness() === 'LE') bytes.swap32();
    return bytes.length === 4
      ? list.check(bytes.join('.'))
      : list.check(bytes.toString('hex').replace(/.{4}(?!$)/g, '$&:'), 'ipv6');
  };
}
