import { spec } from '#generated/specs/validate_argument_spec.js';
import { coerceArguments } from '../../../modules/sdk/arguments.ts';
import { COERCIONS } from '../../../modules/sdk/coerce.ts';
import type { ArgumentSchema, JsonType } from '../../../modules/sdk/schema.ts';
import { equals } from '../../../modules/values/equality.ts';
import { messageOf } from '../../../modules/values/errors.ts';
import { toJson } from '../../../modules/values/json.ts';
import { str } from '../../../modules/values/text.ts';
import { type Dict, isDict, isTruthy, typeName, type Value } from '../../../modules/values/value.ts';
import { asList } from '../../playbook/keywords.ts';
import { TemplateText } from '../../template/authored.ts';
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

const isSize = (value: Value): boolean => /^\s*\d*\.?\d+\s*[a-z]*\s*$/i.test(str(value));
const isJson = (value: Value): boolean => typeof value === 'string' || Array.isArray(value) || isDict(value);
const OTHER_TYPES = new Map<Value, (value: Value) => boolean>([
  ['bytes', isSize],
  ['bits', isSize],
  ['json', isJson],
  ['jsonarg', isJson],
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
    .map((name) => (parent ? `${parent.replaceAll(' -> ', '.')}.` : '') + str(name));
  return [
    ...(missing.length > 0 ? [`missing required arguments: ${missing.map(str).sort().join(', ')}${where}`] : []),
    ...names.flatMap((name) => valueProblems(str(name), optionOf(name), given(name), parent)),
    ...[...ruleProblems(rules, values), ...requiredByProblems(rules, values)].map((problem) => problem + where),
    ...(unknown.length > 0
      ? [`${unknown.sort().join(', ')}. Supported parameters include: ${names.map(str).sort().join(', ')}.`]
      : []),
  ];
}

function valueProblems(name: string, option: Dict, given: Value | undefined, parent: string): string[] {
  // Null stands for "not given" only where the option may be left out and has no default.
  const mayBeNull = !isTruthy(option.get('required') ?? false) && (option.get('default') ?? null) === null;
  if (given === undefined || (given === null && mayBeNull)) return [];
  const convert = (value: Value, type: Value | undefined): Value | undefined => {
    const known = TYPES.get(type ?? 'raw');
    if (known) return COERCIONS[known].convert(value);
    return OTHER_TYPES.get(type ?? 'raw')?.(value) === false ? undefined : value;
  };
  const refusal = (value: Value, type: Value | undefined): string =>
    `'${name}'${parent && ` found in '${parent}'`} is of type ${typeName(value)} and we were unable to convert to ${str(type ?? '')}`;
  const type = option.get('type') ?? 'str';
  const value = convert(given, type);
  if (value === undefined) return [`argument ${refusal(given, type)}`];
  const choices = option.get('choices');
  const inner = option.get('options');
  const elements = type === 'list' ? option.get('elements') : undefined;
  const isStray = (item: Value): boolean =>
    Array.isArray(choices) && !choices.some((choice) => equals(choice, item) || str(choice) === str(item));
  const items = type === 'list' ? asList(value) : [value];
  const strays = items.map((raw) => convert(raw, elements) ?? raw).filter(isStray);
  if (strays.length > 0) {
    const allowed = asList(choices).map(str).join(', ');
    const got = isTruthy(option.get('no_log') ?? false) ? '********' : strays.map(str).join(', ');
    const rule = type === 'list' ? `one or more of: ${allowed}. Got no match for` : `one of: ${allowed}, got`;
    return [`value of ${name} must be ${rule}: ${got}${parent && ` found in ${parent}`}`];
  }
  return items.flatMap((raw) => {
    const item = convert(raw, elements);
    if (item === undefined) return [`Elements value for option ${refusal(raw, elements)}`];
    return isDict(inner) && isDict(item) ? problemsOf(inner, item, parent ? `${parent} -> ${name}` : name, option) : [];
  });
}

function requiredByProblems(rules: Dict, values: Dict): string[] {
  const requirements = rules.get('required_by');
  const lacks = (name: Value): boolean => (values.get(name) ?? null) === null;
  return [...(isDict(requirements) ? requirements : [])].flatMap(([name, needed]) => {
    const missing = lacks(name) ? [] : asList(needed).filter(lacks);
    return missing.length > 0
      ? [`missing parameter(s) required by '${str(name)}': ${missing.map(str).join(', ')}`]
      : [];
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
