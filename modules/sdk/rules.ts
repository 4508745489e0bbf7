import { toValue } from '../values/json.ts';
import { str } from '../values/text.ts';
import type { ArgumentSchema } from './schema.ts';

type Given = ReadonlyMap<string, unknown>;

/** Arguments that may not be given together. Defaults do not count. */
export function exclusionProblems(schema: ArgumentSchema, given: Given): string[] {
  return (schema['x-mutually-exclusive'] ?? [])
    .filter((group) => group.filter((name) => given.has(name)).length > 1)
    .map((group) => `parameters are mutually exclusive: ${group.join('|')}`);
}

/** Arguments that are needed and missing, once defaults are in. */
export function requirementProblems(schema: ArgumentSchema, given: Given): string[] {
  const problems: string[] = [];
  const missing = (names: readonly string[]): string[] => names.filter((name) => !given.has(name));
  const required = missing(schema.required ?? []).sort();
  if (required.length > 0) problems.push(`missing required arguments: ${required.join(', ')}`);
  for (const group of schema['x-required-together'] ?? []) {
    if (missing(group).length % group.length !== 0)
      problems.push(`parameters are required together: ${group.join(', ')}`);
  }
  for (const group of schema['x-required-one-of'] ?? []) {
    if (missing(group).length === group.length) problems.push(`one of the following is required: ${group.join(', ')}`);
  }
  for (const [name, value, needed, oneIsEnough] of schema['x-required-if'] ?? []) {
    const absent = given.get(name) === value ? missing(needed) : [];
    if (oneIsEnough ? absent.length === needed.length : absent.length > 0) {
      const amount = oneIsEnough ? 'any' : 'all';
      problems.push(
        `${name} is ${str(toValue(value))} but ${amount} of the following are missing: ${absent.join(', ')}`,
      );
    }
  }
  return problems;
}
