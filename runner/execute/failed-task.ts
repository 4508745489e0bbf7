import { str } from '../../modules/values/text.ts';
import { type Dict, dictAt, dictOf, Float, type Value } from '../../modules/values/value.ts';
import { asList, NEAREST_WINS } from '../playbook/keywords.ts';
import type { Task } from '../playbook/model.ts';
import { TemplateText } from '../template/authored.ts';
import type { HostState } from '../variables/host-state.ts';

const DEFAULTS = dictOf({
  ...{ no_log: false, ignore_errors: null, check_mode: false, diff: false, any_errors_fatal: false, become: false },
  ...{ throttle: 0, timeout: 0, become_method: 'sudo', connection: 'local' },
  ...{ async: 0, poll: 15, delay: new Float(5), register: null, retries: null },
});

const LOOP_CONTROL = dictOf({
  ...{ loop_var: 'item', index_var: null, label: null, pause: new Float(0) },
  ...{ extended: null, extended_allitems: true, break_when: [] },
});

/** Sets the variables that a `rescue` reads. */
export function rememberFailure(task: Task, name: string, result: Dict, { assigned }: HostState): void {
  assigned.set('ansible_failed_task', keywordsOf(task).set('name', name).set('args', task.args));
  assigned.set('ansible_failed_result', result);
}

/** Every keyword as written, so that reading them renders nothing. */
function keywordsOf({ source, scope, written }: Task): Dict {
  const lookup = [...source.keys()].map(str).find((key) => key.startsWith('with_'));
  const keywords = new Map(DEFAULTS);
  for (const key of DEFAULTS.keys()) keywords.set(key, source.get(key) ?? DEFAULTS.get(key) ?? null);
  for (const key of NEAREST_WINS) keywords.set(key, scope.keywords.get(key)?.value ?? DEFAULTS.get(key) ?? null);
  for (const key of ['changed_when', 'failed_when', 'until']) keywords.set(key, asList(source.get(key)));
  const rest = dictOf({
    action: written,
    async_val: keywords.get('async') ?? 0,
    collections: [...scope.collections],
    environment: scope.environment.map(({ value }) => value),
    loop: source.get(lookup ?? 'loop') ?? null,
    loop_control: new Map([...LOOP_CONTROL, ...dictAt(source, 'loop_control')]),
    loop_with: lookup?.slice('with_'.length) ?? null,
    module_defaults: Array.from(scope.moduleDefaults, ([module, { value }]) => dictOf({ [module]: value })),
    notify: scope.keywords.has('notify') ? asList(keywords.get('notify')) : null,
    tags: [...scope.tags],
    vars: dictAt(source, 'vars'),
    when: scope.when.map(({ value }) => value),
  });
  return new Map(Array.from([...keywords, ...rest], ([key, value]) => [key, asWritten(value)]));
}

function asWritten(value: Value): Value {
  if (value instanceof TemplateText) return value.text;
  if (Array.isArray(value)) return value.map(asWritten);
  return value instanceof Map ? new Map(Array.from(value, ([key, member]) => [key, asWritten(member)])) : value;
}
