import { spec as assertSpec } from '#generated/specs/assert.js';
import { spec as debugSpec } from '#generated/specs/debug.js';
import { spec as failSpec } from '#generated/specs/fail.js';
import { dictOf, isDict, type Value } from '../../../modules/values/value.ts';
import { placeOfValue } from '../../../modules/values/yaml/places.ts';
import { asList } from '../../playbook/keywords.ts';
import { TemplateText } from '../../template/authored.ts';
import { checkTrusted } from '../../template/condition.ts';
import { marked } from '../../template/marked-text.ts';
import type { Templar } from '../../template/templar.ts';
import { UndefinedError } from '../../template/undefined.ts';
import type { Action, ActionContext } from '../action.ts';
import { defineAction } from './define.ts';

export const debug: Action = (raw, context) =>
  defineAction(debugSpec, async (args) => {
    if (args.verbosity > context.verbosity) return { skipped_reason: 'Verbosity threshold not met.', skipped: true };
    // A null argument counts as absent, but `msg: null` is something to show.
    const msg = raw.has('msg') ? (args.msg ?? null) : 'Hello world!';
    const [key, shown] = args.var === undefined ? ['msg', msg] : [args.var, await show(args.var, context)];
    const held = context.templar.vaultBehind(args.var ?? context.task.args.get('msg') ?? null) ?? marked(shown);
    return {
      [key]: shown,
      _ansible_verbose_always: true,
      _ansible_marked: held === shown ? undefined : dictOf({ [key]: held }),
    };
  })(raw, context);

export const fail = defineAction(failSpec, ({ msg }) => ({
  failed: true,
  msg: msg ?? 'Failed as requested from task',
}));

export const assert = defineAction(assertSpec, async ({ that, fail_msg, success_msg, quiet }, { templar, task }) => {
  const conditions = asList(that instanceof TemplateText ? await listBehind(that, templar) : that);
  for (const [index, condition] of conditions.entries()) {
    const place = placeOfValue(conditions, index) ?? placeOfValue(task.args, 'that') ?? task.place;
    checkTrusted(condition, place, templar.surroundings);
    if (await templar.condition(condition, place)) continue;
    const assertion = condition instanceof TemplateText ? condition.text : condition;
    return {
      failed: true,
      evaluated_to: false,
      assertion,
      msg: fail_msg ?? 'Assertion failed',
      _ansible_verbose_always: !quiet,
    };
  }
  return { msg: success_msg ?? 'All assertions passed', _ansible_verbose_always: !quiet };
});

/** `that: "{{ conditions }}"` may name a list of conditions. Anything else is one condition. */
async function listBehind(that: TemplateText, templar: Templar): Promise<Value> {
  const value = await templar.render(that);
  return Array.isArray(value) ? value : that;
}

async function show(expression: string, { templar, task, warn }: ActionContext): Promise<Value> {
  // A name that a template gives may have been an author's key, which is not remembered. 2.18 takes a path too.
  const name = templar.surroundings.settings.ansibleVersion === '2.18' ? /^\w[\w.]*$/ : /^\w+$/;
  if (typeof task.args.get('var') === 'string' || !name.test(expression))
    checkTrusted(expression, task.place, templar.surroundings);
  try {
    return await templar.evaluate(expression, placeOfValue(task.args, 'var') ?? task.place);
  } catch (error) {
    if (!(error instanceof UndefinedError)) throw error;
    if (templar.surroundings.settings.ansibleVersion === '2.18') return 'VARIABLE IS NOT DEFINED!';
    let count = 0;
    const mark = ({ message }: UndefinedError): string => {
      warn(`debug: ${message}`);
      return `<< error ${++count} - ${message} >>`;
    };
    const variable = templar.surroundings.variables.get(expression);
    return variable === undefined ? mark(error) : withMarks(variable, templar, mark);
  }
}

/** Renders a value member by member, with a mark in place of each that is undefined. */
async function withMarks(value: Value, templar: Templar, mark: (error: UndefinedError) => string): Promise<Value> {
  if (Array.isArray(value) || isDict(value)) {
    const members: [Value, Value][] = [];
    for (const [key, member] of value.entries()) members.push([key, await withMarks(member, templar, mark)]);
    return isDict(value) ? new Map(members) : members.map(([, member]) => member);
  }
  try {
    return (await templar.render(value)) ?? null;
  } catch (error) {
    if (error instanceof UndefinedError) return mark(error);
    throw error;
  }
}
