import type { Statement } from '../template/syntax/tree.ts';

/** The fields of the syntax tree that hold names which a template binds itself. */
const BINDING = new Set(['target', 'names', 'parameters']);

/** The variables that a template reads, each with the offset of its first use. */
export function freeNames(statements: readonly Statement[]): Map<string, number> {
  const read = new Map<string, number>();
  const bound = new Set<unknown>();
  const visit = (node: unknown, binds: boolean): void => {
    if (binds) bound.add(node);
    if (typeof node !== 'object' || node === null) return;
    const fields: Record<string, unknown> = { ...node };
    const { kind, name, offset } = fields;
    if (kind === 'constant') return;
    if (kind === 'name' && !read.has(String(name))) read.set(String(name), Number(offset));
    // A macro has a name and no kind.
    if ('parameters' in fields) bound.add(name);
    for (const [key, field] of Object.entries(fields)) visit(field, (binds && kind === undefined) || BINDING.has(key));
  };
  visit(statements, false);
  return new Map([...read].filter(([name]) => !bound.has(name)));
}
