import { InputError } from '../../values/errors.ts';
import type { JsonObject } from '../../values/json.ts';
import { objectAt, objectsAt, own, textAt, textsAt } from './object.ts';
import type { ResourceType } from './resource-type.ts';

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

/** OpenShift ignores the field selector of a Project list, and tests that of a tag list against the streams' names. */
const MISREADS_FIELDS = /^(?:project\.openshift\.io\/Project|image\.openshift\.io\/Image(?:Stream)?Tag)$/;
const FIELD_REQUIREMENT = /^\s*(metadata\.name|metadata\.namespace|status\.phase)\s*(==?|!=)(.*)$/;

/** The test that stands in for a field selector, for a kind whose server cannot be left to apply it. */
export function localFieldMatcher(
  { group, kind }: ResourceType,
  selector: string | undefined,
): ((object: JsonObject) => boolean) | undefined {
  if (!selector || !MISREADS_FIELDS.test(`${group}/${kind}`)) return undefined;
  const tests = selector
    .split(',')
    .filter((requirement) => requirement.trim())
    .map((requirement) => {
      const [, path, sign, value] = FIELD_REQUIREMENT.exec(requirement) ?? [];
      if (!path) throw new InputError(`'${requirement}' is not a field selector that a ${kind} takes`);
      return (object: JsonObject): boolean => ((textAt(object, path) ?? '') === value) !== (sign === '!=');
    });
  return (object) => tests.every((test) => test(object));
}
