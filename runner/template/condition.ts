import { InputError } from '../../modules/values/errors.ts';
import type { Place } from '../../modules/values/place.ts';
import { repr } from '../../modules/values/text.ts';
import { isTruthy, typeName, type Value } from '../../modules/values/value.ts';
import { TemplateText } from './authored.ts';
import { after, type Pending } from './evaluate/pending.ts';
import type { TemplateSurroundings } from './plugins.ts';
import type { Form } from './syntax/parse.ts';
import { trustOf } from './trust.ts';

type Evaluate = (text: string, form: Form, place: Place | undefined) => Pending<Value>;

const SWITCH = 'Write a test, such as `| bool` or `| length > 0`, or set ALLOW_BROKEN_CONDITIONALS.';

/** Whether a conditional holds. It is an expression, or a template that gives a boolean or an expression. */
export function decide(
  condition: Value,
  given: Place | undefined,
  surroundings: TemplateSurroundings,
  evaluate: Evaluate,
): Pending<boolean> {
  const place = (condition instanceof TemplateText && condition.place) || given;
  const broken = (problem: string, result: boolean): boolean => {
    if (surroundings.settings.ansibleVersion === '2.18') return result;
    if (!surroundings.settings.allowBrokenConditionals) throw new InputError(`${problem} ${SWITCH}`, place);
    surroundings.warn(problem);
    return result;
  };
  const judge = (value: Value): boolean => {
    if (typeof value === 'boolean') return value;
    const result = isTruthy(value);
    const found = `this one gave a '${typeName(value)}', which would count as ${repr(result)}`;
    return broken(`Conditionals must have a boolean result, but ${found}.`, result);
  };
  const asExpression = (value: Value): Pending<boolean> => {
    const expression = typeof value === 'string' ? value.trim() : value;
    if (expression === null || expression === '') return broken('Empty conditional: it would count as True.', true);
    return typeof expression === 'string' ? after(evaluate(expression, 'condition', place), judge) : judge(expression);
  };

  if (!(condition instanceof TemplateText)) return asExpression(condition);
  if (!isWholeTemplate(condition.text)) return asExpression(condition.text);
  return after(evaluate(condition.text.trim(), 'string', place), (result) => {
    if (typeof result !== 'string' || result === '' || trustOf(surroundings.session).has(result))
      return asExpression(result);
    throw untrusted(place);
  });
}

/** Refuses text that is `!unsafe`, or that came from a result or lookup, as an expression. */
export function checkTrusted(text: Value, place: Place | undefined, { session }: TemplateSurroundings): void {
  if (typeof text !== 'string' || text === '' || trustOf(session).has(text)) return;
  throw untrusted(place, 'Only text from a playbook or variable file is evaluated, and none that is !unsafe.');
}

export function untrusted(
  place: Place | undefined,
  advice = 'A template in a conditional gave text, which is not evaluated: write the expression without {{ }}.',
): InputError {
  return new InputError(`This is an untrusted template or expression. ${advice}`, place);
}

/** Whether a conditional is a template from end to end, and so is not itself an expression. */
export function isWholeTemplate(text: string): boolean {
  return /^\s*\{[{%#]/.test(text) && /[}%#]\}$/.test(text.trimEnd());
}
