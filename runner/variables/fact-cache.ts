import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomName } from '../../modules/sdk/files/temporary.ts';
import type { Session } from '../../modules/sdk/session.ts';
import { InputError, messageOf } from '../../modules/values/errors.ts';
import type { Dict } from '../../modules/values/value.ts';
import type { Project } from '../playbook/context.ts';
import type { Warn } from '../playbook/files.ts';
import { isFile } from '../playbook/paths.ts';
import type { Settings } from '../settings/settings.ts';
import { secretsOf } from '../vault/secrets.ts';
import { type FactFormat, factFormat } from './fact-format.ts';

/** The cache that the settings ask for. */
export function openFactCache(
  { settings, files, warn }: Pick<Project, 'settings' | 'files' | 'warn'>,
  session: Session,
  isReadOnly: boolean,
): FactCache | undefined {
  if (!/^(ansible\.\w+\.)?jsonfile$/.test(settings.factCaching)) return undefined;
  const format = factFormat(settings.ansibleVersion, secretsOf(session), files);
  if (settings.factCacheFolder) return new FactCache(settings.factCacheFolder, settings, isReadOnly, warn, format);
  warn('facts are not cached: jsonfile needs a folder in fact_caching_connection');
  return undefined;
}

/** `fact_caching = jsonfile`: a file of facts for each host, which Ansible reads and writes too. */
export class FactCache {
  constructor(
    private readonly folder: string,
    private readonly settings: Settings,
    private readonly isReadOnly: boolean,
    private readonly warn: Warn,
    private readonly format: FactFormat,
  ) {}

  read(host: string): Dict | undefined {
    const path = this.pathOf(host);
    const { factCacheSeconds } = this.settings;
    if (!isFile(path)) return undefined;
    if (factCacheSeconds > 0 && Date.now() - statSync(path).mtimeMs > factCacheSeconds * 1000) return undefined;
    try {
      return this.format.read(readFileSync(path, 'utf8'));
    } catch (error) {
      throw new InputError(`the cached facts in ${path} cannot be read: ${messageOf(error)}. Use --flush-cache.`);
    }
  }

  write(host: string, facts: Dict): void {
    if (this.isReadOnly) return;
    const staged = join(this.folder, `.playshift-${randomName()}`);
    try {
      mkdirSync(this.folder, { recursive: true });
      // Facts hold the environment, and any vault's text that was cached.
      writeFileSync(staged, this.format.write(facts), { mode: 0o600 });
      renameSync(staged, this.pathOf(host));
    } catch (error) {
      this.warn(`facts cannot be cached in ${this.folder}: ${messageOf(error).split(',')[0]}`);
    }
  }

  remove(host: string): void {
    const path = this.pathOf(host);
    if (!this.isReadOnly && isFile(path)) rmSync(path);
  }

  /** A host's name may come from a result, so it never leads out of the folder. */
  private pathOf(host: string): string {
    return join(this.folder, this.settings.factCachePrefix + this.format.fileName(host.replaceAll('/', '%2F')));
  }
}
