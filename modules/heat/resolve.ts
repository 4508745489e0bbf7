import { InputError } from '../values/errors.ts';
import { str } from '../values/text.ts';
import type { Dict, Value } from '../values/value.ts';
import { loadYaml } from '../values/yaml/load.ts';
import { Evaluator } from './evaluator.ts';
import { at } from './location.ts';
import { readParameters } from './parameters.ts';
import type { StackInputs } from './scope.ts';
import { asMap, asRecord, asText } from './shapes.ts';
import { RELEASE, readVersion, type Version } from './versions.ts';

/** The keys that each part of a template may have, and those that 2016-10-14 added. */
const KEYS = {
  template: [
    ['heat_template_version', 'description', 'parameter_groups', 'parameters', 'resources', 'outputs'],
    ['conditions'],
  ],
  resource: [
    ['type', 'properties', 'metadata', 'depends_on', 'deletion_policy', 'update_policy', 'description'],
    ['condition', 'external_id'],
  ],
  output: [['value', 'description'], ['condition']],
} as const;
const ENVIRONMENT_KEYS = [
  'parameters',
  'parameter_defaults',
  'resource_registry',
  'parameter_merge_strategies',
  'encrypted_param_names',
  'event_sinks',
];

/** A HOT template, or its text, with every function replaced by its value. */
export function resolveTemplate(given: Value, inputs: StackInputs, warn: (message: string) => void): Dict {
  const document = asMap(readDocument(given, 'template'), 'the template');
  const version = readVersion(document.get('heat_template_version'));
  const template = asPart(document, 'template', version);
  const environment = asRecord(
    readDocument(inputs.environment ?? null, 'environment') ?? new Map(),
    'environment',
    ENVIRONMENT_KEYS,
  );
  const parameters = readParameters(section(template, 'parameters'), {
    given: new Map([...section(environment, 'parameters'), ...(inputs.parameters ?? [])]),
    defaults: section(environment, 'parameter_defaults'),
    version,
    warn,
  });
  const evaluator = new Evaluator(version, inputs, parameters, section(template, 'conditions'));
  const resolved: Dict = new Map(template).set('heat_template_version', version);
  const fill = (name: string, resolve: (definition: Value, path: string, key: Value) => Value | undefined): void => {
    const entries: Dict = new Map();
    for (const [key, definition] of section(template, name)) {
      const path = `${name}.${str(key)}`;
      const value = at(path, () => resolve(definition, path, key));
      if (value !== undefined) entries.set(key, value);
    }
    if (template.has(name)) resolved.set(name, entries);
  };
  if (parameters.shown.size > 0) resolved.set('parameters', parameters.shown);
  fill('conditions', (_definition, _path, name) => evaluator.holds(name));
  // A resource may refer to a later one, so first settle which of them exist.
  fill('resources', (definition, path, name) => {
    const condition = asPart(definition, 'resource', version).get('condition') ?? null;
    if (evaluator.test(condition, `${path}.condition`)) evaluator.resources.set(name, definition);
    return undefined;
  });
  const declared = section(template, 'resources');
  fill('resources', (definition, path, name) =>
    evaluator.resources.has(name)
      ? resolveResource(asMap(definition, 'a resource'), path, declared, evaluator)
      : undefined,
  );
  fill('outputs', (definition, path) => resolveOutput(asPart(definition, 'output', version), path, evaluator));
  return resolved;
}

/** Text is read as Heat reads YAML, in which a date stays text. */
export function readDocument(given: Value, name: string): Value {
  return typeof given === 'string' ? loadYaml({ name, text: given }, { manifest: true }) : given;
}

function resolveResource(definition: Dict, path: string, declared: Dict, evaluator: Evaluator): Dict {
  asText(definition.get('type'), 'type');
  const resource: Dict = new Map();
  for (const [key, snippet] of definition) {
    const value = key === 'condition' ? undefined : evaluator.resolve(snippet, `${path}.${str(key)}`);
    if (value === undefined) continue;
    if (key === 'properties' || key === 'metadata' || key === 'update_policy') asMap(value ?? new Map(), key);
    resource.set(key, value);
  }
  const needed = [resource.get('depends_on') ?? []].flat();
  const missing = needed.find((name) => !declared.has(name));
  if (missing !== undefined) throw new InputError(`depends_on: there is no resource ${evaluator.quote(missing)}`);
  const present = needed.filter((name) => evaluator.resources.has(name));
  return present.length === needed.length ? resource : resource.set('depends_on', present);
}

function resolveOutput(definition: Dict, path: string, evaluator: Evaluator): Dict {
  const snippet = definition.get('value');
  if (snippet === undefined) throw new InputError('value is missing');
  const enabled = evaluator.test(definition.get('condition') ?? null, `${path}.condition`);
  const output: Dict = new Map([...definition].filter(([key]) => key !== 'condition'));
  return output.set('value', enabled ? (evaluator.resolve(snippet, `${path}.value`) ?? null) : null);
}

function section(document: Dict, name: string): Dict {
  return asMap(document.get(name) ?? new Map(), name);
}

function asPart(value: Value, part: keyof typeof KEYS, version: Version): Dict {
  const [always, later] = KEYS[part];
  return asRecord(
    value,
    `in version ${version}, the ${part}`,
    version < RELEASE.newton ? always : [...always, ...later],
  );
}
