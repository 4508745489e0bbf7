import { InputError } from '../../modules/values/errors.ts';
import type { Place } from '../../modules/values/place.ts';
import { str } from '../../modules/values/text.ts';
import { type Dict, dictAt, isDict, typeName, type Value } from '../../modules/values/value.ts';
import { actionOf } from '../actions/resolved.ts';
import { isForeign, type NamedAction } from '../playbook/actions.ts';
import { type Collections, splitFullName } from '../playbook/collections.ts';
import { asList } from '../playbook/keywords.ts';
import type { Keyword, Task } from '../playbook/model.ts';
import { isFreeText, rawParamsError } from '../playbook/task.ts';
import type { Templar } from '../template/templar.ts';
import type { Run } from './context.ts';

/** A task's arguments, rendered, on top of its `module_defaults`.  */
export async function renderArguments(task: Task, templar: Templar, run: Run): Promise<Dict> {
  const { unrendered = [] } = actionOf(task);
  const args: Dict = new Map();
  const aliases = isForeign(task.action) ? await aliasesOf(task, run) : undefined;
  for (const { value, place } of defaultsFor(task, run.collections, aliases))
    for (const [name, argument] of argumentsIn(await templar.render(value), place)) args.set(name, argument);
  for (const template of task.argumentTemplates) {
    if (isFreeText(template)) throw rawParamsError(task.written, task.place);
    // Read as a variable is, which keeps an `omit` in it, since that cancels a default.
    const part = await templar.with({ '': template }).sharedVariable('');
    for (const [name, member] of argumentsIn(isDict(part) ? part : await templar.render(part ?? null), task.place)) {
      const argument = await templar.render(member);
      if (argument === undefined) args.delete(name);
      else args.set(name, argument);
    }
  }
  for (const [name, written] of task.args) {
    const argument = typeof name === 'string' && unrendered.includes(name) ? written : await templar.render(written);
    if (argument === undefined) args.delete(name);
    else args.set(name, argument);
  }
  return args;
}

function argumentsIn(part: Value | undefined, place: Place | undefined): Dict {
  if (part === undefined || part === null || isDict(part)) return part ?? new Map();
  throw new InputError(`arguments must resolve to a 'dict', but these gave a '${typeName(part)}'`, place);
}

/** The names in `module_defaults` that a collection redirects to the task's module. */
async function aliasesOf({ scope, action }: Task, { actions }: Run): Promise<string[]> {
  const aliases: string[] = [];
  for (const name of scope.moduleDefaults.keys()) {
    const other = name.startsWith('group/')
      ? undefined
      : await actions.resolve(name, [], undefined).catch(() => undefined);
    if (other?.name === action.name) aliases.push(name);
  }
  return aliases;
}

export function defaultsFor({ scope, action }: Task, collections: Collections, aliases?: readonly string[]): Keyword[] {
  const ofGroups: Keyword[] = [];
  const own: Keyword[] = [];
  for (const [name, defaults] of scope.moduleDefaults) {
    const { written } = defaults;
    // The user's own plugin of a builtin's name is not meant by the builtin's full name.
    if (written.startsWith('ansible.builtin.') && isForeign(action) && action.names[1] === `ansible.legacy.${name}`)
      continue;
    if (action.names.includes(name) || aliases?.includes(name)) own.push(defaults);
    else if (name.startsWith('group/') && isInGroup(action, name.slice('group/'.length), collections, new Set()))
      ofGroups.push(defaults);
  }
  return [...ofGroups, ...own];
}

/** These need no installed collection. */
const KUBERNETES_GROUP =
  /^(((kubernetes\.core|community\.kubernetes|ansible\.builtin|playshift\.core)\.)?k8s|community\.okd\.okd|redhat\.openshift\.(okd|openshift))$/;
const HELM_GROUP = /^((kubernetes\.core|community\.kubernetes|ansible\.builtin|playshift\.core)\.)?helm$/;
const HELM_MEMBERS = ['helm', 'helm_info', 'helm_repository'];

/** The groups that Ansible knew before there were collections, and the collections that now hold them. */
const SHORT_GROUPS = new Map(
  Object.entries({
    acme: ['community.crypto'],
    aws: ['amazon.aws', 'community.aws'],
    azure: ['azure.azcollection'],
    cpm: ['wti.remote'],
    docker: ['community.docker'],
    gcp: ['google.cloud'],
    k8s: ['kubernetes.core', 'community.kubernetes', 'community.okd', 'community.kubevirt'],
    os: ['openstack.cloud'],
    ovirt: ['ovirt.ovirt'],
    vmware: ['community.vmware'],
  }).map(([group, owners]) => [group, owners.map((owner) => `${owner}.${group}`)]),
);

function isInGroup(action: NamedAction, group: string, collections: Collections, seen: Set<string>): boolean {
  if (action.family === 'kubernetes' && KUBERNETES_GROUP.test(group)) return true;
  if (action.family === 'helm' && HELM_GROUP.test(group)) return HELM_MEMBERS.includes(action.name);
  const owners = SHORT_GROUPS.get(group.replace(/^ansible\.builtin\./, ''));
  if (owners) return owners.some((full) => isInGroup(action, full, collections, seen));
  const full = splitFullName(group);
  if (!full || seen.has(group)) return false;
  seen.add(group);
  const qualify = (name: Value): string => (splitFullName(str(name)) ? str(name) : `${full.collection}.${str(name)}`);
  return asList(dictAt(collections.runtime(full.collection), 'action_groups').get(full.name)).some((member) =>
    isDict(member)
      ? asList(dictAt(member, 'metadata').get('extend_group')).some((other) =>
          isInGroup(action, qualify(other), collections, seen),
        )
      : action.names.includes(qualify(member)),
  );
}
