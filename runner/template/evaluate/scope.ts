import { InputError } from '../../../modules/values/errors.ts';
import { typeName, type Value } from '../../../modules/values/value.ts';
import { Namespace } from '../objects/object.ts';
import type { SyntaxOverrides } from '../syntax/options.ts';
import type { Locate } from '../syntax/parse.ts';
import type { Target } from '../syntax/tree.ts';
import type { Evaluation } from './evaluation.ts';
import type { Output } from './output.ts';
import { after, each, type Pending } from './pending.ts';

export type Evaluate = (scope: Scope) => Pending<Value>;
export type Execute = (scope: Scope, output: Output) => Pending<unknown>;

/** One run of one template's text: the main one, or one that it includes, imports or extends. */
export interface Frame {
  readonly evaluation: Evaluation;
  readonly locate: Locate;
  /** What the templates that it loads are read with. */
  readonly syntax: SyntaxOverrides | undefined;
  /** False in a template that was imported or included without context. */
  readonly seesVariables: boolean;
  /** Each block's versions, the most derived first. */
  blocks?: Map<string, Block[]>;
  /** Renders the template that this one extends. */
  renderParent?: () => Pending<unknown>;
  root?: Scope;
}

export interface Block {
  readonly execute: Execute;
  readonly required: boolean;
  readonly frame: Frame;
}

/** The names that a template sets. */
export class Scope {
  constructor(
    readonly frame: Frame,
    private readonly parent?: Scope,
    readonly names = new Map<string, Value>(),
  ) {}

  child(): Scope {
    return new Scope(this.frame, this);
  }

  find(name: string): Value | undefined {
    const value = this.names.get(name);
    return value === undefined ? this.parent?.find(name) : value;
  }

  assign(target: Target, value: Value): Pending<unknown> {
    if (typeof target === 'string') return this.names.set(target, value);
    if (!Array.isArray(target)) {
      const namespace = this.find(target.namespace) ?? null;
      if (namespace instanceof Namespace) return namespace.attributes.set(target.attribute, value);
      throw new InputError(`cannot assign attribute on non-namespace object of type '${typeName(namespace)}'`);
    }
    return after(this.frame.evaluation.values.items(value), (items) => {
      if (items.length === target.length) return each(target, (part, index) => this.assign(part, items[index] ?? null));
      const problem = items.length > target.length ? 'too many' : 'not enough';
      throw new InputError(`${problem} values to unpack (expected ${target.length}, got ${items.length})`);
    });
  }
}
