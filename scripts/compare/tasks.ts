import type { Draft } from './draft.ts';
import type { Data, Fields } from './project.ts';

const FAILURE = { fail: { msg: 'no' } };

/** Tasks that hold no others, each with its weight. `topics` are what they may notify. */
export function plainTasks(draft: Draft, topics: readonly Data[]): (readonly [number, () => Fields[]])[] {
  const { dice } = draft;
  const yes = (): boolean => true;
  const notifying = (): Fields => ({ changed_when: true, notify: dice.pick(topics) });
  const surroundings = ["ansible_play_hosts | join(',')", "ansible_play_batch | join(',')", 'role_name'];
  return [
    [5, () => [{ ...draft.mark('each'), ...draft.inherited() }]],
    [4, () => [draft.mark(...surroundings, 'ansible_failed_result.failed', 'ansible_failed_task.action')]],
    [5, () => [{ ...draft.mark(), ...draft.inherited(), ...notifying() }]],
    [5, () => [{ ...FAILURE, ...draft.inherited(), ...dice.some({ when: [90, draft.condition] }) }]],
    [3, () => [{ ...fact(draft), ...draft.inherited(), ...dice.some({ delegate_to: [25, draft.host] }) }]],
    // One host sets it, since Ansible takes several hosts' results in any order.
    [1, () => [{ ...fact(draft), delegate_to: draft.host(), delegate_facts: true, run_once: true }]],
    [
      2,
      () => [
        {
          ...draft.mark('item'),
          loop: dice.pick([[1, 2], [1, 2], [2], []]),
          register: 'r',
          ...dice.some({
            when: [25, () => dice.pick(['item == 1', 'item > 2'])],
            failed_when: [35, () => `item == 2 and ${draft.condition()}`],
            ignore_errors: [40, yes],
            run_once: [10, yes],
            loop_control: [15, () => ({ break_when: 'item == 1' })],
          }),
          ...(dice.chance(25) && notifying()),
        },
        draft.mark('r.results | default([]) | length', 'r.changed', 'r.failed', 'r.skipped'),
      ],
    ],
    [2, () => [retrying(draft), draft.mark('r.attempts', 'r.changed', 'r.failed')]],
    [2, () => [{ meta: 'flush_handlers', ...dice.some({ when: [20, draft.condition] }) }]],
    [2, () => [steering(draft)]],
  ];
}

/** The handlers of a play or role. Each answers to its name, and some to `topic`. */
export function handlers(draft: Draft, names: readonly string[]): Fields[] {
  const { dice } = draft;
  return names.map((name, index) => {
    const listen = index === names.length - 1 || dice.chance(25) ? { listen: 'topic' } : undefined;
    if (dice.chance(10)) {
      const file = `${draft.name('file')}.yml`;
      draft.files[file] = [{ ...draft.mark(), ...dice.some({ failed_when: [20, draft.condition] }) }, draft.mark()];
      return { name, ...listen, include_tasks: `{{ playbook_dir }}/${file}` };
    }
    return {
      name,
      ...listen,
      ...draft.mark(),
      ...dice.some({ failed_when: [18, draft.condition], when: [8, draft.condition], run_once: [6, () => true] }),
      ...(dice.chance(18) && { changed_when: true, notify: dice.pick(['h1', 'h2', 'topic']) }),
    };
  });
}

function fact(draft: Draft): Fields {
  return { set_fact: { [draft.dice.pick(['x', 'y'])]: `${draft.name('f')}{{ inventory_hostname }}` } };
}

function retrying({ dice }: Draft): Fields {
  return {
    set_fact: { z: 1 },
    register: 'r',
    retries: dice.between(0, 2),
    delay: 0,
    ...dice.some({
      until: [85, () => dice.pick(['r is changed', 'r is succeeded', 'r.attempts | default(0) >= 2'])],
      changed_when: [40, () => 'r.attempts | default(0) == 2'],
      failed_when: [40, () => 'r.attempts | default(0) < 2'],
      ignore_errors: [60, () => true],
    }),
  };
}

function steering({ dice, condition }: Draft): Fields {
  const meta = dice.pick([
    'noop',
    'clear_host_errors',
    'clear_host_errors',
    'end_host',
    'end_host',
    'end_play',
    'end_batch',
  ]);
  return { meta, ...dice.some({ when: [meta.startsWith('end') ? 80 : 0, condition] }) };
}
