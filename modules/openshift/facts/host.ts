import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { statusOf } from '../../sdk/files/status.ts';
import { askTool } from '../../sdk/files/tool.ts';
import type { ModuleContext } from '../../sdk/module.ts';
import { InputError } from '../../values/errors.ts';
import type { Dict, Value } from '../../values/value.ts';
import { dig, listOf } from './sections.ts';

/** What can be seen of the machine. */
export interface Host {
  readonly address: Value;
  /** Its names, the most trusted first. */
  readonly names: readonly Value[];
  readonly biosVendor: string;
  /** Of the installed OpenShift. */
  readonly version: string | null;
  /** One of Ansible's facts, by its name without the prefix. */
  fact(name: string): Value;
  /** Where a system file is under `sysroot`. */
  path(file: string): string;
  has(file: string): boolean;
}

const BIOS_VENDOR = '/sys/devices/virtual/dmi/id/bios_vendor';
const OPENSHIFT = '/usr/bin/openshift';

export function observeHost(systemFacts: Dict, sysroot: string, context: ModuleContext): Host {
  const fact = (name: string): Value => systemFacts.get(`ansible_${name}`) ?? systemFacts.get(name) ?? null;
  const path = (file: string): string => join(sysroot, file);
  const has = (file: string): boolean => statusOf(path(file), true)?.isFile() ?? false;
  const versions = has(OPENSHIFT) ? askTool([path(OPENSHIFT), 'version'], context.env) : undefined;
  return {
    fact,
    path,
    has,
    address: defaultAddress(fact, context),
    names: [askTool(['hostname', '-f'], context.env) ?? null, fact('nodename'), fact('fqdn')],
    biosVendor: has(BIOS_VENDOR) ? readFileSync(path(BIOS_VENDOR), 'utf8').trim() : '',
    version: /^openshift v(\S+)/m.exec(versions ?? '')?.[1] ?? null,
  };
}

function defaultAddress(fact: Host['fact'], context: ModuleContext): Value {
  if (fact('default_ipv4') === null) throw new InputError('system_facts has no ansible_default_ipv4');
  const routed = dig(fact('default_ipv4'), 'address');
  if (routed) return routed;
  const other = listOf(fact('all_ipv4_addresses'))[0] ?? '127.0.0.1';
  context.warn(`The host has no default IPv4 route, so its address is taken to be ${other}.`);
  return other;
}
