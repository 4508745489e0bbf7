import { readFileSync } from 'node:fs';
import { InputError, messageOf } from '../../modules/values/errors.ts';
import type { Place, Source } from '../../modules/values/place.ts';
import { repr } from '../../modules/values/text.ts';
import { type Dict, isDict, typeName, type Value } from '../../modules/values/value.ts';
import { loadYaml } from '../../modules/values/yaml/load.ts';
import { authored } from '../template/authored.ts';
import { VaultText } from '../template/vault-text.ts';
import { isVault } from '../vault/cipher.ts';
import type { Keyring } from '../vault/keyring.ts';
import { PlaybookError } from './errors.ts';
import { jsonFloats } from './json-floats.ts';

/** Sources that came out of a vault or the command line, which no error may quote. */
export const secretSources = new WeakSet<Source>();

export type Warn = (message: string, place?: Place) => void;

/** Reads playbooks and variable files: decrypted, parsed once, with their text marked as templates. */
export class PlaybookFiles {
  /** For `check`: sees each variable file, and takes its error so that loading goes on without it. */
  inspector: { onVariables(variables: Dict): void; onError(error: unknown): void } | undefined;
  private readonly parsed = new Map<string, { readonly bytes: Buffer; readonly value: Value }>();

  constructor(
    private readonly keyring: Keyring,
    private readonly warn: Warn,
    private readonly duplicateKeys = 'warn',
  ) {}

  readonly read = (path: string): Buffer => this.unlock(path, readBytes(path));

  /** A task may have rewritten the file, so it is read each time and parsed again if it differs. */
  load(path: string, place?: Place): Value {
    const bytes = readBytes(path, place);
    const known = this.parsed.get(path);
    if (known?.bytes.equals(bytes)) return known.value;
    const value = this.parse(this.sourceOf(path, bytes));
    this.parsed.set(path, { bytes, value });
    return value;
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
    try {
      return loadYaml(source, {
        places: true,
        text: jsonFloats(source, authored),
        vault: (text, place) => new VaultText(text, this.keyring, place),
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
    const source = { name: path, text: new TextDecoder().decode(this.unlock(path, bytes)) };
    if (isVault(bytes)) secretSources.add(source);
    if (source.text.includes('\0')) throw new PlaybookError(`${path} is not UTF-8 text: it may be saved as UTF-16`);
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
