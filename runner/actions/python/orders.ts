import { describePlace } from '../../../modules/values/place.ts';
import { str } from '../../../modules/values/text.ts';
import { type Dict, dictOf, isDict, type Value } from '../../../modules/values/value.ts';
import { entriesOf } from '../../playbook/keywords.ts';
import type { Templar } from '../../template/templar.ts';
import type { ActionContext } from '../action.ts';

/** The order has these, as they hold for this call. */
const SETTLED = ['become', 'check_mode', 'connection', 'diff', 'no_log'];
const OF_TASK = ['name', 'register', 'retries', 'delay', 'poll'];
const CONDITIONS = ['changed_when', 'failed_when', 'until'];
/** A play's tasks stay here, and rendering the others could run their lookups again. */
const NOT_OF_PLAY = /^(?:(?:pre_|post_)?tasks|roles|handlers|vars\w*|environment|module_defaults|collections)$/;

/** The task, as tasks.py builds it again. */
export async function orderFor(context: ActionContext): Promise<Dict> {
  const { task, launcher, templar } = context;
  const { role, collections } = task.scope;
  return dictOf({
    action: context.name,
    name: str(task.source.get('name') ?? ''),
    path: task.place ? describePlace(task.place).replace(/:\d+$/, '') : '',
    collections: [...collections],
    check_mode: context.checkMode,
    diff: context.diffMode,
    no_log: context.noLog,
    detached: context.jobSeconds !== undefined,
    environment: dictOf(launcher.added),
    become: launcher.become
      ? dictOf({ ...launcher.become.options, become_pass: launcher.become.password ?? null })
      : null,
    python: (await context.target.variable('ansible_python_interpreter')) ?? null,
    search_path: [...templar.surroundings.searchPath],
    role: role ? [role.name, role.path, role.collection ?? null] : null,
  });
}

/** What an action plugin may also read of its task, its play and its connection. */
export async function keywordsFor({ task, play, host, templar, target }: ActionContext): Promise<Dict> {
  const { source, scope } = task;
  const inherited = Array.from(scope.keywords, ([name, { value }]): Entry => [name, value]);
  const own = await rendered(
    [
      ...inherited.filter(([name]) => !SETTLED.includes(str(name))),
      ...[...source].filter(([name]) => OF_TASK.includes(str(name))),
    ],
    templar,
  );
  const asWritten = dictOf({
    ...Object.fromEntries(CONDITIONS.map((name) => [name, entriesOf(source, name).map(({ value }) => value)])),
    when: scope.when.map(({ value }) => value),
    loop: source.get('loop') ?? null,
    tags: [...scope.tags],
    vars: source.get('vars') ?? new Map(),
  });
  const loop = source.get('loop_control');
  const ofPlay = await rendered(
    [...play.source].filter(([name]) => !NOT_OF_PLAY.test(str(name))),
    templar,
  );
  const variable = async (name: string): Promise<Value | undefined> =>
    target.variable(`ansible_${name}`).catch(() => undefined);
  const user = (await variable('user')) ?? own.get('remote_user') ?? null;
  return dictOf({
    task: new Map([...dictOf({ become_method: 'sudo' }), ...own, ...asWritten]),
    loop: await rendered(isDict(loop) ? [...loop] : [], templar),
    play: new Map([...dictOf({ force_handlers: false, vars: play.source.get('vars') ?? new Map() }), ...ofPlay]),
    context: dictOf({
      remote_addr: (await variable('host')) ?? own.get('delegate_to') ?? host,
      remote_user: user,
      connection_user: user,
      become: false,
      become_method: 'sudo',
      port: (await variable('port')) ?? own.get('port') ?? null,
    }),
  });
}

type Entry = [name: Value, value: Value];

/** Without those that are omitted or cannot be rendered, which matters only where the run itself needs them. */
async function rendered(keywords: readonly Entry[], templar: Templar): Promise<Dict> {
  const values: Dict = new Map();
  for (const [name, written] of keywords) {
    const value = await templar.render(written).catch(() => undefined);
    if (value !== undefined && value !== null) values.set(name, value);
  }
  return values;
}
