import { InputError, type Source } from '../../values/place.ts';
import type { Dict } from '../../values/value.ts';

type Options = Map<string, string>;

/** Reads the INI dialect of Python's ConfigParser: `=` or `:`, continued lines, `[DEFAULT]` and `%(name)s`. */
export function parseIniFacts(source: Source): Dict {
  const sections = new Map<string, Options>();
  let options: Options | undefined;
  let option: string | undefined;
  for (const { 0: line, index: offset } of source.text.matchAll(/[^\r\n]+/g)) {
    if (/^\s*(?:[#;]|$)/.test(line)) continue;
    const header = /^\[([^\]]+)\]/.exec(line)?.[1];
    const split = line.search(/[=:]/);
    if (options && option !== undefined && /^\s/.test(line)) {
      options.set(option, `${options.get(option)}\n${line.trim()}`);
    } else if (header !== undefined) {
      options = sections.get(header) ?? new Map();
      sections.set(header, options);
      option = undefined;
    } else if (options && split > 0) {
      option = line.slice(0, split).trim().toLowerCase();
      const value = (line.slice(split + 1).split(/\s;/, 1)[0] ?? '').trim();
      options.set(option, value === '""' ? '' : value);
    } else {
      throw new InputError(`expected ${options ? 'NAME = VALUE' : 'a JSON object or a [role] line'}`, {
        source,
        offset,
      });
    }
  }
  const shared = sections.get('DEFAULT') ?? [];
  sections.delete('DEFAULT');
  return new Map(Array.from(sections, ([role, own]) => [role, interpolate(new Map([...shared, ...own]), source)]));
}

const MAX_REFERENCE_DEPTH = 10;
const MAX_VALUE_LENGTH = 1024 * 1024;

function interpolate(options: Options, source: Source): Dict {
  const expanded: Options = new Map();
  const expand = (name: string, depth: number): string => {
    const refuse = (cause: string): InputError => new InputError(`%(${name})s ${cause}`, { source, offset: 0 });
    const known = expanded.get(name);
    const raw = options.get(name);
    if (known !== undefined) return known;
    if (raw === undefined) throw refuse('names no option of its section');
    if (depth > MAX_REFERENCE_DEPTH) throw refuse(`is more than ${MAX_REFERENCE_DEPTH} references deep`);
    const value = raw.replace(/%%|%\(([^()]+)\)s/g, (_written, other?: string) =>
      other === undefined ? '%' : expand(other.toLowerCase(), depth + 1),
    );
    if (value.length > Math.max(raw.length, MAX_VALUE_LENGTH))
      throw refuse(`grows past ${MAX_VALUE_LENGTH} characters`);
    expanded.set(name, value);
    return value;
  };
  return new Map(Array.from(options.keys(), (name) => [name, expand(name, 0)]));
}
