import { didYouMean } from '../../modules/sdk/suggest.ts';
import { InputError, messageOf } from '../../modules/values/errors.ts';
import type { Place } from '../../modules/values/place.ts';
import { str } from '../../modules/values/text.ts';
import { type Dict, isDict, typeName, type Value } from '../../modules/values/value.ts';
import { placeOf, placeOfKey, placeOfValue } from '../../modules/values/yaml/places.ts';
import { authored, TemplateText } from '../template/authored.ts';
import { isWholeTemplate } from '../template/condition.ts';
import { type KeyValues, parseKeyValues } from '../template/key-value.ts';
import type { Templar } from '../template/templar.ts';
import type { Author } from '../template/trust.ts';
import type { NamedAction } from './actions.ts';
import type { LoadContext } from './context.ts';
import { PlaybookError } from './errors.ts';
import { checkKeywords, KEYWORDS, keywordOf } from './keywords.ts';
import type { Scope, Task } from './model.ts';
import { extendScope } from './scope.ts';
import { variableNameProblem } from './variable-names.ts';

const COMMANDS = new Set([
  ...['command', 'shell', 'script', 'raw'],
  ...['win_command', 'win_shell'].flatMap((name) => [name, `ansible.windows.${name}`, `ansible.legacy.${name}`]),
]);
const TAKES_FREE_TEXT = new Set([
  ...COMMANDS,
  ...['include_tasks', 'import_tasks', 'include_role', 'import_role', 'include_vars', 'meta'],
]);

/** One task: its module, however it was named, and its arguments, however they were written. */
export async function loadTask(source: Dict, outer: Scope, context: LoadContext, chosen?: string): Promise<Task> {
  const { key, given, templates = [], written: named } = findAction(source, context);
  const written = chosen ?? named;
  let scope = extendScope(outer, source);
  if (key === 'local_action') scope = extendScope(scope, new Map([['delegate_to', 'localhost']]));
  const taskOf = (action: NamedAction, args: Dict, argumentTemplates: readonly Value[] = []): Task => ({
    kind: 'task',
    source,
    place: placeOf(source),
    written,
    action,
    scope,
    outer,
    args,
    argumentTemplates,
  });
  if (chosen === undefined && written.startsWith('{{')) return taskOf(TEMPLATED_ACTION, new Map());
  const action = await context.actions.resolve(written, scope.collections, placeOfKey(source, key));
  checkShape(source, key, action.name, outer, context);

  const extra = source.get('args') ?? new Map();
  if (!isDict(extra) && !(extra instanceof TemplateText)) {
    throw new PlaybookError(
      `args must be a dictionary or a template, got ${typeName(extra)}`,
      placeOfValue(source, 'args'),
    );
  }
  const own = readArguments(given, action.name, placeOfValue(source, key), context.files.author);
  const texts = [...templates, ...own.templates];
  if (action.takesFreeText && texts.length > 0) own.args.set('_raw_params', texts.pop() ?? null);
  if (context.onError && !source.has('ignore_errors') && texts.some(isFreeText))
    throw rawParamsError(written, placeOfValue(source, key));
  const internal = COMMANDS.has(action.name)
    ? undefined
    : [...own.args.keys()].find((name) => str(name).startsWith('_ansible_'));
  if (internal)
    throw new InputError(`the name '${str(internal)}' is reserved for internal use only.`, placeOfValue(source, key));
  if (!isDict(extra)) return taskOf(action, own.args, [extra, ...texts]);
  return taskOf(action, extra.size > 0 ? new Map([...extra, ...own.args]) : own.args, texts);
}

/** Whether what is left beside a task's name=value pairs is anything but a template, which may give more of them. */
export function isFreeText(left: Value): boolean {
  return !(left instanceof TemplateText && isWholeTemplate(left.text));
}

export function rawParamsError(module: string, place: Place | undefined): PlaybookError {
  return new PlaybookError(`'${module}' does not support raw params: write each argument as name=value`, place);
}

/** Stands for `action: "{{ name }} ..."` until the task runs. */
export const TEMPLATED_ACTION: NamedAction = { name: 'templated', names: [], family: 'action' };

/** The task with the module that its template names on this host. */
export async function chooseAction(task: Task, templar: Templar, context: LoadContext): Promise<Task> {
  const name = str((await templar.render(authored(task.written, task.place))) ?? '');
  const chosen = await loadTask(task.source, task.outer, context, name);
  if (!chosen.action.statement) return chosen;
  throw new PlaybookError(`${name} cannot be chosen by a template`, task.place);
}

