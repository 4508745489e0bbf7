import { InputError } from '../../../modules/values/errors.ts';
import { repr, str } from '../../../modules/values/text.ts';
import type { Value } from '../../../modules/values/value.ts';
import { bare } from '../marked-text.ts';
import { Callable, Holder } from '../objects/object.ts';
import type { Statement } from '../syntax/tree.ts';
import { Undefined } from '../undefined.ts';
import type { Loaded } from './evaluation.ts';
import { capture, Output } from './output.ts';
import { after, type Pending } from './pending.ts';
import { type Block, type Frame, Scope } from './scope.ts';
import type { Template } from './template.ts';

/** Runs a template in its top scope, and then the one that it extends. */
export function runTemplate(template: Template, scope: Scope, output: Output): Pending<unknown> {
  const { frame } = scope;
  frame.root = scope;
  if (template.blocks.size > 0) addBlocks(template, scope);
  const done = after(frame.evaluation.prepare(template, frame.locate), () => template.execute(scope, output));
  return after(done, () => frame.renderParent?.());
}

export function include(node: Statement<'include'>, names: Value, scope: Scope, output: Output): Pending<unknown> {
  const { evaluation } = scope.frame;
  return after(
    Array.isArray(names) ? after(evaluation.values.items(names), (items) => items.map(bare)) : [names],
    (candidates) => {
      const loaded = findTemplate(candidates, scope.frame);
      if (!loaded) return node.ignoreMissing || notFound(candidates, scope.frame);
      return evaluation.descend(() => runTemplate(loaded.template, topScope(loaded, node.withContext, scope), output));
    },
  );
}

export function importNames({ names, withContext }: Statement<'import'>, file: Value, scope: Scope): Pending<unknown> {
  const loaded = findTemplate([file], scope.frame) ?? notFound([file], scope.frame);
  const { evaluation } = scope.frame;
  const [inner, output] = [topScope(loaded, withContext, scope), new Output()];
  const ran = evaluation.descend(() => runTemplate(loaded.template, inner, output));
  const exported = (name: string): Value | undefined => (name.startsWith('_') ? undefined : inner.names.get(name));
  return after(
    after(ran, () => output.result(evaluation.values)),
    (text) => {
      if (typeof names === 'string')
        scope.names.set(names, new Holder('TemplateModule', exported, () => str(text ?? '')));
      else {
        for (const [name, alias] of names) {
          const value = exported(name);
          const problem = `the template ${repr(file)} does not export the requested name '${name}'`;
          scope.names.set(alias, value === undefined ? new Undefined(problem) : value);
        }
      }
    },
  );
}

export function extend(file: Value, { frame }: Scope, output: Output): void {
  if (frame.renderParent) throw new InputError('extended multiple times');
  const { template, locate } = findTemplate([file], frame) ?? notFound([file], frame);
  const { evaluation, syntax, seesVariables, blocks = new Map(), root } = frame;
  const scope = new Scope({ evaluation, syntax, seesVariables, locate, blocks }, root, root?.names);
  output.muted = true;
  frame.renderParent = () => {
    output.muted = false;
    return evaluation.descend(() => runTemplate(template, scope, output));
  };
}

/** Prints the most derived version of a block. It sees the names of `scope`. */
export function renderBlock(name: string, scope: Scope, output: Output): Pending<unknown> {
  const versions = scope.frame.blocks?.get(name) ?? [];
  if (versions[0]?.required) throw new InputError(`Required block '${name}' not found`);
  return renderVersion(name, versions, scope, output);
}

function renderVersion(name: string, [block, ...older]: Block[], scope: Scope, output: Output): Pending<unknown> {
  if (!block) throw new InputError(`there is no parent block called '${name}'`);
  const inner = new Scope(block.frame, scope);
  inner.names.set('super', new BlockReference(name, older, scope));
  return block.frame.evaluation.descend(() => block.execute(inner, output));
}

/** `super`, or `self.NAME`: calling it gives the text of the first of these versions. */
class BlockReference extends Callable {
  override readonly typeName = 'BlockReference';

  constructor(
    private readonly name: string,
    private readonly versions: Block[],
    private readonly scope: Scope,
  ) {
    super(() => capture((_, output) => renderVersion(name, versions, scope, output), scope));
  }

  override attribute(name: string): Value | undefined {
    return name === 'super' ? new BlockReference(this.name, this.versions.slice(1), this.scope) : undefined;
  }
}

function addBlocks(template: Template, scope: Scope): void {
  const { frame } = scope;
  const blocks = frame.blocks ?? new Map<string, Block[]>();
  frame.blocks = blocks;
  for (const [name, block] of template.blocks) blocks.set(name, [...(blocks.get(name) ?? []), { ...block, frame }]);
  const render = (name: string): Value | undefined => {
    const versions = blocks.get(name);
    return versions && new BlockReference(name, versions, scope);
  };
  scope.names.set('self', new Holder('TemplateReference', render));
}

function topScope({ locate }: Loaded, withContext: boolean, outer: Scope): Scope {
  const { evaluation, syntax, seesVariables } = outer.frame;
  const frame: Frame = { evaluation, locate, syntax, seesVariables: withContext && seesVariables };
  return new Scope(frame, withContext ? outer : undefined);
}

function findTemplate(names: readonly Value[], { evaluation, syntax }: Frame): Loaded | undefined {
  for (const name of names) {
    if (name instanceof Undefined && names.length > 1) continue;
    const loaded = evaluation.load(str(name), syntax);
    if (loaded) return loaded;
  }
  return undefined;
}

function notFound(names: readonly Value[], { evaluation }: Frame): never {
  const folders = evaluation.includePath.map(repr).join(', ');
  throw new InputError(`${names.map(repr).join(', ') || 'a template'} not found in search path: ${folders}`);
}
