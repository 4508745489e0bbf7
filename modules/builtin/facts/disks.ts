import type { Facts, Tree } from './system-files.ts';

const UNITS = ['Bytes', 'KB', 'MB', 'GB', 'TB', 'PB'];

/** The other names of each device, by kind. */
type Links = Readonly<Record<'ids' | 'uuids' | 'labels' | 'masters', Partial<Record<string, string[]>>>>;

export function diskFacts(tree: Tree): Facts {
  const disks = tree.list('/sys/block');
  const stacked = disks.flatMap((disk) => tree.list(`/sys/block/${disk}/slaves`).map((part): Pair => [part, disk]));
  const links: Links = {
    ids: linksIn('by-id', tree),
    uuids: linksIn('by-uuid', tree),
    labels: linksIn('by-label', tree),
    masters: grouped(stacked),
  };
  return {
    device_links: links,
    devices: Object.fromEntries(disks.map((name) => [name, describeDisk(name, links, tree)])),
  };
}

/** The names in a folder of /dev/disk, by the device that each leads to. */
export function linksIn(kind: string, { list, target }: Tree): Partial<Record<string, string[]>> {
  return grouped(list(`/dev/disk/${kind}`).map((name) => [target(`/dev/disk/${kind}/${name}`) ?? '', name]));
}

function describeDisk(name: string, links: Links, tree: Tree): Facts {
  const folder = `/sys/block/${name}`;
  const read = (file: string): string | null => tree.read(`${folder}/${file}`) || null;
  const partitions = tree.list(folder).filter((entry) => entry.startsWith(name));
  const describePartition = (part: string): Facts => ({
    ...describeSpace(`${folder}/${part}`, part, links, tree),
    start: read(`${part}/start`) ?? 0,
    uuid: links.uuids[part]?.[0] ?? null,
  });
  return {
    ...describeSpace(folder, name, links, tree),
    ...Object.fromEntries(
      ['vendor', 'model', 'sas_address', 'sas_device_handle'].map((key) => [key, read(`device/${key}`)]),
    ),
    serial: read('device/serial') ?? undefined,
    wwn: links.ids[name]?.find((id) => id.startsWith('wwn-'))?.slice('wwn-'.length),
    removable: read('removable'),
    rotational: read('queue/rotational'),
    scheduler_mode: /\[(.*)\]/.exec(read('queue/scheduler') ?? '')?.[1] ?? '',
    support_discard: read('queue/discard_max_hw_bytes') === '0' ? '0' : read('queue/discard_granularity'),
    partitions: Object.fromEntries(partitions.map((part) => [part, describePartition(part)])),
    // Ansible says this of every disk on a kernel of today, and has a controller's name only from lspci.
    virtual: 1,
    host: '',
  };
}

/** What a disk and a partition have in common. */
function describeSpace(folder: string, name: string, links: Links, { read, list }: Tree): Facts {
  const sectorsize = read(`${folder}/queue/logical_block_size`) ?? 512;
  // The kernel counts in units of 512 bytes, whatever the sectors are.
  const bytes = Number(read(`${folder}/size`) ?? 0) * 512;
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), UNITS.length - 1);
  const holders = list(`${folder}/holders`).filter((holder) => holder.startsWith('dm-'));
  return {
    sectorsize,
    sectors: Math.floor(bytes / Number(sectorsize)),
    size: `${(bytes / 1024 ** power).toFixed(2)} ${UNITS[power]}`,
    holders: holders.map((holder) => read(`${folder}/holders/${holder}/dm/name`) || holder),
    links: Object.fromEntries(Object.entries(links).map(([kind, names]) => [kind, names[name] ?? []])),
  };
}

type Pair = readonly [device: string, name: string];

function grouped(pairs: readonly Pair[]): Partial<Record<string, string[]>> {
  const groups: Partial<Record<string, string[]>> = {};
  for (const [device, name] of pairs) groups[device] = [...(groups[device] ?? []), name];
  return groups;
}
