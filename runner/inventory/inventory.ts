import { compareText } from '../../modules/values/equality.ts';
import { InputError } from '../../modules/values/errors.ts';
import type { Place } from '../../modules/values/place.ts';
import { type Dict, dictOf, isDict, type Value } from '../../modules/values/value.ts';
import { authored } from '../template/authored.ts';
import { LOCAL_NAMES } from '../template/host-patterns.ts';
import { mergeDicts } from './merge.ts';

export interface Host {
  readonly name: string;
  readonly vars: Dict;
  /** The groups that list it directly. */
  readonly groups: Set<Group>;
}

export interface Group {
  readonly name: string;
  readonly vars: Dict;
  readonly hosts: Set<Host>;
  readonly children: Set<Group>;
  readonly parents: Set<Group>;
}

const implicitVars = (): Dict =>
  dictOf({ ansible_connection: 'local', ansible_python_interpreter: authored('{{ ansible_playbook_python }}') });

/** Hosts and groups, in the order in which they were named. */
export class Inventory {
  readonly hosts = new Map<string, Host>();
  readonly groups = new Map<string, Group>();
  /** Folders that may hold group_vars and host_vars. */
  readonly folders: string[] = [];
  readonly sources: string[] = [];
  /** Goes up with each change, so that what is derived from the inventory can be cached. */
  version = 0;
  private implicit: Host | undefined;
  private members: { version: number; lists: Map<string, string[]> } | undefined;

  /** `merges` is `hash_behaviour = merge`. */
  constructor(
    private readonly merges = false,
    private readonly nameOf = (written: string) => written,
  ) {
    this.group('all');
    this.group('ungrouped');
  }

  group(written: string): Group {
    const name = this.groups.has(written) ? written : this.nameOf(written);
    let group = this.groups.get(name);
    if (!group) {
      group = { name, vars: new Map(), hosts: new Set(), children: new Set(), parents: new Set() };
      this.groups.set(name, group);
      this.version++;
    }
    return group;
  }

  /** `origin` holds `inventory_file` and `inventory_dir`, which only the first source to name a host sets. */
  addHost(name: string, groupName = 'all', vars: Dict = new Map(), origin: Dict = new Map()): Host {
    const host = this.hosts.get(name) ?? { name, vars: new Map(origin), groups: new Set<Group>() };
    this.hosts.set(name, host);
    for (const [key, value] of vars) this.assign(host, key, value);
    this.join(host, groupName);
    return host;
  }

  /** Sets a variable of a host or group, which an earlier source may have set too. */
  assign({ vars }: Host | Group, name: Value, value: Value): void {
    const earlier = vars.get(name);
    vars.set(name, this.merges && isDict(earlier) && isDict(value) ? mergeDicts(earlier, value) : value);
  }

  join(host: Host, groupName: string): void {
    const group = this.group(groupName);
    this.version++;
    group.hosts.add(host);
    if (groupName !== 'all' && groupName !== 'ungrouped') host.groups.add(group);
  }

  addChild(parentName: string, childName: string, place?: Place): void {
    const [parent, child] = [this.group(parentName), this.group(childName)];
    if (parentName === 'all') {
      if (childName !== 'all') parent.children.add(child);
      return;
    }
    if (ancestors([parent]).has(child)) {
      throw new InputError(
        `the group '${childName}' cannot be a child of '${parentName}': that is a recursive dependency loop`,
        place,
      );
    }
    parent.children.add(child);
    child.parents.add(parent);
    this.version++;
  }

  /** A host by name. `localhost` exists even where the inventory does not list it. */
  find(name: string): Host | undefined {
    const listed = this.hosts.get(name);
    if (listed || !LOCAL_NAMES.has(name)) return listed;
    const local = [...LOCAL_NAMES].map((other) => this.hosts.get(other)).find(Boolean);
    this.implicit ??= { name, vars: implicitVars(), groups: new Set() };
    return local ?? this.implicit;
  }

  withAddress(address: string): Host | undefined {
    return [...this.hosts.values()].find(({ vars }) => vars.get('ansible_host') === address);
  }

  /** A host's groups and their ancestors without `all`, from the weakest variables to the strongest. */
  groupsOf(host: Host): Group[] {
    if (host.groups.size === 0) return host === this.implicit ? [] : [this.group('ungrouped')];
    const depths = new Map<Group, number>();
    const depthOf = (group: Group): number => {
      const depth = depths.get(group) ?? 1 + Math.max(0, ...Array.from(group.parents, depthOf));
      depths.set(group, depth);
      return depth;
    };
    const priority = (group: Group): number => Number(group.vars.get('ansible_group_priority') ?? 1);
    return [...ancestors(host.groups)].sort(
      (a, b) => depthOf(a) - depthOf(b) || priority(a) - priority(b) || compareText(a.name, b.name),
    );
  }

  /** Each group's host names, those of its descendants too: the `groups` variable. */
  membership(): Map<string, string[]> {
    if (this.members?.version !== this.version) {
      const groups = [...this.groups.values()];
      const lists = new Map(groups.map((group) => [group.name, namesUnder([group])]));
      const ungrouped = [...this.hosts.values()].filter((host) => host.groups.size === 0).map(({ name }) => name);
      // The hosts that `all` lists itself come first, then the ungrouped, then its children and the other top groups.
      const top = [...this.group('all').children, ...groups.filter((group) => group.parents.size === 0)];
      const own = Array.from(this.group('all').hosts, ({ name }) => name);
      const grouped = namesUnder(top.filter(({ name }) => name !== 'all' && name !== 'ungrouped'));
      lists.set('ungrouped', ungrouped).set('all', [...new Set([...own, ...ungrouped, ...grouped])]);
      this.members = { version: this.version, lists };
    }
    return this.members.lists;
  }
}

function ancestors(groups: Iterable<Group>): Set<Group> {
  const found = new Set(groups);
  for (const group of found) for (const parent of group.parents) found.add(parent);
  return found;
}

function namesUnder(groups: readonly Group[]): string[] {
  const found = new Set(groups);
  for (const group of found) for (const child of group.children) found.add(child);
  return [...new Set([...found].flatMap((group) => Array.from(group.hosts, ({ name }) => name)))];
}
