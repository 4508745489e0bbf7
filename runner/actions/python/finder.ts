import { join } from 'node:path';
import type { Environment } from '../../../modules/sdk/module.ts';
import { readSource } from '../../../modules/sdk/paths.ts';
import type { Missing } from '../../../modules/values/errors.ts';
import { str } from '../../../modules/values/text.ts';
import { isDict, type Value } from '../../../modules/values/value.ts';
import { loadYaml } from '../../../modules/values/yaml/load.ts';
import { type Collections, splitFullName } from '../../playbook/collections.ts';
import { declaredNames, mayDeclare } from './declared.ts';
import { type Kind, type OwnPlugins, type PluginFiles, pluginsIn } from './folders.ts';
import { findAnsible, INSTALL_ANSIBLE, type InstalledAnsible } from './installed.ts';

/** Where a name leads. */
export interface Trail {
  /** Each full name on the way. The last is the plugin's own. */
  readonly names: readonly string[];
  readonly found: boolean;
  /** A module's file, if no action plugin stands before it. */
  readonly file?: string | undefined;
  /** The file of the action plugin that does. */
  readonly plugin?: string | undefined;
  /** Why it was not found, if more can be said than that. */
  readonly advice?: string | undefined;
  readonly remedy?: Missing['remedy'];
}

const BUILTIN = 'ansible.builtin';

/** Finds plugins where Ansible would, without starting it. */
export class Finder {
  private located: { readonly ansible: InstalledAnsible | undefined } | undefined;
  private builtinRuntime: Value | undefined;
  private readonly listings = new Map<string, PluginFiles>();

  constructor(
    readonly own: OwnPlugins,
    private readonly collections: Collections,
    private readonly env: Environment,
    /** Whether playshift has what a full name stands for, which ends a trail. */
    private readonly isOurs: (kind: Kind, name: string) => boolean,
  ) {}

  get ansible(): InstalledAnsible | undefined {
    this.located ??= { ansible: findAnsible(this.env, this.collections) };
    return this.located.ansible;
  }

  /** `searched` is the `collections` keyword. */
  find(kind: Kind, written: string, searched: readonly string[] = []): Trail {
    const short = written.replace(/^ansible\.legacy\./, '');
    if (splitFullName(short)) return this.follow(kind, short, []);
    for (const collection of short === written ? searched : []) {
      const trail = this.follow(kind, `${collection}.${short}`, []);
      if (trail.found) return trail;
    }
    return this.findOwn(kind, short) ?? this.follow(kind, `${BUILTIN}.${short}`, []);
  }

  /** Whether a collection has a module or action of this name. Its redirects are not read. */
  holds(collection: string, name: string): boolean {
    return collection !== BUILTIN && this.inCollection('module', collection, name) !== undefined;
  }

  /** The modules that a mistyped name may have meant. */
  moduleNames(written: string): string[] {
    const collection = splitFullName(written)?.collection;
    if (collection) return Array.from(this.filesOf('module', collection).keys(), (name) => `${collection}.${name}`);
    return [this.own.files('module'), this.own.files('action'), this.filesOf('module', BUILTIN)].flatMap((files) => [
      ...files.keys(),
    ]);
  }

  private findOwn(kind: Kind, name: string): Trail | undefined {
    const trail = { names: [`ansible.legacy.${name}`], found: true };
    if (kind === 'filter' || kind === 'test')
      return this.own.allFiles(kind).some((file) => mayDeclare(file, name)) ? trail : undefined;
    const plugin = kind === 'module' && this.own.files('action').get(name);
    if (plugin) return { ...trail, plugin };
    const file = this.own.files(kind).get(name) ?? this.own.files(kind).get(`_${name}`);
    if (!file) return undefined;
    const hasAction = this.isOurs(kind, `${BUILTIN}.${name}`) && this.filesOf('action', BUILTIN).has(name);
    return hasAction ? trail : { ...trail, file };
  }

