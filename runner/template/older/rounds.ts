import { after, each, type Pending } from '../evaluate/pending.ts';
import type { Scope } from '../evaluate/scope.ts';
import { isContainer } from '../evaluate/settled.ts';

/** The names that statements read themselves, outside the bodies of their loops and macros. */
export function namesRead(node: unknown): string[] {
  if (typeof node !== 'object' || node === null) return [];
  if (!('kind' in node)) return Object.values(node).flatMap(namesRead);
  if (node.kind === 'name' && 'name' in node) return [String(node.name)];
  if (node.kind === 'for' && 'items' in node) return namesRead(node.items);
  return node.kind === 'macro' || node.kind === 'constant' ? [] : Object.values(node).flatMap(namesRead);
}

/** 2.18 renders a variable anew for each round of the outermost loop body that reads it, so changes last one round. */
export function renewVariables(names: readonly string[], round: Scope): Pending<void> {
  const { evaluation, seesVariables } = round.frame;
  const { values } = evaluation;
  return each(names, (name) => {
    const value = round.find(name) === undefined ? evaluation.read(name, seesVariables) : undefined;
    return after(value ?? null, (read) =>
      isContainer(read) ? after(values.force(read, true), (all) => round.names.set(name, values.deepCopy(all))) : null,
    );
  });
}
