import { typeName, type Value } from '../../../modules/values/value.ts';
import type { TemplateSurroundings } from '../plugins.ts';
import { trustOf } from '../trust.ts';

/** 2.18 has a type of its own for the text of a playbook or variable file. */
export function olderTypeName(value: Value, { session }: TemplateSurroundings): string {
  const isAuthored = typeof value === 'string' && trustOf(session).has(value) && !session.shared(builtTexts).has(value);
  return isAuthored ? 'AnsibleUnicode' : typeName(value);
}

/** A string does not say where it came from. So one that a template has built counts as built, though an author wrote it too. */
export function noteBuilt(text: string, { session }: TemplateSurroundings): void {
  if (trustOf(session).has(text)) session.shared(builtTexts).add(text);
}

function builtTexts(): Set<string> {
  return new Set();
}
