import { dirname } from 'node:path';
import { compareText } from '../../modules/values/equality.ts';
import type { Value } from '../../modules/values/value.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { PlayFrame, RoleUse, Scope } from '../playbook/model.ts';
import { computedLayer, type Layer } from './layers.ts';
import { dependenciesOf, roleChain } from './roles.ts';

/** The hosts of a running play. */
export interface PlayHosts {
  readonly name: string;
  readonly all: string[];
  /** Those that have not failed. */
  remaining(): string[];
  remainingInBatch(): string[];
}

export interface TaskSubject {
  readonly play: PlayFrame;
  readonly scope: Scope;
  readonly hosts?: PlayHosts | undefined;
}

export function hostMagic(host: string, inventory: Inventory): Layer {
  return computedLayer(HOST_MAGIC, { host, inventory });
}

export function taskMagic(subject: TaskSubject): Layer {
  return computedLayer(TASK_MAGIC, subject);
}

// Tasks of one file share their list of files, and with it their role and play.
const searchPaths = new WeakMap<readonly string[], { role: RoleUse | undefined; paths: string[] }>();

/** Where a task's relative files are sought. */
export function searchPath({ play, scope: { role, files } }: TaskSubject): string[] {
  const known = searchPaths.get(files);
  if (known && known.role === role && files.length > 0) return known.paths;
  const roles = roleChain(role).map(({ path }) => path);
  const paths = [...new Set([...roles.reverse(), ...files.slice(-1).map((file) => dirname(file)), play.folder])];
  searchPaths.set(files, { role, paths });
  return paths;
}

type Table<Subject> = Record<string, (subject: Subject) => Value | undefined>;

const HOST_MAGIC = new Map(
  Object.entries({
    inventory_hostname: ({ host }) => host,
    inventory_hostname_short: ({ host }) => (/^[\d.]+$/.test(host) ? host : host.replace(/\..*/, '')),
    group_names: ({ host, inventory }) => {
      const found = inventory.find(host);
      return (found ? inventory.groupsOf(found) : []).map(({ name }) => name).sort(compareText);
    },
  } satisfies Table<{ host: string; inventory: Inventory }>),
);

const namesOf = (roles: readonly RoleUse[]): string[] => roles.map(({ fullName }) => fullName);
const dependentNames = ({ roles }: PlayFrame): string[] => [...new Set(namesOf(roles.flatMap(dependenciesOf)))];
const parentsOf = ({ role }: Scope): RoleUse[] | undefined =>
  role?.parent && !role.isDependency ? roleChain(role.parent).reverse() : undefined;

const uuids = new WeakMap<RoleUse, string>();

function uuidOf(role: RoleUse): string {
  const uuid = uuids.get(role) ?? crypto.randomUUID();
  uuids.set(role, uuid);
  return uuid;
}

const TASK_MAGIC = new Map<string, Table<TaskSubject>[string]>(
  Object.entries({
    ansible_search_path: searchPath,
    environment: ({ scope, hosts }) => hosts && scope.environment.map(({ value }) => value),
    ansible_play_name: ({ hosts }) => hosts?.name,
    ansible_play_hosts_all: ({ hosts }) => hosts?.all,
    ansible_play_hosts: ({ hosts }) => hosts?.remaining(),
    ansible_play_batch: ({ hosts }) => hosts?.remainingInBatch(),
    play_hosts: ({ hosts }) => hosts?.remainingInBatch(),
    ansible_play_role_names: ({ play }) => namesOf(play.roles),
    role_names: ({ play }) => namesOf(play.roles),
    ansible_dependent_role_names: ({ play }) => dependentNames(play),
    ansible_role_names: ({ play }) => [...new Set([...dependentNames(play), ...namesOf(play.roles)])],
    role_name: ({ scope }) => scope.role?.name,
    role_path: ({ scope }) => scope.role?.path,
    role_uuid: ({ scope }) => scope.role && uuidOf(scope.role),
    ansible_role_name: ({ scope }) => scope.role?.fullName,
    ansible_collection_name: ({ scope }) => scope.role && (scope.role.collection ?? null),
    ansible_parent_role_names: ({ scope }) => parentsOf(scope)?.map(({ fullName }) => fullName),
    ansible_parent_role_paths: ({ scope }) => parentsOf(scope)?.map(({ path }) => path),
  } satisfies Table<TaskSubject>),
);
