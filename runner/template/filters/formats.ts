import { Bytes } from '../../../modules/values/bytes.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { dumpJson, type JsonStyle } from '../../../modules/values/json-dump.ts';
import { parseValue } from '../../../modules/values/json-parse.ts';
import { lineAndColumn } from '../../../modules/values/place.ts';
import { str } from '../../../modules/values/text.ts';
import { Float, isDict, isTruthy, typeName, type Value } from '../../../modules/values/value.ts';
import { dumpYaml, TaggedBlock } from '../../../modules/values/yaml/dump.ts';
import { loadYamlDocuments } from '../../../modules/values/yaml/load.ts';
import { withForced } from '../evaluate/forced.ts';
import { after } from '../evaluate/pending.ts';
import { bare, withMembers } from '../marked-text.ts';
import { iterate } from '../operators/sequence.ts';
import type { Filter, Named } from '../plugins.ts';
import { type Bound, bind, withSignature } from '../signature.ts';
import { OMIT } from '../undefined.ts';
import { vaultKeys } from '../vault-keys.ts';
import { VaultText } from '../vault-text.ts';
import {
  bytesOf,
  decodeText,
  type Filters,
  keepingMarks,
  optionalFlag,
  optionalInteger,
  textOf,
  wrongType,
} from './arguments.ts';

const JSON_OPTIONS = {
  indent: null,
  sort_keys: false,
  separators: null,
  ensure_ascii: true,
  allow_nan: true,
  skipkeys: false,
  check_circular: true,
  vault_to_text: true,
  preprocess_unsafe: true,
};

const YAML_OPTIONS = {
  indent: null,
  width: null,
  default_flow_style: null,
  default_style: null,
  sort_keys: true,
  explicit_start: null,
  explicit_end: null,
  line_break: null,
  encoding: null,
  canonical: null,
};

export const formatFilters: Filters = {
  to_json: withSignature({ profile: null, ...JSON_OPTIONS }, (input, options) => {
    if (options.profile === null || options.profile === 'tagless') return toJson(input, options);
    throw new InputError("the only profile is 'tagless'; give other options by name, as in to_json(indent=2)");
  }),
  to_nice_json: withSignature({ ...JSON_OPTIONS, indent: 4, sort_keys: true }, (input, options) =>
    toJson(input, { ...options, separators: [',', ': '] }),
  ),
  from_json: withSignature({}, (input) => {
    const text = input instanceof Bytes ? decodeText(input.buffer) : input;
    if (typeof text !== 'string') throw wrongType('the JSON object must be str or bytes', input);
    return readingText(() => parseValue(text.replace(/^\ufeff/, '')));
  }),
  to_yaml: yamlFilter((_ignored, named) => bind(YAML_OPTIONS, [], named)),
  to_nice_yaml: yamlFilter((args, named) =>
    bind({ ...YAML_OPTIONS, indent: 4, default_flow_style: false }, args, named),
  ),
  from_yaml: withSignature({}, (input) => {
    if (typeof input !== 'string') return input;
    const [document = null, ...more] = readYaml(input);
    if (more.length === 0) return document;
    throw new InputError(`expected a single document, but found ${more.length + 1}; use from_yaml_all`);
  }),
  from_yaml_all: withSignature({}, (input) => (typeof input === 'string' ? readYaml(input) : (input ?? []))),
};

function toJson(input: Value, options: Bound<typeof JSON_OPTIONS>): string {
  const { indent, separators } = options;
  checkLeaves(input, (leaf, isKey) => {
    if (leaf === OMIT || leaf instanceof Bytes || Array.isArray(leaf)) {
      throw new InputError(`${isKey ? 'Key' : 'Object'} of type '${typeName(leaf)}' is not JSON serializable`);
    }
    if (leaf instanceof Float && !Number.isFinite(leaf.value) && !isTruthy(options.allow_nan)) {
      throw new InputError(`Out of range float values are not JSON compliant: ${str(leaf)}`);
    }
  });
  return dumpJson(input, {
    indent: typeof indent === 'string' ? indent : optionalInteger(indent),
    sortKeys: isTruthy(options.sort_keys),
    ensureAscii: isTruthy(options.ensure_ascii),
    separators: separators === null ? undefined : readSeparators(separators),
  });
}

function readSeparators(separators: Value): JsonStyle['separators'] {
  const [comma, colon, extra] = iterate(separators).map((separator) => textOf(separator, 'a separator'));
  if (comma === undefined || colon === undefined || extra !== undefined) {
    throw new InputError('separators must be two strings: one between items, one after a key');
  }
  return [comma, colon];
}

/** Calls `check` on each key and member that is no plain scalar, at any depth. */
function checkLeaves(value: Value, check: (leaf: Value, isKey: boolean) => void): void {
  if (typeof value !== 'object' || value === null) return;
  if (isDict(value)) for (const key of value.keys()) if (typeof key === 'object') check(key, true);
  if (Array.isArray(value) || isDict(value)) for (const member of value.values()) checkLeaves(member, check);
  else check(value, false);
}

function yamlFilter(readOptions: (args: Value[], named: Named) => Bound<typeof YAML_OPTIONS>): Filter {
  return keepingMarks((input, args, named, { values }) =>
    after(values.forceHeld(input), (rendered) =>
      withForced(args, named, values, (rest, options) =>
        writeYaml(withCiphertext(rendered), readOptions(rest, options)),
      ),
    ),
  );
}

function withCiphertext(value: Value): Value {
  if (value instanceof VaultText) return new TaggedBlock('!vault', value.sealed);
  const [written, keys] = [withMembers(bare(value), withCiphertext), isDict(value) && vaultKeys.get(value)];
  if (!keys || !isDict(written)) return written;
  return new Map(
    Array.from(written, ([key, member]) => {
      const vault = keys.get(key);
      return [vault ? new TaggedBlock('!vault', vault.sealed, key) : key, member];
    }),
  );
}

function writeYaml(input: Value, options: Bound<typeof YAML_OPTIONS>): Value {
  checkLeaves(input, (leaf) => {
    if (leaf === OMIT) throw new InputError('cannot represent `omit` in YAML');
  });
  const text = dumpYaml(input, {
    indent: optionalInteger(options.indent),
    width: optionalInteger(options.width),
    defaultFlowStyle: optionalFlag(options.default_flow_style),
    defaultStyle: str(options.default_style),
    sortKeys: isTruthy(options.sort_keys),
    explicitStart: isTruthy(options.explicit_start),
    canonical: isTruthy(options.canonical),
    explicitEnd: isTruthy(options.explicit_end),
  });
  const { line_break: lineBreak, encoding } = options;
  const broken = lineBreak === '\r\n' || lineBreak === '\r' ? text.replaceAll('\n', lineBreak) : text;
  return encoding === null ? broken : new Bytes(bytesOf(broken, textOf(encoding, 'encoding')));
}

function readYaml(text: string): Value[] {
  return readingText(() => loadYamlDocuments({ name: 'YAML', text }));
}

/** Moves a parser's place into its message, so that the error points at the template and quotes no data. */
function readingText<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError) || !error.place) throw error;
    const { line, column } = lineAndColumn(error.place);
    throw new InputError(`${error.message}, at line ${line}, column ${column} of the input`);
  }
}
