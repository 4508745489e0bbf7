import { InputError } from '../../modules/values/errors.ts';
import { str } from '../../modules/values/text.ts';
import { type Dict, dictAt, isDict, typeName, type Value } from '../../modules/values/value.ts';
import { actionOf } from '../actions/resolved.ts';
import type { NamedAction } from '../playbook/actions.ts';
import { type Collections, splitFullName } from '../playbook/collections.ts';
import { asList } from '../playbook/keywords.ts';
import type { Keyword, Task } from '../playbook/model.ts';
import type { Templar } from '../template/templar.ts';
import type { Run } from './context.ts';

/** A task's arguments, rendered, on top of its `module_defaults`.  */
export async function renderArguments(task: Task, templar: Templar, { collections }: Run): Promise<Dict> {
  const { unrendered = [] } = actionOf(task);
  const templates = task.argumentTemplates.map((value) => ({ value, place: task.place }));
  const args: Dict = new Map();
  for (const { value, place } of [...defaultsFor(task, collections), ...templates]) {
    const part = (await templar.render(value)) ?? new Map();
    if (!isDict(part)) throw new InputError(`expected a dictionary of arguments, got ${typeName(part)}`, place);
    for (const [name, argument] of part) args.set(name, argument);
  }
  for (const [name, written] of task.args) {
    const argument = typeof name === 'string' && unrendered.includes(name) ? written : await templar.render(written);
    if (argument === undefined) args.delete(name);
    else args.set(name, argument);
  }
  return args;
}

export function defaultsFor({ scope, action }: Task, collections: Collections): Keyword[] {
  const ofGroups: Keyword[] = [];
  const own: Keyword[] = [];
  for (const [name, defaults] of scope.moduleDefaults) {
    if (action.names.includes(name)) own.push(defaults);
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

function isInGroup(action: NamedAction, group: string, collections: Collections, seen: Set<string>): boolean {
  if (action.family === 'kubernetes' && KUBERNETES_GROUP.test(group)) return true;
  if (action.family === 'helm' && HELM_GROUP.test(group)) return HELM_MEMBERS.includes(action.name);
  const full = splitFullName(group === 'k8s' ? 'kubernetes.core.k8s' : group);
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
