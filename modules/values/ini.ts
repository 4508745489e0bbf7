import { InputError, messageOf } from './errors.ts';
import type { Source } from './place.ts';
import type { Dict } from './value.ts';

/** A key without a value has `null`. */
export type Section = Map<string, string | null>;

export interface IniDialect {
  /** Gives a key the form in which it is stored: lower case, unless this is given. */
  readonly fold?: (key: string) => string;
  readonly allowNoValue?: boolean;
  /** The section of keys that come before any header. */
  readonly firstSection?: string | undefined;
  /** ` ;` starts a comment, and a section or key may be repeated, as in Python 2. */
  readonly lenient?: boolean;
}

const MAX_REFERENCE_DEPTH = 10;
const MAX_VALUE_LENGTH = 1024 * 1024;

/** Reads as Python 3's `configparser`. INI libraries strip quotes and comments from values, which it does not. */
export function parseIni(source: Source, dialect: IniDialect = {}): Map<string, Section> {
  const { fold = (key) => key.toLowerCase(), allowNoValue, firstSection, lenient } = dialect;
  const sections = new Map<string, Section>([['DEFAULT', new Map()]]);
  const open = (name: string): Section => {
    const opened = sections.get(name) ?? new Map();
    sections.set(name, opened);
    return opened;
  };
  let section = firstSection === undefined ? undefined : open(firstSection);
  let last: { key: string; indent: number; breaks: string } | undefined;
  for (const { 1: line = '', index: offset } of source.text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    const fail = (problem: string): InputError => new InputError(problem, { source, offset });
    const [text, indent] = [
      (lenient ? line.replace(/\s;.*/, '') : line).trim(),
      line.replace(/^\ufeff/, '').search(/\S/),
    ];
    if (last && text === '') last.breaks += '\n';
    if (text === '' || /^[#;]/.test(text)) continue;
    const header = /^\[(.+)\]/.exec(text)?.[1];
    if (section && last && indent > last.indent) {
      section.set(last.key, `${section.get(last.key) ?? ''}${last.breaks}${text}`);
      last.breaks = '\n';
    } else if (header !== undefined) {
      if (!lenient && header !== 'DEFAULT' && sections.has(header))
        throw fail(`the section '${header}' is there twice`);
      [section, last] = [open(header), undefined];
    } else {
      if (!section) throw fail('expected a [section] before the first key');
      const split = text.search(/[=:]/);
      if (split === 0 || (split < 0 && !allowNoValue)) throw fail('expected KEY = VALUE');
      const key = fold(split < 0 ? text : text.slice(0, split).trimEnd());
      if (!lenient && section.has(key)) throw fail(`Duplicate option in '${source.name}': '${key}'`);
      section.set(key, split < 0 ? null : text.slice(split + 1).trimStart());
      last = { key, indent, breaks: '\n' };
    }
  }
  return sections;
}

/** Each section with the keys of `[DEFAULT]`, and with its references replaced. A value that has none is left alone. */
export function iniToDict(source: Source, dialect: IniDialect): Dict {
  const sections = parseIni(source, dialect);
  const shared = sections.get('DEFAULT') ?? [];
  sections.delete('DEFAULT');
  const expand = (entries: Section): Dict => {
    const find = (key: string): string | null | undefined => entries.get(key.toLowerCase());
    return new Map(
      Array.from(entries, ([key, value]) => [
        key,
        /%[%(]/.test(value ?? '') ? interpolate(key, find) : value === '""' ? '' : value,
      ]),
    );
  };
  try {
    return new Map(Array.from(sections, ([name, own]) => [name, expand(new Map([...shared, ...own]))]));
  } catch (error) {
    throw new InputError(messageOf(error), { source, offset: 0 });
  }
}

/** A key's value, with `%(other)s` and `%%` replaced. */
export function interpolate(key: string, find: (key: string) => string | null | undefined): string {
  const done = new Map<string, string>();
  const expand = (name: string, depth: number): string => {
    const value = find(name);
    if (typeof value !== 'string') throw new InputError(`'${key}' refers to '${name}', which has no value`);
    if (depth > MAX_REFERENCE_DEPTH) throw new InputError(`'${key}' refers to itself, or through too many other keys`);
    let length = value.length;
    return value.replace(/%(?:%|\(([^)]+)\)s)?/g, (written, other?: string) => {
      if (written === '%') throw new InputError(`in '${name}', '%' must be followed by '%' or '(name)s'`);
      if (other === undefined) return '%';
      const text = done.get(other) ?? expand(other, depth + 1);
      done.set(other, text);
      length += text.length;
      if (length > MAX_VALUE_LENGTH)
        throw new InputError(`'${key}' grows past the limit of ${MAX_VALUE_LENGTH} characters`);
      return text;
    });
  };
  return expand(key, 0);
}
