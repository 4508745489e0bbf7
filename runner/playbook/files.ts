import { readFileSync } from 'node:fs';
import { codecFor } from '../../modules/sdk/files/encoding.ts';
import { decodeFile } from '../../modules/sdk/files/text.ts';
import type { Session } from '../../modules/sdk/session.ts';
import { InputError, messageOf } from '../../modules/values/errors.ts';
import { parseValue } from '../../modules/values/json-parse.ts';
import type { Place, Source } from '../../modules/values/place.ts';
import { repr } from '../../modules/values/text.ts';
import { type Dict, isDict, typeName, type Value } from '../../modules/values/value.ts';
import { loadYaml } from '../../modules/values/yaml/load.ts';
import { type Author, trustOf } from '../template/trust.ts';
import { VaultText } from '../template/vault-text.ts';
import { isVault } from '../vault/cipher.ts';
import type { Keyring } from '../vault/keyring.ts';
import { type Secrets, secretsOf } from '../vault/secrets.ts';
import { PlaybookError } from './errors.ts';
import { isMarkedJson, jsonFloats, readMarks } from './json.ts';

/** Sources that came out of a vault or the command line, which no error may quote. */
export const secretSources = new WeakSet<Source>();

export type Warn = (message: string, place?: Place) => void;

/** Reads playbooks and variable files: decrypted, parsed once, with their text marked as templates. */
export class PlaybookFiles {
  /** For `check`: sees each variable file, and takes its error so that loading goes on without it. */
  inspector: { onVariables(variables: Dict): void; onError(error: unknown): void } | undefined;
  /** Marks text as this run's author's. */
  readonly author: Author;
  private readonly secrets: Secrets;
  private readonly decrypted = new WeakSet<Source>();
  private readonly parsed = new Map<string, { readonly bytes: Buffer; readonly value: Value }>();

  constructor(
    private readonly keyring: Keyring,
    session: Session,
    private readonly warn: Warn,
    private readonly duplicateKeys = 'warn',
  ) {
    this.author = trustOf(session).author;
    this.secrets = secretsOf(session);
  }

  readonly read = (path: string): Buffer => {
    const bytes = readBytes(path);
    const plain = this.unlock(path, bytes);
    if (plain !== bytes) this.secrets.add(plain.toString());
    return plain;
  };

  /** A task may have rewritten the file, so it is read each time and parsed again if it differs. */
  load(path: string, place?: Place): Value {
    const bytes = readBytes(path, place);
    const known = this.parsed.get(path);
    if (known?.bytes.equals(bytes)) return known.value;
    const value = this.parse(this.sourceOf(path, bytes));
    this.parsed.set(path, { bytes, value });
    return value;
  }

  /** Whether any file that was loaded so far has such text. */
  mention(pattern: RegExp): boolean {
    return [...this.parsed.values()].some(({ bytes }) => pattern.test(bytes.toString('latin1')));
  }

  source(path: string): Source {
    return this.sourceOf(path, readBytes(path));
  }

  loadVariables(path: string, place?: Place): Dict {
    try {
      const value = this.load(path, place) ?? new Map();
      if (!isDict(value))
        throw new PlaybookError(`${path} must contain a dictionary of variables, got ${typeName(value)}`, place);
      this.inspector?.onVariables(value);
      return value;
    } catch (error) {
      if (!this.inspector) throw error;
      this.inspector.onError(error);
      return new Map();
    }
  }

  parse(source: Source): Value {
    const value = isMarkedJson(source.text) ? this.parseJson(source) : this.parseYaml(source);
    // A list is a playbook or its tasks, whose words are no secrets.
    if (this.decrypted.has(source) && isDict(value)) this.secrets.add(value);
    return value;
  }

  parseJson(source: Source, author: Author = this.author): Value {
    const place = { source, offset: 0 };
    return readMarks(parseValue(source.text, source.name), {
      text: (text) => author(text, place),
      vault: (text) => new VaultText(text, this.openValue, place),
    });
  }

  private readonly openValue = (sealed: string): string => {
    const plain = codecFor('utf-8').decode(this.keyring.open(sealed, 'a !vault value'));
    this.secrets.add(plain);
    return plain;
  };

  private parseYaml(source: Source): Value {
    try {
      return loadYaml(source, {
        places: true,
        text: jsonFloats(source, this.author),
        vault: (text, place) => new VaultText(text, this.openValue, place),
        onDuplicateKey: (key, place) => {
          const message = `Found duplicate mapping key ${repr(key)}.`;
          if (this.duplicateKeys === 'error') throw new InputError(message, place);
          if (this.duplicateKeys === 'warn') this.warn(message, place);
        },
      });
    } catch (error) {
      throw error instanceof InputError ? new PlaybookError(error.message, error.place) : error;
    }
  }

  private sourceOf(path: string, bytes: Buffer): Source {
    const source = { name: path, text: decodeFile(this.unlock(path, bytes), path) };
    if (isVault(bytes)) for (const sources of [secretSources, this.decrypted]) sources.add(source);
    if (source.text.includes('\0')) throw new PlaybookError(`${path} is not UTF-8 text: save it as UTF-8`);
    return source;
  }

  private unlock(path: string, bytes: Buffer): Buffer {
    return isVault(bytes) ? this.keyring.open(bytes.toString(), path) : bytes;
  }
}

function readBytes(path: string, place?: Place): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw new InputError(`Could not find or access '${path}': ${messageOf(error).split(',')[0]}`, place);
  }
}
