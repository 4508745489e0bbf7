import { existsSync, statfsSync } from 'node:fs';
import { availableParallelism, cpus, freemem, loadavg, totalmem, uptime } from 'node:os';
import type { ModuleContext } from '../../sdk/module.ts';
import { Float } from '../../values/value.ts';
import { diskFacts, linksIn } from './disks.ts';
import { systemProgram } from './programs.ts';
import { type Facts, readRows, readSystemFile, SYSTEM } from './system-files.ts';

const DMI = '/sys/devices/virtual/dmi/id';
const DMI_FILES = `bios_date bios_vendor bios_version board_asset_tag board_name board_serial board_vendor board_version
  chassis_asset_tag chassis_serial chassis_vendor chassis_version product_name product_serial product_uuid
  product_version`.split(/\s+/);
/** The chassis types of SMBIOS, by number. */
const FORM_FACTORS = `Unknown,Other,Unknown,Desktop,Low Profile Desktop,Pizza Box,Mini Tower,Tower,Portable,Laptop,
  Notebook,Hand Held,Docking Station,All In One,Sub Notebook,Space-saving,Lunch Box,Main Server Chassis,
  Expansion Chassis,Sub Chassis,Bus Expansion Chassis,Peripheral Chassis,RAID Chassis,Rack Mount Chassis,
  Sealed-case PC,Multi-system,CompactPCI,AdvancedTCA,Blade,Blade Enclosure,Tablet,Convertible,Detachable,IoT Gateway,
  Embedded PC,Mini PC,Stick PC`.split(/,\s*/);
/** Each hypervisor, by what its firmware calls the product or its maker. */
const HYPERVISORS: readonly (readonly [RegExp, string])[] = [
  [/OpenStack/, 'openstack'],
  [/VMware/, 'VMware'],
  [/innotek|VirtualBox/, 'virtualbox'],
  [/Xen/, 'xen'],
  [/Parallels/, 'parallels'],
  [/Virtual Machine.*Microsoft/, 'VirtualPC'],
  [/KubeVirt/, 'KubeVirt'],
  [/KVM|QEMU|Bochs|Amazon EC2|Google|DigitalOcean|Hetzner|Nutanix/, 'kvm'],
];

export function hardwareFacts(context: ModuleContext): Facts {
  const chassis = readSystemFile(`${DMI}/chassis_type`);
  const uuids = linksIn('by-uuid', SYSTEM);
  const uuidOf = (device = ''): string | undefined =>
    device.startsWith('/dev/') ? uuids[SYSTEM.target(device) ?? device]?.[0] : undefined;
  return {
    ...processorFacts(),
    ...memoryFacts(),
    ...Object.fromEntries(DMI_FILES.map((name) => [name, readSystemFile(`${DMI}/${name}`) || 'NA'])),
    system_vendor: readSystemFile(`${DMI}/sys_vendor`) || 'NA',
    form_factor: chassis ? (FORM_FACTORS[Number(chassis)] ?? `unknown (${chassis})`) : 'NA',
    ...diskFacts(SYSTEM),
    lvm: process.getuid?.() === 0 && systemProgram('vgs', context) ? undefined : 'N/A',
    uptime_seconds: Math.floor(uptime()),
    mounts: readRows('/proc/mounts')
      .filter(([device = '', , fstype]) => /^[/\\]|:\//.test(device) && fstype !== 'none')
      .map((row) => ({ ...describeMount(row), uuid: uuidOf(row[0]) ?? 'N/A' })),
  };
}

export function loadFacts(): Facts {
  return { loadavg: Object.fromEntries(loadavg().map((load, index) => [['1m', '5m', '15m'][index], new Float(load)])) };
}

export function virtualFacts(): Facts {
  const firmware = ['product_name', 'sys_vendor', 'bios_vendor']
    .map((name) => readSystemFile(`${DMI}/${name}`))
    .join(' ');
  const container =
    /(?:^|\0)container=([^\0]+)/.exec(readSystemFile('/proc/1/environ') ?? '')?.[1]?.replace('oci', 'container') ??
    (existsSync('/.dockerenv') ? 'docker' : existsSync('/run/.containerenv') ? 'podman' : undefined);
  const hypervisor = HYPERVISORS.find(([pattern]) => pattern.test(firmware))?.[1];
  const guest = [container, container && 'container', hypervisor].filter((name) => name !== undefined);
  const host = /^kvm /m.test(readSystemFile('/proc/modules') ?? '') || existsSync('/dev/kvm') ? ['kvm'] : [];
  return {
    virtualization_type: guest[0] ?? host[0] ?? 'NA',
    virtualization_role: guest.length > 0 ? 'guest' : host.length > 0 ? 'host' : 'NA',
    virtualization_tech_guest: [...new Set(guest)],
    virtualization_tech_host: host,
  };
}

function processorFacts(): Facts {
  const text = readSystemFile('/proc/cpuinfo') ?? '';
  const valuesOf = (names: string): string[] =>
    Array.from(text.matchAll(new RegExp(`^(?:${names})\\s*: (.*)`, 'gm')), ([, value = '']) => value);
  const threads = valuesOf('processor').length || cpus().length;
  const sockets = new Set(valuesOf('physical id')).size || threads;
  const cores = Number(valuesOf('cpu cores')[0] ?? 1);
  return {
    processor: valuesOf('processor|vendor_id|model name'),
    flags: valuesOf('flags')[0]?.split(' '),
    processor_count: sockets,
    processor_cores: cores,
    processor_threads_per_core: Math.max(Math.floor(threads / sockets / cores), 1),
    processor_vcpus: threads,
    processor_nproc: availableParallelism(),
  };
}

function memoryFacts(): Facts {
  const sizes = new Map(
    readRows('/proc/meminfo').map(([name, kilobytes]) => [name, Math.floor(Number(kilobytes) / 1024)]),
  );
  const megabytes = (name: string, bytes = 0): number => sizes.get(`${name}:`) ?? Math.floor(bytes / 2 ** 20);
  const [total, free] = [megabytes('MemTotal', totalmem()), megabytes('MemFree', freemem())];
  const swap = { total: megabytes('SwapTotal'), free: megabytes('SwapFree'), cached: megabytes('SwapCached') };
  const reclaimable = free + megabytes('Buffers') + megabytes('Cached');
  return {
    memtotal_mb: total,
    memfree_mb: free,
    swaptotal_mb: swap.total,
    swapfree_mb: swap.free,
    memory_mb: {
      real: { total, free, used: total - free },
      nocache: { free: reclaimable, used: total - reclaimable },
      swap: { ...swap, used: swap.total - swap.free },
    },
  };
}

function describeMount([device = '', escaped = '', fstype, options, dump, passno]: string[]): Facts {
  const mount = escaped.replace(/\\([0-7]{3})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8)));
  // Asking a network file system for its size can hang.
  return {
    mount,
    device,
    fstype,
    options,
    dump: Number(dump),
    passno: Number(passno),
    ...(device.startsWith('/dev/') && sizesOf(mount)),
  };
}

function sizesOf(mount: string): Facts {
  try {
    const { bsize, blocks, bavail, files, ffree } = statfsSync(mount);
    return {
      size_total: bsize * blocks,
      size_available: bsize * bavail,
      block_size: bsize,
      block_total: blocks,
      block_available: bavail,
      block_used: blocks - bavail,
      inode_total: files,
      inode_available: ffree,
      inode_used: files - ffree,
    };
  } catch {
    return {};
  }
}
