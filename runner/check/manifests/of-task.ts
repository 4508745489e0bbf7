import type { Source } from '../../../modules/values/place.ts';
import { str } from '../../../modules/values/text.ts';
import { isDict, type Value } from '../../../modules/values/value.ts';
import { placeOfValue } from '../../../modules/values/yaml/places.ts';
import type { Task } from '../../playbook/model.ts';
import { TemplateText } from '../../template/authored.ts';
import { documentsOf, literalDocumentsOf } from './documents.ts';

/** A file beside the task, if there is one of that name. */
type Open = (folder: 'files' | 'templates', name: string) => Source | undefined;

const LOOKUP =
  /^\s*\{\{\s*(?:lookup|query|q)\(\s*(['"])(?:ansible\.builtin\.)?(file|template)\1\s*,\s*(['"])([^'"{]+)\3\s*\)(?:\s*\|\s*(?:from_yaml|from_yaml_all|list))*\s*\}\}\s*$/;

/** The manifests of a Kubernetes task that can be seen without running it. For a task with none, one that is empty. */
export function manifestsOf({ args }: Task, open: Open): Value[] {
  const file = (folder: 'files' | 'templates', name: Value | undefined): Value[] => {
    const source = typeof name === 'string' ? open(folder, name) : undefined;
    if (!source) return [];
    return folder === 'files' ? documentsOf(source) : literalDocumentsOf(source);
  };
  const templates = [args.get('template') ?? []].flat();
  const name = ['definition', 'resource_definition', 'inline'].find((key) => args.has(key));
  if (args.has('src')) return file('files', args.get('src'));
  // A template with options may have delimiters of its own.
  if (args.has('template'))
    return templates.flatMap((entry) =>
      file('templates', isDict(entry) && entry.size === 1 ? entry.get('path') : entry),
    );
  const definition = name === undefined ? new Map() : (args.get(name) ?? null);
  if (typeof definition !== 'string' && !(definition instanceof TemplateText)) return [definition];
  const [, , lookup, , path] = LOOKUP.exec(str(definition)) ?? [];
  if (lookup) return file(lookup === 'file' ? 'files' : 'templates', path);
  const place = placeOfValue(args, name ?? '');
  const block = place && blockAt(place.source, place.offset);
  return block ? literalDocumentsOf(block) : [];
}

/** A `|` block alone in an otherwise blank file, so that its lines and columns are the task's. */
function blockAt({ name, text }: Source, offset: number): Source | undefined {
  const header = /\|[-+]?[ \t]*(?:#.*)?\r?\n(?:[ \t]*\r?\n)*/y;
  header.lastIndex = text.lastIndexOf('|', offset);
  const start = header.exec(text) && header.lastIndex;
  if (!start || (start < offset && text.slice(start, offset).trim() !== '')) return undefined;
  const [indent = ''] = /^ */.exec(text.slice(start, start + 1000)) ?? [];
  const [block = ''] = new RegExp(`^(?:(?:${indent}.*|[ \\t]*)(?:\\r?\\n|$))+`).exec(text.slice(start)) ?? [];
  // A document's marker must start its line, and what follows the marker on that line is blank.
  const body = block.replace(/^( +)---(?=\s*$)/gm, '---$1');
  return { name, text: text.slice(0, start).replace(/[^\r\n]/g, ' ') + body };
}
