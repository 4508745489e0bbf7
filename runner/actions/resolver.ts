import type { Session } from '../../modules/sdk/session.ts';
import { didYouMean } from '../../modules/sdk/suggest.ts';
import type { Place } from '../../modules/values/place.ts';
import type { RunEvent } from '../execute/events.ts';
import type { Collections } from '../playbook/collections.ts';
import { PlaybookError } from '../playbook/errors.ts';
import type { Scope } from '../playbook/model.ts';
import type { Settings, Surroundings } from '../settings/settings.ts';
import type { Filter, ForeignPlugins, Lookup, Test } from '../template/plugins.ts';
import type { PluginKind } from '../template/registry.ts';
import { alwaysOurs, NATIVE_ACTIONS } from './native.ts';
import type { Bridge } from './python/bridge.ts';
import { declaredNames } from './python/declared.ts';
import { Finder, type Trail } from './python/finder.ts';
import { OwnPlugins } from './python/folders.ts';
import { INSTALL_ANSIBLE } from './python/installed.ts';
import { styleOf } from './python/style.ts';
import type { ActionResolver, ResolvedAction } from './resolved.ts';

export interface ResolverOptions extends Surroundings {
  readonly settings: Settings;
  readonly collections: Collections;
  readonly vaultPasswords: readonly string[];
  readonly session: Session;
  readonly signal: AbortSignal;
  emit(event: RunEvent): void;
  warn(message: string): void;
}

/** Parts of the playbook language, which no plugin can replace. */
const STATEMENT = /^(meta|(include|import)_(tasks|role))$/;

/** Finds what the name of a module, filter, test or lookup stands for. Only using a plugin starts Python. */
export class Resolver implements ActionResolver, ForeignPlugins {
  private readonly own: OwnPlugins;
  private readonly finder: Finder;
  private bridge: Promise<Bridge> | undefined;
  private ownNames: Partial<Record<PluginKind, ReadonlySet<string>>> = {};
  private readonly actions = new Map<string, ResolvedAction>();
  private readonly filters = new Map<string, Promise<Filter | undefined>>();
  private readonly tests = new Map<string, Promise<Test | undefined>>();
  private readonly lookups = new Map<string, Promise<Lookup | undefined>>();

  constructor(private readonly options: ResolverOptions) {
    this.own = new OwnPlugins(options.settings);
    const isOurs = (kind: string, name: string): boolean => kind === 'module' && NATIVE_ACTIONS.has(name);
    this.finder = new Finder(this.own, options.collections, options.env, isOurs);
  }

  async resolve(written: string, { collections }: Scope, place: Place | undefined): Promise<ResolvedAction> {
    const key = `${written} ${collections}`;
    const action = this.actions.get(key) ?? this.findAction(written, collections, place);
    this.actions.set(key, action);
    return action;
  }

  isNative(written: string): boolean {
    return NATIVE_ACTIONS.has(written);
  }

  addFolder(folder: string): void {
    if (this.own.folders.has(folder)) return;
    this.own.addFolder(folder);
    this.ownNames = {};
    for (const known of [this.actions, this.filters, this.tests, this.lookups]) known.clear();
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

  private findAction(written: string, searched: readonly string[], place: Place | undefined): ResolvedAction {
    const short = written.replace(/^ansible\.legacy\./, '');
    const native = NATIVE_ACTIONS.get(short);
    if (native && !this.isReplaced(native, short, short === written ? searched : [])) return native;
    const trail = this.finder.find('module', written, searched);
    if (!trail.found) {
      const hint = didYouMean(written, [...NATIVE_ACTIONS.keys(), ...this.finder.moduleNames(written)]);
      const advice = trail.advice ? ` ${trail.advice}` : '';
      throw new PlaybookError(`couldn't resolve module/action '${written}'.${hint}${advice}`, place);
    }
    const action = NATIVE_ACTIONS.get(trail.names.at(-1) ?? '') ?? this.foreignAction(written, trail, native);
    if (action.family === 'python' && !this.finder.ansible)
      throw new PlaybookError(
        `The module '${written}' is written in Python and needs Ansible. ${INSTALL_ANSIBLE}`,
        place,
      );
    return action;
  }

  private isReplaced({ name, family }: ResolvedAction, written: string, searched: readonly string[]): boolean {
    if (written.includes('.') || alwaysOurs(written) || STATEMENT.test(name)) return false;
    return (
      this.own.files('action').has(written) ||
      (family !== 'action' && this.own.files('module').has(written)) ||
      searched.some((collection) => this.finder.holds(collection, written))
    );
  }

  private foreignAction(written: string, { names, file }: Trail, replaced: ResolvedAction | undefined): ResolvedAction {
    const action = {
      name: replaced?.name ?? names.at(-1) ?? written,
      names: [written, ...names, ...names.map((name) => name.replace(/^\w+\.\w+\./, ''))],
      needsConnection: replaced?.needsConnection ?? true,
    };
    const style = file ? styleOf(file) : 'python';
    if (!file || style === 'python')
      return {
        ...action,
        family: 'python',
        run: async (args, context) => (await this.python()).runAction(args, context),
      };
    return {
      ...action,
      family: 'program',
      run: async (args, context) => (await import('./python/programs.ts')).runProgramModule(file, style, args, context),
    };
  }

  private python(): Promise<Bridge> {
    this.bridge ??= import('./python/bridge.ts').then(({ Bridge }) => new Bridge(this.finder, this.options));
    return this.bridge;
  }
}
