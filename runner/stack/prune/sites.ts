import { createHash } from 'node:crypto';
import { repr, str } from '../../../modules/values/text.ts';
import { type Dict, isDict, type Value } from '../../../modules/values/value.ts';
import { isInclude } from '../../playbook/actions.ts';
import type { Task } from '../../playbook/model.ts';
import { TEMPLATED_ACTION } from '../../playbook/task.ts';
import { actsOnClusters } from '../overseers.ts';
import type { Reference } from '../reference.ts';

// A site says which task stated an object, in terms that outlast edits elsewhere in the playbook. It is the includes that
// led to the task and then the task, joined by `/`. Each is a hash of what was written, and in a loop `:` and a hash of
// the item. An item without a name is hashed whole and marked `~`, since any edit makes another of it.

const CREATES_NOTHING =
  /_(?:info|log|scale|drain|taint|rollback|json_patch|status|version|template|repository|plugin|pull|auth|env|edit|label)$/;

const ids = new WeakMap<Task, string>();

/** Whether a task may state an object, or lead to one that does. */
export function mayState({ action, args }: Task): boolean {
  if (isInclude(action) || action === TEMPLATED_ACTION) return true;
  const state = str(args.get('state') ?? args.get('release_state') ?? '');
  return actsOnClusters(action) && !CREATES_NOTHING.test(action.name) && !['absent', 'list', 'patched'].includes(state);
}

export function idOf(task: Task): string {
  const { source, scope, written, args, argumentTemplates } = task;
  const id =
    ids.get(task) ??
    digest([
      scope.role?.name ?? null,
      source.get('name') ?? null,
      written,
      args,
      [...argumentTemplates],
      source.get('vars') ?? null,
    ]);
  ids.set(task, id);
  return id;
}

export function stepOf(task: Task, item: Value | undefined): string {
  if (item === undefined) return idOf(task);
  const name = isDict(item) ? nameOf(item) : Array.isArray(item) ? undefined : item;
  return `${idOf(task)}:${name === undefined ? `~${digest(item)}` : digest(name)}`;
}

/** The sites at which a skip passes over this one: itself, each include on the way, and each without its item. */
export function enclosing(site: string): string[] {
  const steps = site.split('/');
  return steps.flatMap((step, at) => [step, taskOf(step)].map((last) => [...steps.slice(0, at), last].join('/')));
}

export function tasksAt(site: string): string[] {
  return site.split('/').map(taskOf);
}

/** Whether two sites are surely for different items of one loop. */
export function contradict(one: string, other: string): boolean {
  const named = (site: string): string[] => site.split('/').filter((step) => /:\w/.test(step));
  return named(one).some((step) => named(other).some((rival) => rival !== step && taskOf(rival) === taskOf(step)));
}

/** What a task's text alone says about whether it states an object. */
export function names(task: Task, { kind, name }: Reference): 'surely' | 'maybe' | 'no' {
  const verdicts = subjectsOf(task).map((subject) => {
    const start = subject.name?.split(/\{[{%]/, 1)[0] ?? '';
    const kindIsOpen = subject.kind === undefined || !/^[A-Z]\w+$/.test(subject.kind) || subject.kind.endsWith('List');
    if (!name.startsWith(start) || (!kindIsOpen && subject.kind !== kind)) return 'no';
    if (start !== subject.name || task.args.has('append_hash')) return 'maybe';
    return start !== name ? 'no' : kindIsOpen ? 'maybe' : 'surely';
  });
  return verdicts.includes('surely') ? 'surely' : verdicts.includes('maybe') ? 'maybe' : 'no';
}

/** The names that a task writes out in full. */
export function namesIn(task: Task): string[] {
  return subjectsOf(task).flatMap(({ name }) => name ?? []);
}

function subjectsOf({ action, args }: Task): { kind?: string | undefined; name?: string | undefined }[] {
  const text = (value: Value | undefined): string | undefined => (value ? str(value) : undefined);
  if (action.name === 'helm') return [{ kind: 'Release', name: text(args.get('name') ?? args.get('release_name')) }];
  if (action.name !== 'k8s' || args.has('src') || args.has('template')) return [{}];
  const definitions = args.get('definition') ?? args.get('resource_definition') ?? args.get('inline') ?? new Map();
  return [definitions].flat().map((definition) => {
    if (!isDict(definition)) return {};
    const metadata = definition.get('metadata') ?? new Map();
    const name = isDict(metadata) ? (metadata.get('name') ?? args.get('name')) : undefined;
    return { kind: text(definition.get('kind') ?? args.get('kind')), name: text(name) };
  });
}

function nameOf(item: Dict): Value | undefined {
  const metadata = item.get('metadata');
  return item.get('name') ?? item.get('key') ?? (isDict(metadata) ? metadata.get('name') : undefined);
}

function taskOf(step: string): string {
  return step.split(':', 1)[0] ?? '';
}

function digest(value: Value): string {
  return createHash('sha256').update(repr(value)).digest('hex').slice(0, 12);
}
