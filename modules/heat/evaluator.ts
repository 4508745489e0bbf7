import { InputError } from '../values/errors.ts';
import { repr, str } from '../values/text.ts';
import { type Dict, isDict, MAX_NESTING, PythonObject, typeName, type Value } from '../values/value.ts';
import { Budget, VALUE_SIZE } from './budget.ts';
import { type Definition, FUNCTIONS } from './functions/table.ts';
import { at } from './location.ts';
import { MASK, type Parameters } from './parameters.ts';
import type { Scope, StackInputs } from './scope.ts';
import { asArguments } from './shapes.ts';
import { RELEASE, type Version } from './versions.ts';

type Call = readonly [name: string, args: Value, definition: Definition];

/** Resolves the functions in parts of one template. */
export class Evaluator implements Scope {
  readonly budget = new Budget();
  readonly resources: Dict = new Map();
  readonly parameters: Dict;
  private readonly secrets: readonly string[];
  /** A condition that is being worked out is here as `undefined`. */
  private readonly truths = new Map<string, boolean | undefined>();
  private depth = 0;

  constructor(
    readonly version: Version,
    readonly inputs: StackInputs,
    { values, secrets }: Parameters,
    private readonly conditions: Dict,
  ) {
    this.parameters = values;
    this.secrets = secrets;
  }

  /** Nothing, for an `if` that has no value for a false condition. */
  resolve(snippet: Value, path: string, inCondition = false): Value | undefined {
    this.depth++;
    const value = at(path, () => {
      if (this.depth > MAX_NESTING)
        throw new InputError(`values and conditions nest deeper than ${MAX_NESTING} levels`);
      this.budget.spend(VALUE_SIZE + (typeof snippet === 'string' ? snippet.length : 0));
      const call = this.callIn(snippet, inCondition);
      if (!call) return this.data(snippet, path, inCondition);
      return at(`${path}.${call[0]}`, () => this.apply(call, `${path}.${call[0]}`, inCondition));
    });
    this.depth--;
    return value;
  }

  /** Whether the condition written at `path` holds: a name, a boolean or an expression. */
  test(condition: Value, path: string): boolean {
    return at(path, () => this.holds(this.resolve(condition, path, true) ?? null));
  }

  readonly holds = (condition: Value): boolean => {
    if (condition === null || typeof condition === 'boolean') return condition ?? true;
    const definition = this.conditions.get(condition);
    if (typeof condition !== 'string' || definition === undefined) {
      throw new InputError(`there is no condition ${this.quote(condition)}`);
    }
    const known = this.truths.get(condition);
    if (known !== undefined) return known;
    if (this.truths.has(condition)) throw new InputError(`the condition ${this.quote(condition)} depends on itself`);
    this.truths.set(condition, undefined);
    const truth = at(`conditions.${condition}`, () => {
      const value = this.resolve(definition, `conditions.${condition}`, true) ?? null;
      if (typeof value === 'boolean') return value;
      throw new InputError(`a condition must be true or false, not ${typeName(value)}`);
    });
    this.truths.set(condition, truth);
    return truth;
  };

  readonly quote = (value: Value): string => {
    if (isDict(value) || Array.isArray(value)) return `of type ${typeName(value)}`;
    const text = str(value);
    return this.secrets.some((secret) => text.includes(secret) || secret.includes(text)) ? MASK : repr(value);
  };

  private data(snippet: Value, path: string, inCondition: boolean): Value {
    if (Array.isArray(snippet)) {
      const items = snippet.map((item, index) => this.resolve(item, `${path}[${index}]`, inCondition));
      return items.filter((item) => item !== undefined);
    }
    // Heat reads a date as the text it was written in.
    if (!isDict(snippet)) return snippet instanceof PythonObject ? snippet.serialize() : snippet;
    const map: Dict = new Map();
    for (const [key, item] of snippet) {
      const value = this.resolve(item, `${path}.${str(key)}`, inCondition);
      if (value !== undefined) map.set(key, value);
    }
    return map;
  }

  /** A function is a map whose only key is a name that this version knows. */
  private callIn(snippet: Value, inCondition: boolean): Call | undefined {
    if (!isDict(snippet) || snippet.size !== 1) return undefined;
    const [[name, args] = [null, null]] = snippet;
    const definition = FUNCTIONS.get(name);
    if (!definition || this.version < (definition.since ?? '')) return undefined;
    return definition.inConditions === 'only' && !inCondition ? undefined : [str(name), args, definition];
  }

  private apply([name, args, definition]: Call, path: string, inCondition: boolean): Value | undefined {
    const { apply, removed, inConditions, computed } = definition;
    if (removed && this.version >= removed) {
      throw new InputError(`The function ${name} is not supported in this version of HOT: ${removed} removed it.`);
    }
    if (inCondition && !inConditions) throw new InputError(`${name} cannot be used in a condition`);
    if (name === 'if') return this.choose(args, path);
    if (!apply) throw new InputError(`playshift does not support the function ${name}`);
    if (!computed && this.callIn(args, inCondition)) {
      throw new InputError('the arguments must be written out, though each may be a function');
    }
    const result = apply(this.resolve(args, path, inCondition) ?? null, this);
    this.budget.spendOn(result);
    return result;
  }

  private choose(args: Value, path: string): Value | undefined {
    const list = asArguments(args, '[condition, if true, if false]', this.version < RELEASE.wallaby ? 3 : 2, 3);
    const index = this.test(list[0] ?? null, `${path}[0]`) ? 1 : 2;
    const branch = list[index];
    return branch === undefined ? undefined : this.resolve(branch, `${path}[${index}]`);
  }
}
