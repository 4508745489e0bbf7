import { spec } from '#generated/specs/validate_argument_spec.js';
import { coerceArguments } from '../../../modules/sdk/arguments.ts';
import { COERCIONS } from '../../../modules/sdk/coerce.ts';
import type { ArgumentSchema, JsonType } from '../../../modules/sdk/schema.ts';
import { equals } from '../../../modules/values/equality.ts';
import { toJson } from '../../../modules/values/json.ts';
import { messageOf } from '../../../modules/values/place.ts';
import { str } from '../../../modules/values/text.ts';
import { type Dict, isDict, isTruthy, typeName, type Value } from '../../../modules/values/value.ts';
import { asList } from '../../playbook/keywords.ts';
import { TemplateText } from '../../template/text.ts';
import { defineAction } from './define.ts';

const TYPES = new Map<Value, JsonType>([
  ['str', 'string'],
  ['path', 'string'],
  ['bool', 'boolean'],
  ['int', 'integer'],
  ['float', 'number'],
  ['list', 'array'],
  ['dict', 'object'],
]);

/** Checks variables against an argument spec in Ansible's own format, and reports every problem. */
export const validateArgumentSpec = defineAction(spec, async (args, { templar }) => {
  const { argument_spec: written, provided_arguments: provided, validate_args_context } = args;
  const options = (written instanceof TemplateText ? await templar.render(written) : written) ?? null;
  if (!isDict(options)) throw new Error(`argument_spec must be a dictionary, got ${typeName(options)}`);
  const values: Dict = new Map();
  const rendered: Dict = new Map();
  for (const [name, option] of options) {
    // Descriptions and defaults often show templates that cannot be rendered here.
    const checked = isDict(option) ? new Map(option) : new Map();
    if (checked.has('choices')) checked.set('choices', await templar.render(checked.get('choices')));
    rendered.set(name, checked);
    for (const alias of [name, ...asList(checked.get('aliases'))]) {
      const value = await templar.variable(str(alias));
      if (value !== undefined) values.set(alias, value);
    }
  }
  const errors = problemsOf(rendered, new Map([...values, ...(provided ?? [])]), '');
  if (errors.length === 0) return { msg: 'The arg spec validation passed', validate_args_context };
  return {
    failed: true,
    msg: `Validation of arguments failed:\n${errors.join('\n')}`,
    argument_errors: errors,
    argument_spec_data: toJson(options),
    validate_args_context,
  };
});

function problemsOf(options: Dict, values: Dict, parent: string, rules: Dict = new Map()): string[] {
  const where = parent && ` found in ${parent}`;
  const optionOf = (name: Value): Dict => {
    const option = options.get(name);
    return isDict(option) ? option : new Map();
  };
  const namesOf = (name: Value): Value[] => [name, ...asList(optionOf(name).get('aliases'))];
  const given = (name: Value): Value | undefined =>
    namesOf(name)
      .map((alias) => values.get(alias))
      .find((value) => value !== undefined);
  const names = [...options.keys()];
  const missing = names.filter(
    (name) => isTruthy(optionOf(name).get('required') ?? false) && given(name) === undefined,
  );
  const known = names.flatMap(namesOf);
  const unknown = [...values.keys()]
    .filter((name) => !known.includes(name))
    .map((name) => (parent ? `${parent}.` : '') + str(name));
  return [
    ...(missing.length > 0 ? [`missing required arguments: ${missing.map(str).sort().join(', ')}${where}`] : []),
    ...names.flatMap((name) => valueProblems(str(name), optionOf(name), given(name) ?? null, parent)),
    ...ruleProblems(rules, values).map((problem) => problem + where),
    ...(unknown.length > 0
      ? [`${unknown.sort().join(', ')}. Supported parameters include: ${names.map(str).sort().join(', ')}.`]
      : []),
  ];
}

function valueProblems(name: string, option: Dict, given: Value, parent: string): string[] {
  if (given === null) return [];
  const convert = (value: Value, type: Value | undefined): Value | undefined => {
    const known = TYPES.get(type ?? 'raw');
    return known ? COERCIONS[known].convert(value) : value;
  };
  const refusal = (value: Value, type: Value | undefined): string =>
    `'${name}'${parent && ` found in '${parent}'`} is of type ${typeName(value)} and we were unable to convert to ${str(type ?? '')}`;
  const type = option.get('type') ?? 'str';
  const value = convert(given, type);
  if (value === undefined) return [`argument ${refusal(given, type)}`];
  const choices = option.get('choices');
  const inner = option.get('options');
  const elements = type === 'list' ? option.get('elements') : undefined;
  return (type === 'list' ? asList(value) : [value]).flatMap((raw) => {
    const item = convert(raw, elements);
    if (item === undefined) return [`Elements value for option ${refusal(raw, elements)}`];
    if (Array.isArray(choices) && !choices.some((choice) => equals(choice, item) || str(choice) === str(item))) {
      const got = isTruthy(option.get('no_log') ?? false) ? '********' : str(item);
      return [
        `value of ${name} must be one of: ${choices.map(str).join(', ')}, got: ${got}${parent && ` found in ${parent}`}`,
      ];
    }
    return isDict(inner) && isDict(item) ? problemsOf(inner, item, parent ? `${parent} -> ${name}` : name, option) : [];
  });
}

/** `mutually_exclusive`, `required_if` and their like mean what the same keywords of a schema do. */
function ruleProblems(rules: Dict, values: Dict): string[] {
  const keywords = ['mutually_exclusive', 'required_one_of', 'required_together', 'required_if'].filter((rule) =>
    rules.has(rule),
  );
  const schema: ArgumentSchema = {
    ...Object.fromEntries(keywords.map((rule) => [`x-${rule.replaceAll('_', '-')}`, toJson(rules.get(rule) ?? [])])),
    properties: Object.fromEntries(Array.from(values.keys(), (name) => [str(name), {}])),
  };
  try {
    coerceArguments(schema, values, { name: 'role', env: {}, warn: () => undefined, hide: () => undefined });
    return [];
  } catch (error) {
    return [messageOf(error)];
  }
}
