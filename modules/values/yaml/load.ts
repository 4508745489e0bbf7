import { type Event, parseEvents, YAMLException } from '#generated/yaml-parser.js';
import { InputError } from '../errors.ts';
import type { Source } from '../place.ts';
import { MAX_NESTING, type Value } from '../value.ts';
import { Composer, type YamlOptions } from './compose.ts';

/** The longest YAML text, in characters. */
export const MAX_YAML_LENGTH = 64 * 1024 * 1024;

/** Every document of a YAML 1.1 text. An empty document is `null`. */
export function loadYamlDocuments(source: Source, options: YamlOptions = {}): Value[] {
  return new Composer(source, parseYaml(source), options).documents();
}

/** The one document of a text, or `null`. Empty documents around it do not count. */
export function loadYaml(source: Source, options: YamlOptions = {}): Value {
  return onlyDocument(loadYamlDocuments(source, options), source);
}

export function onlyDocument(all: readonly Value[], source: Source): Value {
  const documents = all.filter((document) => document !== null);
  if (documents.length > 1) {
    throw new InputError(`expected one YAML document, but found ${documents.length}`, { source, offset: 0 });
  }
  return documents[0] ?? null;
}

export function parseYaml(source: Source): Event[] {
  if (source.text.length > MAX_YAML_LENGTH) {
    throw new InputError(`${source.name} is longer than the limit of ${MAX_YAML_LENGTH} characters of YAML`);
  }
  try {
    return parseEvents(source.text, { maxDepth: MAX_NESTING });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const offset = error.mark?.position ?? 0;
    // The parser quotes what it takes for a tag, which may be a password.
    const reason = error.reason.replace(/(?<=such characters): .*| ".*"(?= tag handle|$)/s, '');
    throw new InputError(`invalid YAML: ${reason}${unseenCause(source.text, offset)}`, { source, offset });
  }
}

/** What pasting from a web page leaves behind. The parser stumbles there or on a later line. */
function unseenCause(text: string, offset: number): string {
  const before = text.slice(0, offset + 1);
  if (/^```/m.test(text.slice(0, offset + 3))) return ". The text has Markdown's ``` line in it";
  return /[:-]\u00a0|^ *\u00a0/m.test(before) ? '. A no-break space (U+00A0) stands where YAML needs a space' : '';
}
