import { didYouMean } from '../../sdk/suggest.ts';
import { InputError } from '../../values/errors.ts';
import { str } from '../../values/text.ts';
import { isDict, isInt, type Value } from '../../values/value.ts';
import type { HeatFunction, Scope } from '../scope.ts';
import { asArguments, asMap, asText, toIndex } from '../shapes.ts';
import { RELEASE } from '../versions.ts';

export function getParam(args: Value, scope: Scope): Value {
  const [given, ...path] =
    typeof args === 'string' ? [args] : asArguments(args, 'name or [name, path...]', 1, Infinity);
  const name = asText(given, "the parameter's name");
  const value = scope.parameters.get(name);
  if (value === undefined) {
    const hint = name.startsWith('OS::')
      ? ' Give it in parameters.'
      : didYouMean(name, [...scope.parameters.keys()].map(str));
    throw new InputError(`there is no parameter ${scope.quote(name)}.${hint}`);
  }
  const found = select(value, path, toIndex);
  return found === undefined ? '' : found;
}

/** As in Heat, a resource that has no ID yet goes by its name. */
export function getResource(args: Value, scope: Scope): Value {
  const name = resourceName(args, scope);
  return scope.inputs.resource_ids?.get(name) ?? name;
}

export function getAttr(args: Value, scope: Scope): Value {
  const least = scope.version < RELEASE.liberty ? 2 : 1;
  const [resource, attribute, ...path] = asArguments(args, '[resource, attribute, path...]', least, Infinity);
  const name = resourceName(resource, scope);
  const attributes = asMap(scope.inputs.attributes?.get(name), `the entry for ${scope.quote(name)} in attributes`);
  if (attribute === undefined) return new Map([...attributes].filter(([key]) => key !== 'show'));
  const value = attributes.get(attribute);
  if (value === undefined) throw new InputError(`attributes has no ${scope.quote(attribute)} for ${scope.quote(name)}`);
  return select(value, path, (step) => (isInt(step) ? Number(step) : undefined)) ?? null;
}

export function getFile(args: Value, scope: Scope): Value {
  const content = scope.inputs.files?.get(asText(args, "the file's name")) ?? null;
  if (content === null) throw new InputError(`files has no entry ${scope.quote(args)}`);
  return content;
}

export function ref(args: Value, scope: Scope): Value {
  return (scope.resources.has(asText(args, 'the name')) ? getResource : getParam)(args, scope);
}

const FACADE_KEYS = ['metadata', 'deletion_policy', 'update_policy'];

/** `names` are what the function calls the metadata, the deletion policy and the update policy. */
export function resourceFacade(names = FACADE_KEYS): HeatFunction {
  return (args, { inputs: { facade } }) => {
    const key = FACADE_KEYS[names.indexOf(str(args))];
    if (key === undefined) throw new InputError(`the argument must be one of ${names.join(', ')}`);
    return asMap(facade, 'facade').get(key) ?? (key === 'deletion_policy' ? 'Delete' : new Map());
  };
}

function resourceName(given: Value | undefined, scope: Scope): string {
  const name = asText(given, "the resource's name");
  if (scope.resources.has(name)) return name;
  throw new InputError(`there is no resource ${scope.quote(name)}, or its condition is false`);
}

function select(root: Value, path: Value[], indexOf: (step: Value) => number | undefined): Value | undefined {
  let value: Value | undefined = root;
  for (const step of path) {
    if (isDict(value)) {
      value = value.get(step);
      continue;
    }
    const items: Value | undefined = typeof value === 'string' ? [...value] : value;
    const index = indexOf(step);
    value = Array.isArray(items) && index !== undefined ? items.at(index) : undefined;
  }
  return value;
}
