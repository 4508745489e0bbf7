import { InputError } from '../../values/errors.ts';
import type { JsonObject } from '../../values/json.ts';
import { objectAt, objectsAt, own, textsAt } from './object.ts';

const REQUIREMENT = /^(!?)\s*([^\s!=(),]+)\s*(?:(==?|!=)\s*([^\s!=(),]*)|\s(in|notin)\s*\(([^()]*)\))?$/;

/** A test of labels against selectors such as `tier=web`, `env in (a, b)` and `!legacy`. All must hold. */
export function labelMatcher(selectors: readonly string[]): (labels: JsonObject | undefined) => boolean {
  const requirements = selectors.join(',').match(/(?:\([^()]*\)|[^,])+/g) ?? [];
  const tests = requirements.map((requirement) => {
    const [matched, not, key = '', sign, single, word, several] = REQUIREMENT.exec(requirement.trim()) ?? [];
    if (!matched || (not && (sign || word))) throw new InputError(`'${requirement}' is not a label selector`);
    const values = (single ?? several)?.split(',').map((value) => value.trim());
    const negated = Boolean(not) || sign === '!=' || word === 'notin';
    return (labels: JsonObject | undefined): boolean => {
      const value = own(labels, key);
      return negated !== (value !== undefined && (values?.includes(String(value)) ?? true));
    };
  });
  return (labels) => tests.every((test) => test(labels));
}

/** A workload's or Service's `spec.selector`, as a query. */
export function selectorText(selector: JsonObject): string {
  const structured = 'matchLabels' in selector || 'matchExpressions' in selector;
  const labels = Object.entries(structured ? objectAt(selector, 'matchLabels') : selector);
  const expressions = objectsAt(selector, 'matchExpressions').map((expression) => {
    const { key, operator } = expression;
    if (operator === 'Exists' || operator === 'DoesNotExist') return `${operator === 'Exists' ? '' : '!'}${key}`;
    return `${key} ${String(operator).toLowerCase()} (${textsAt(expression, 'values').join(',')})`;
  });
  return [...labels.map(([key, value]) => `${key}=${value}`), ...expressions].join(',');
}
