import { readFileSync } from 'node:fs';
import { maskSecrets } from '../../../modules/sdk/no-log.ts';
import { str } from '../../../modules/values/text.ts';
import type { Dict } from '../../../modules/values/value.ts';
import { TemplateText } from '../../template/authored.ts';
import type { Filter, ForeignPlugins, Lookup, Test } from '../../template/plugins.ts';
import type { PluginKind } from '../../template/registry.ts';
import type { Action } from '../action.ts';
import { readDescription } from '../built.ts';
import type { ForeignAction, ForeignActions, NoAction } from '../foreign.ts';
import { NATIVE_ACTIONS } from '../native.ts';
import type { Bridge } from './bridge.ts';
import { declaredNames } from './declared.ts';
import { Finder } from './finder.ts';
import { OwnPlugins } from './folders.ts';
import { INSTALL_ANSIBLE } from './installed.ts';
import type { PythonOptions } from './options.ts';
import { styleOf } from './style.ts';

/** The modules, filters, tests and lookups that are written for Ansible. Only using one starts Python. */
export class AnsiblePlugins implements ForeignActions, ForeignPlugins {
  private readonly own: OwnPlugins;
  private readonly finder: Finder;
  private bridge: Promise<Bridge> | undefined;
  private ownNames: Partial<Record<PluginKind, ReadonlySet<string>>> = {};
  private readonly filters = new Map<string, Promise<Filter | undefined>>();
  private readonly tests = new Map<string, Promise<Test | undefined>>();
  private readonly lookups = new Map<string, Promise<Lookup | undefined>>();

  constructor(private readonly options: PythonOptions) {
    this.own = new OwnPlugins(options.settings);
    const isOurs = (kind: string, name: string): boolean => kind === 'module' && NATIVE_ACTIONS.has(name);
    this.finder = new Finder(this.own, options.collections, options.env, isOurs);
  }

  addFolder(folder: string): boolean {
    if (this.own.folders.has(folder)) return false;
    this.own.addFolder(folder);
    this.ownNames = {};
    for (const known of [this.filters, this.tests, this.lookups]) known.clear();
    return true;
  }

  overrides(name: string, kinds: readonly ('action' | 'module')[], collections: readonly string[]): boolean {
    return (
      kinds.some((kind) => this.own.files(kind).has(name)) ||
      collections.some((collection) => this.finder.holds(collection, name))
    );
  }

  findAction(written: string, collections: readonly string[]): ForeignAction | NoAction {
    const { found, names, file, plugin, advice, remedy } = this.finder.find('module', written, collections);
    if (!found) return { found, advice, remedy, candidates: [...this.finder.moduleNames(written)] };
    const bytes = file === undefined ? undefined : readFileSync(file);
    const style = file && bytes ? styleOf(file, bytes) : 'python';
    if (file && style !== 'python') {
      const { schema, usesCluster } = readDescription(file, bytes) ?? {};
      const run: Action = async (args, context) =>
        usesCluster && !context.launcher.become && !context.jobSeconds
          ? (await import('../hosted.ts')).runHosted(file, args, context)
          : (await import('./programs.ts')).runProgramModule(file, style, args, context);
      return { found, names, family: usesCluster ? 'custom' : 'program', schema, obstacle: undefined, run };
    }
    return {
      found,
      names,
      family: 'python',
      takesFreeText: plugin !== undefined && /\bsupports_raw_params\b.*=\s*True/.test(readFileSync(plugin, 'utf8')),
      obstacle: this.finder.ansible
        ? undefined
        : `The module '${written}' is written in Python and needs Ansible. ${INSTALL_ANSIBLE}`,
      prepare: () => void this.python().then((bridge) => bridge.prepare(written)),
      run: async (args, context) => (await this.python()).runAction(args, context),
    };
  }

  original(name: string): Action | undefined {
    if (!this.finder.ansible) return undefined;
    return async (args, context) => {
      const result = await (await this.python()).runAction(args, { ...context, name: `ansible.builtin.${name}` });
      // Ansible repeats a URL with its password.
      return maskSecrets(result, new Set(str(args.get('url') ?? '').match(/(?<=^\w+:\/\/[^/:]*:)[^/]+(?=@)/)));
    };
  }

  mayProvide(kind: PluginKind, name: string): boolean {
    return this.finder.find(kind, name).found;
  }

  mayReplace(kind: PluginKind, name: string): boolean {
    this.ownNames[kind] ??= new Set(
      (kind === 'lookup' ? [...this.own.files(kind).keys()] : this.own.allFiles(kind).flatMap(declaredNames)).flatMap(
        (short) => [short, `ansible.legacy.${short}`],
      ),
    );
    return this.ownNames[kind].has(name);
  }

  /** Has Python load meanwhile, if an argument pipes into one of the user's filters. Its task reports any fault. */
  prepareFilters(args: Dict): void {
    for (const value of args.values()) {
      const names = value instanceof TemplateText ? value.text.match(/(?<=\| ?)\w+/g) : null;
      const own = names?.find((name) => this.mayReplace('filter', name));
      if (own) this.filter(own).catch(() => undefined);
    }
  }

  adviceFor(kind: PluginKind, name: string): string | undefined {
    return this.finder.find(kind, name).advice;
  }

  filter(name: string): Promise<Filter | undefined> {
    return this.plugin('filter', name, this.filters, (bridge) => bridge.filter(name));
  }

  test(name: string): Promise<Test | undefined> {
    return this.plugin('test', name, this.tests, (bridge) => bridge.test(name));
  }

  lookup(name: string): Promise<Lookup | undefined> {
    return this.plugin('lookup', name, this.lookups, (bridge) => bridge.lookup(name));
  }

  private plugin<Plugin>(
    kind: PluginKind,
    name: string,
    known: Map<string, Promise<Plugin | undefined>>,
    load: (bridge: Bridge) => Promise<Plugin | undefined>,
  ): Promise<Plugin | undefined> {
    let plugin = known.get(name);
    if (!plugin) {
      plugin = this.mayProvide(kind, name) ? this.python().then(load) : Promise.resolve(undefined);
      known.set(name, plugin);
      plugin.catch(() => known.delete(name));
    }
    return plugin;
  }

  private python(): Promise<Bridge> {
    this.bridge ??= import('./bridge.ts').then(({ Bridge }) => new Bridge(this.finder, this.options));
    return this.bridge;
  }
}