  private follow(kind: Kind, fullName: string, before: readonly string[]): Trail {
    const names = [...before, fullName];
    const lost = (advice?: string, remedy: Missing['remedy'] = advice ? 'none' : undefined): Trail => ({
      names,
      found: false,
      advice,
      remedy,
    });
    const { collection, name } = splitFullName(fullName) ?? {};
    if (this.isOurs(kind, fullName)) return { names, found: true };
    if (!collection || !name) return lost();
    if (before.includes(fullName)) return lost(`Its redirects form a loop: ${names.join(', ')}.`);
    // Locating Ansible may bring to light the collections that came with it.
    if (!(this.folderOf(collection) ?? (this.ansible && this.folderOf(collection)))) {
      if (collection === BUILTIN)
        return lost(`If it is one of Ansible's own, it needs Ansible. ${INSTALL_ANSIBLE}`, 'install');
      return lost(`It needs the collection ${collection}: ansible-galaxy collection install ${collection}`, 'install');
    }
    const present = this.inCollection(kind, collection, name);
    // Ansible's own routing table is long, and names none of its own files.
    if (present && collection === BUILTIN) return { names, ...present };
    const route = this.route(kind, collection, name);
    const tombstone = at(route, 'tombstone');
    if (tombstone) return lost(`${fullName} has been removed. ${str(at(tombstone, 'warning_text') ?? '')}`.trim());
    const redirect = at(route, 'redirect');
    if (redirect) return this.follow(kind, str(redirect), names);
    const routedAction = kind === 'module' && at(this.route('action', collection, name), 'redirect');
    if (at(route, 'action_plugin') || (routedAction && collection !== BUILTIN)) return { names, found: true };
    if (present) return { names, ...present };
    if (routedAction) return this.follow(kind, str(routedAction), names);
    return lost(before.length > 0 ? `It is redirected to ${fullName}, which ${collection} does not have.` : undefined);
  }

  private inCollection(kind: Kind, collection: string, dotted: string): Omit<Trail, 'names'> | undefined {
    const below = dotted.split('.');
    const name = below.pop() ?? '';
    const files = this.filesOf(kind, collection, below);
    if (kind === 'filter' || kind === 'test') {
      const has = (file: string): boolean =>
        collection === BUILTIN ? declaredNames(file).includes(name) : mayDeclare(file, name);
      return files.has(name) || [...files.values()].some(has) ? { found: true } : undefined;
    }
    const plugin = kind === 'module' && this.filesOf('action', collection, below).get(name);
    if (plugin) return { found: true, plugin };
    return files.has(name) ? { found: true, file: files.get(name) } : undefined;
  }

  private filesOf(kind: Kind, collection: string, below: readonly string[] = []): PluginFiles {
    const root = this.folderOf(collection);
    if (!root) return new Map();
    const plugins = kind === 'module' && collection === BUILTIN ? root : join(root, 'plugins');
    const folder = join(plugins, sectionOf(kind), ...below);
    const listing = this.listings.get(folder) ?? pluginsIn(kind, folder);
    this.listings.set(folder, listing);
    return listing;
  }

  private folderOf(collection: string): string | undefined {
    return collection === BUILTIN ? this.ansible?.core : this.collections.find(collection);
  }

  private route(kind: Kind, collection: string, name: string): Value | undefined {
    if (collection === BUILTIN && this.ansible)
      this.builtinRuntime ??= loadYaml(readSource(join(this.ansible.core, 'config/ansible_builtin_runtime.yml')));
    const runtime = collection === BUILTIN ? this.builtinRuntime : this.collections.runtime(collection);
    return at(at(at(runtime, 'plugin_routing'), sectionOf(kind)), name);
  }
}

function sectionOf(kind: Kind): string {
  return kind === 'module' ? 'modules' : kind;
}

function at(parent: Value | undefined, key: string): Value | undefined {
  return isDict(parent) ? parent.get(key) : undefined;
}
