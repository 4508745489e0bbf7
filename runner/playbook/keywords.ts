import { didYouMean } from '../../modules/sdk/suggest.ts';
import { str } from '../../modules/values/text.ts';
import type { Dict, Value } from '../../modules/values/value.ts';
import { placeOfKey, placeOfValue } from '../../modules/values/yaml/places.ts';
import { PlaybookError } from './errors.ts';
import type { Keyword } from './model.ts';

const words = (text: string): string[] => text.split(/\s+/);

/** Handed down to tasks, the nearest winning. */
export const NEAREST_WINS = new Set(
  words(`any_errors_fatal become become_exe become_flags become_method become_user check_mode connection debugger
    delegate_facts delegate_to diff ignore_errors ignore_unreachable no_log notify port remote_user run_once throttle
    timeout`),
);

const EVERYWHERE = [...NEAREST_WINS, ...words('collections environment module_defaults name tags vars')];
const NOT_ON_PLAYS = words('delegate_facts delegate_to notify');
const ON_TASKS = words(`action args async changed_when delay failed_when local_action loop loop_control poll register
  retries until when`);

export const IMPORT_PLAYBOOK = ['', 'ansible.builtin.', 'ansible.legacy.'].map((prefix) => `${prefix}import_playbook`);

/** The keywords that each part of a playbook takes. */
export const KEYWORDS = {
  Play: new Set([
    ...EVERYWHERE.filter((keyword) => !NOT_ON_PLAYS.includes(keyword)),
    ...words(`fact_path force_handlers gather_facts gather_subset gather_timeout handlers hosts max_fail_percentage
      order post_tasks pre_tasks roles serial strategy tasks user validate_argspec vars_files vars_prompt`),
  ]),
  PlaybookInclude: new Set([...EVERYWHERE, 'when', ...IMPORT_PLAYBOOK]),
  Role: new Set([...EVERYWHERE.filter((keyword) => keyword !== 'notify'), 'role', 'when']),
  Block: new Set([...EVERYWHERE, ...words('always block rescue when')]),
  Task: new Set([...EVERYWHERE, ...ON_TASKS]),
  Handler: new Set([...EVERYWHERE, ...ON_TASKS, 'listen']),
  TaskInclude: new Set(
    words(`action args collections debugger ignore_errors listen loop loop_control name no_log register run_once tags
      timeout vars when`),
  ),
  LoopControl: new Set(words('break_when extended extended_allitems index_var label loop_var pause')),
} as const;

export function checkKeywords(source: Dict, part: keyof typeof KEYWORDS, ignored?: (key: string) => boolean): void {
  for (const key of source.keys()) {
    const name = str(key);
    if (KEYWORDS[part].has(name) || ignored?.(name)) continue;
    const hint = didYouMean(name, KEYWORDS[part]);
    throw new PlaybookError(`'${name}' is not a valid attribute for a ${part}.${hint}`, placeOfKey(source, key));
  }
}

/** A keyword that is set to something. */
export function keywordOf(source: Dict, name: string): Keyword | undefined {
  const value = source.get(name) ?? null;
  return value === null ? undefined : { value, place: placeOfValue(source, name) };
}

/** A keyword that takes one value or a list of them. */
export function entriesOf(source: Dict, name: string): Keyword[] {
  const keyword = keywordOf(source, name);
  if (!keyword || !Array.isArray(keyword.value)) return keyword ? [keyword] : [];
  const list = keyword.value;
  return list.map((value, index) => ({ value, place: placeOfValue(list, index) ?? keyword.place }));
}

export function asList(value: Value | undefined): Value[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}