function findAction(
  source: Dict,
  context: LoadContext,
): { key: string; written: string; given: Value; templates?: Value[] } {
  const keys = [...source.keys()].map(str).filter(isActionKey);
  const [key, second] = context.settings.invalidTaskAttributeFailed ? keys : keys.slice(0, 1);
  if (key === undefined) throw new PlaybookError('no module/action detected: a task must name one', placeOf(source));
  if (second !== undefined) {
    const stray = keys.find((name) => didYouMean(name, KEYWORDS.Task) && !context.actions.isNative(name)) ?? second;
    const hint = didYouMean(stray, KEYWORDS.Task);
    throw new PlaybookError(`conflicting action statements: ${key}, ${second}.${hint}`, placeOfKey(source, stray));
  }
  const given = source.get(key) ?? null;
  if (key !== 'action' && key !== 'local_action') return { key, written: key, given };
  const line = isDict(given) ? (given.get('module') ?? '') : given;
  const [, written = '', rest = ''] = /^\s*(\{\{.*?\}\}|\S*)\s*(.*)$/s.exec(str(line)) ?? [];
  const text = line instanceof TemplateText ? authored(rest, line.place) : rest;
  if (!isDict(given)) return { key, written, given: text };
  const inner = given.get('args') ?? null;
  const short = written.replace(/^ansible\.(builtin|legacy)\./, '');
  const parts = [text, inner].map((part) => readArguments(part, short, placeOf(given), context.files.author));
  const listed = [...given].filter(([name]) => name !== 'module' && name !== 'args');
  return {
    key,
    written,
    given: new Map([...listed, ...parts.flatMap(({ args }) => [...args])]),
    templates: parts.flatMap(({ templates }) => templates),
  };
}

function isActionKey(key: string): boolean {
  return key === 'action' || key === 'local_action' || !(KEYWORDS.Handler.has(key) || key.startsWith('with_'));
}

function readArguments(
  given: Value,
  module: string,
  place: Place | undefined,
  author: Author,
): { args: Dict; templates: Value[] } {
  if (given === null || isDict(given)) return { args: given ?? new Map(), templates: [] };
  if (typeName(given) !== 'str') {
    throw new PlaybookError(`the arguments of ${module} must be a dictionary or text, got ${typeName(given)}`, place);
  }
  let parsed: KeyValues;
  try {
    parsed = parseKeyValues(str(given), COMMANDS.has(module));
  } catch (error) {
    throw new PlaybookError(messageOf(error), place);
  }
  // Text under `!unsafe` is a plain string, and its parts stay so.
  const unsafe = typeof given === 'string' && /\{[{%#]/.test(given);
  const part = (text: string): Value => (unsafe ? text : author(text, place));
  const args: Dict = new Map(Array.from(parsed.pairs, ([name, text]) => [name, part(text)]));
  if (parsed.rest === '') return { args, templates: [] };
  const rest = part(COMMANDS.has(module) ? parsed.rest : parsed.rest.trim());
  if (TAKES_FREE_TEXT.has(module)) return { args: args.set('_raw_params', rest), templates: [] };
  // Anything but a template fails the task, if it runs.
  return { args, templates: [rest] };
}

function checkShape(source: Dict, actionKey: string, module: string, outer: Scope, context: LoadContext): void {
  const loops = [...source.keys()].map(str).filter((key) => key === 'loop' || key.startsWith('with_'));
  if (loops[1]) throw new PlaybookError(`duplicate loop in task: ${loops[1]}`, placeOfKey(source, loops[1]));
  if (loops[0]?.startsWith('with_') && source.get(loops[0]) === null) {
    throw new PlaybookError(`${loops[0]} has nothing to loop over`, placeOfKey(source, loops[0]));
  }
  if (loops[0] && module.startsWith('import_')) {
    const advice = `Only '${module.replace('import', 'include')}' can be repeated.`;
    throw new PlaybookError(`You cannot use loops on '${module}'. ${advice}`, placeOfKey(source, loops[0]));
  }
  if (context.settings.invalidTaskAttributeFailed) {
    const dynamic = module === 'include_tasks' || module === 'include_role';
    const part = dynamic ? 'TaskInclude' : outer.inHandlers ? 'Handler' : 'Task';
    checkKeywords(source, part, (key) => key === actionKey || loops.includes(key));
  }
  const control = keywordOf(source, 'loop_control');
  if (control && !isDict(control.value)) throw new PlaybookError('loop_control must be a dictionary', control.place);
  if (control && isDict(control.value)) checkKeywords(control.value, 'LoopControl');
  const register = keywordOf(source, 'register');
  const problem = register && variableNameProblem(register.value);
  if (problem) throw new PlaybookError(`Invalid 'register' specified: ${problem}`, register.place);
}
