import { type Data, isFields, type Project } from './project.ts';

/** Without these a play or task would be another, or none. */
const KEPT = new Set(['hosts', 'gather_facts', 'debug', 'fail', 'set_fact', 'delay', 'file', 'role']);

/** A smallest project that `differs` still holds for: no one part of it can go. */
export async function shrink(project: Project, differs: (project: Project) => Promise<boolean>): Promise<Project> {
  let smallest = project;
  for (let before: Project | undefined; before !== smallest; ) {
    before = smallest;
    // After a success the same index is tried again, since it now stands for the next part.
    for (let index = 0; ; ) {
      const files = [...smaller(smallest.files, 0)][index];
      if (!isFields(files)) break;
      const candidate = withoutUnused({ ...smallest, files });
      if (await differs(candidate)) smallest = candidate;
      else index++;
    }
  }
  return smallest;
}

/** Each copy of `data` that lacks one part, the largest parts first. Files go when nothing names them. */
function* smaller(data: Data, depth: number): Generator<Data> {
  if (Array.isArray(data)) {
    for (const [index, item] of data.entries()) {
      yield data.toSpliced(index, 1);
      if (isFields(item) && Array.isArray(item.block)) yield data.toSpliced(index, 1, ...item.block);
    }
    for (const [index, item] of data.entries())
      for (const less of smaller(item, depth + 1)) yield data.with(index, less);
  } else if (isFields(data)) {
    const keys = Object.keys(data).filter((key) => !KEPT.has(key));
    for (const key of keys.filter((one) => depth > 0 && !/^(block|meta|name|i\w+_(tasks|role))$/.test(one)))
      yield Object.fromEntries(Object.entries(data).filter(([other]) => other !== key));
    for (const key of keys) for (const less of smaller(data[key] ?? null, depth + 1)) yield { ...data, [key]: less };
  }
}

function withoutUnused(project: Project): Project {
  const used = new Set(['main.yml']);
  for (const path of used) {
    const names = JSON.stringify(project.files[path]).match(/\b(file|role)\d+\b/g) ?? [];
    for (const other of Object.keys(project.files))
      if (names.some((name) => other === `${name}.yml` || other.startsWith(`roles/${name}/`))) used.add(other);
  }
  return { ...project, files: Object.fromEntries(Object.entries(project.files).filter(([path]) => used.has(path))) };
}
