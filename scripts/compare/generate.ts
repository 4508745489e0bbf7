import { Dice } from './dice.ts';
import { Draft } from './draft.ts';
import type { Data, Fields, Project } from './project.ts';
import { handlers, plainTasks } from './tasks.ts';

/** Where a list of tasks stands. */
interface Site {
  readonly depth: number;
  /** What its tasks may notify. */
  readonly topics: readonly Data[];
  /** It is in a role that may use `end_role`. Ansible would take an imported role's end for that role's. */
  readonly mayEndRole?: boolean;
}

const TOP: Site = { depth: 0, topics: ['h1', 'h2', 'topic', ['h2', 'h1']] };

/** The project of a seed. Its tasks run on the controller, for three hosts. */
export function generate(seed: number): Project {
  const dice = new Dice(seed);
  const draft = new Draft(dice);
  const plays = [play(draft)];
  if (dice.chance(40)) {
    draft.budget = dice.between(1, 4);
    plays.push(play(draft));
  }
  const tags = dice.chance(25) ? [dice.pick(['--skip-tags', '--skip-tags', '--tags']), dice.pick(['t1', 't2'])] : [];
  // With these, --tags leaves something to run.
  if (tags[0] === '--tags') tags[1] += ',untagged';
  return {
    arguments: ['main.yml', '-i', 'a,b,c', '-c', 'local', ...tags],
    files: { 'main.yml': plays, ...draft.files },
  };
}

function play(draft: Draft): Fields {
  const { dice } = draft;
  return {
    hosts: dice.pick(['all', 'all', 'all', 'all', 'a:b', 'c:b']),
    gather_facts: false,
    ...dice.some({
      vars: [40, draft.vars],
      serial: [15, () => dice.pick<Data>([1, 2, [1, 2], '67%'])],
      any_errors_fatal: [12, () => true],
      max_fail_percentage: [8, () => dice.pick([0, 40, 70])],
      force_handlers: [15, () => true],
      pre_tasks: [15, () => tasks(draft, TOP, 2)],
      roles: [30, () => Array.from({ length: dice.between(1, 2) }, () => roleEntry(draft, TOP))],
      tasks: [100, () => tasks(draft, TOP, 6)],
      post_tasks: [25, () => tasks(draft, TOP, 2)],
    }),
    handlers: handlers(draft, ['h1', 'h2']),
  };
}

function tasks(draft: Draft, site: Site, most: number): Fields[] {
  const { dice } = draft;
  const inner = { ...site, depth: site.depth + 1 };
  const list: Fields[] = [];
  for (let left = dice.between(Math.ceil(most / 2), most); left > 0 && (draft.budget > 0 || !list[0]); left--) {
    const nests = Number(site.depth < 3 && draft.budget > 1);
    draft.budget--;
    const make = dice.weighted<() => Fields[]>([
      ...plainTasks(draft, site.topics),
      [site.mayEndRole ? 6 : 0, () => [{ meta: 'end_role', when: draft.condition() }]],
      [8 * nests, () => [block(draft, inner)]],
      [4 * nests, () => [taskFile(draft, inner)]],
      [5 * nests, () => [roleTask(draft, inner)]],
    ]);
    list.push(...make());
  }
  return list;
}

function block(draft: Draft, site: Site): Fields {
  const failure = { fail: { msg: 'no' }, when: draft.condition() };
  const body = tasks(draft, site, 3);
  if (draft.dice.chance(40)) body.splice(draft.dice.between(0, body.length), 0, failure);
  return {
    block: body,
    ...draft.dice.some({ rescue: [60, () => tasks(draft, site, 2)], always: [40, () => tasks(draft, site, 2)] }),
    ...draft.inherited(),
  };
}

function taskFile(draft: Draft, site: Site): Fields {
  const file = `${draft.name('file')}.yml`;
  draft.files[file] = tasks(draft, site, 3);
  const args = { file: `{{ playbook_dir }}/${file}` };
  return draft.dice.chance(35) ? { import_tasks: args, ...draft.inherited() } : include(draft, 'include_tasks', args);
}

function roleTask(draft: Draft, site: Site): Fields {
  const { dice } = draft;
  const args = {
    name: role(draft, site),
    ...dice.some({ public: [30, () => dice.chance(75)], allow_duplicates: [15, () => false] }),
  };
  const isStatic = dice.chance(40) && !site.mayEndRole;
  return isStatic ? { import_role: args, ...draft.inherited() } : include(draft, 'include_role', args);
}

function include(draft: Draft, statement: string, args: Fields): Fields {
  const { dice } = draft;
  return {
    [statement]: { ...args, ...dice.some({ apply: [15, () => draft.inherited()] }) },
    ...dice.some({
      when: [25, draft.condition],
      tags: [10, draft.tag],
      vars: [20, draft.vars],
      run_once: [4, () => true],
    }),
    ...(dice.chance(15) && { loop: [1, 2], loop_control: { loop_var: 'each' } }),
  };
}

function roleEntry(draft: Draft, site: Site): Data {
  const name = role(draft, site);
  if (draft.dice.chance(55)) return name;
  return { role: name, ...draft.inherited(), ...(draft.dice.chance(35) && draft.vars()) };
}

/** The name of a new role, or of one that was used before. */
function role(draft: Draft, site: Site): string {
  const { dice } = draft;
  if (draft.roles.length > 0 && dice.chance(45)) return dice.pick(draft.roles);
  const name = draft.name('role');
  const own = dice.chance(35) ? dice.pick([draft.name('own'), 'h1']) : undefined;
  const topics = own ? [...TOP.topics, own, `${name} : ${own}`, `${name} : topic`] : TOP.topics;
  const inner = { depth: site.depth + 1, topics, mayEndRole: dice.chance(15) };
  const meta = dice.some({
    dependencies: [site.depth < 3 ? 30 : 0, () => [roleEntry(draft, inner)]],
    allow_duplicates: [10, () => true],
  });
  const parts = dice.some({
    meta: [Object.keys(meta).length > 0 ? 100 : 0, () => meta],
    defaults: [35, draft.vars],
    vars: [35, draft.vars],
    handlers: [own ? 100 : 0, () => handlers(draft, [own ?? ''])],
    tasks: [100, () => tasks(draft, inner, 3)],
  });
  for (const [part, data] of Object.entries(parts)) draft.files[`roles/${name}/${part}/main.yml`] = data;
  draft.roles.push(name);
  return name;
}
