import { type Dict, dictOf, type Value } from '../../modules/values/value.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { PlaybookFiles, Warn } from '../playbook/files.ts';
import type { PlayFrame } from '../playbook/model.ts';
import type { Settings } from '../settings/settings.ts';
import type { TemplateSurroundings, Variables } from '../template/plugins.ts';
import { Templar } from '../template/templar.ts';
import type { HostState } from './host-state.ts';
import type { HostStates } from './host-states.ts';
import { InventoryVariables } from './inventory.ts';
import { computedLayer, type Layer, LayeredVariables } from './layers.ts';
import { hostMagic, searchPath, type TaskSubject, taskMagic } from './magic.ts';
import { exportedVars, roleChain, roleDefaults, roleVars } from './roles.ts';
import { VarsFiles } from './vars-files.ts';
import { VariableView } from './views.ts';

export interface StoreOptions {
  readonly settings: Settings;
  readonly files: PlaybookFiles;
  readonly extraVars: readonly Dict[];
  readonly states: HostStates;
  /** The magic variables that hold for the whole run. */
  readonly constants: Layer;
  readonly surroundings: Omit<TemplateSurroundings, 'variables' | 'searchPath' | 'baseDirectory'>;
}

export interface Subject extends TaskSubject {
  /** Absent while a playbook loads, and for a play's own keywords. */
  readonly host?: string | undefined;
  /** Facts set by earlier items of the running loop. */
  readonly pending?: Dict | undefined;
  /** In place of the run's own, for a task whose warnings are hidden. */
  readonly warn?: Warn | undefined;
}

/** Every variable of a run, put in Ansible's order of precedence. */
export class VariableStore {
  /** Sought just before what tasks have stored, and so told of each name that may be among that. */
  watcher: Layer[] = [];
  private fromInventory: InventoryVariables;
  private readonly varsFiles: VarsFiles;

  constructor(
    inventory: Inventory,
    private readonly options: StoreOptions,
  ) {
    this.fromInventory = new InventoryVariables(inventory, options.files);
    this.varsFiles = new VarsFiles(options.files, options.surroundings.env);
  }

  get inventory(): Inventory {
    return this.fromInventory.inventory;
  }

  set inventory(inventory: Inventory) {
    this.fromInventory = new InventoryVariables(inventory, this.options.files);
  }

  state(host: string): HostState {
    return this.options.states.of(host);
  }

  templar(subject: Subject, variables: Variables): Templar {
    const { cwd, env, signal, session, settings, foreignPlugins, readFile, warn } = this.options.surroundings;
    const baseDirectory = subject.play.folder;
    // Spelt out, like other objects made for each task: on Node 20, spreading one and adding keys is many times slower.
    return new Templar({
      variables,
      searchPath: searchPath(subject),
      baseDirectory,
      cwd,
      env,
      signal,
      session,
      settings,
      foreignPlugins,
      readFile,
      warn: subject.warn ?? warn,
    });
  }

  async templarFor(subject: Subject): Promise<Templar> {
    return this.templar(subject, await this.variablesFor(subject));
  }

  async variablesFor(subject: Subject): Promise<LayeredVariables> {
    const { play, scope, host, pending } = subject;
    const { role } = scope;
    const chain = roleChain(role);
    const parents = chain.slice(0, -1);
    const weak: Layer[] = [
      ...play.publicRoles.flatMap((used) => roleDefaults(used)),
      ...(role ? roleDefaults(role, parents) : []),
      ...(host === undefined ? [] : this.inventoryAndFacts(host, play)),
      ...play.vars,
    ];
    const magic = [...this.options.extraVars, ...this.magicFor(subject), taskMagic(subject)];
    const state = host === undefined ? undefined : this.state(host);
    const stored = state ? [state.included, state.assigned] : [];
    if (play.source.has('vars_files'))
      await this.varsFiles.add(weak, play, state, () =>
        this.templar(subject, this.layered([...weak, ...stored, ...magic])),
      );
    const views = dictOf({});
    const variables = this.layered([
      ...(host === undefined ? [] : [dictOf({ ansible_host: host, ansible_connection: this.connectionOf(subject) })]),
      ...weak,
      ...play.publicRoles.flatMap(exportedVars),
      ...(role ? roleVars(role, parents) : []),
      ...scope.vars,
      ...stored,
      ...this.watcher,
      ...(pending ? [pending] : []),
      ...chain.map(({ params }) => params),
      ...scope.params,
      ...magic,
      views,
    ]);
    views.set('hostvars', this.hostvars(subject)).set('vars', this.view('vars', subject, variables));
    return variables;
  }

  /** A delegated task's variables, and an engine with those of the host that it is delegated to. */
  async delegate(
    subject: Subject,
    own: LayeredVariables,
    name: string,
  ): Promise<{ variables: LayeredVariables; target: Templar }> {
    const host = (this.inventory.find(name) ?? this.inventory.withAddress(name))?.name ?? name;
    const theirs = await this.variablesFor({ ...subject, host });
    const target = this.templar(subject, theirs);
    const view = this.view(
      `ansible_delegated_vars['${name}']`,
      subject,
      theirs.with(dictOf({ inventory_hostname: subject.host ?? null })),
    );
    const reached: Dict = new Map();
    // One that cannot be rendered is an error only where it is used.
    for (const key of ['ansible_host', 'ansible_connection'])
      reached.set(key, (await target.variable(key).catch(() => theirs.get(key))) ?? null);
    return { variables: own.over(reached).with(dictOf({ ansible_delegated_vars: new Map([[name, view]]) })), target };
  }

  private connectionOf({ scope }: Subject): Value {
    return scope.keywords.get('connection')?.value ?? this.options.settings.connection;
  }

  private layered(layers: readonly Layer[]): LayeredVariables {
    return new LayeredVariables(layers, this.options.settings.hashBehaviour === 'merge');
  }

  private inventoryAndFacts(host: string, play: PlayFrame): Layer[] {
    const state = this.state(host);
    const layers: Layer[] = [...this.fromInventory.layers(host, play.folder), computedLayer(FACTS, state)];
    return this.options.settings.injectFacts ? [...layers, state.facts] : layers;
  }

  private magicFor({ play, host }: Subject): Layer[] {
    const { inventory } = this;
    const shared = [this.options.constants, computedLayer(SHARED_MAGIC, { inventory, play })];
    return host === undefined ? shared : [...shared, hostMagic(host, inventory)];
  }

  private hostvars(subject: Subject): VariableView {
    const ofHost = (name: string): VariableView | undefined => {
      const host = this.inventory.find(name)?.name;
      if (host === undefined) return undefined;
      const { included, assigned } = this.state(host);
      const layers = [
        ...this.inventoryAndFacts(host, subject.play),
        included,
        assigned,
        ...this.watcher,
        ...this.options.extraVars,
      ];
      const variables = this.layered([...layers, ...this.magicFor({ ...subject, host }), dictOf({ hostvars: all })]);
      return this.view(`hostvars['${host}']`, subject, variables);
    };
    const all = new VariableView('hostvars', () => this.inventory.hosts.keys(), ofHost);
    return all;
  }

  private view(label: string, subject: Subject, variables: LayeredVariables): VariableView {
    let templar: Templar | undefined;
    return new VariableView(
      label,
      () => [...variables.names()].filter((name) => name !== 'vars' && name !== 'hostvars'),
      (name) => {
        templar ??= this.templar(subject, variables);
        return name === 'hostvars' ? variables.get(name) : templar.sharedVariable(name);
      },
    );
  }
}

const FACTS = new Map([['ansible_facts', (state: HostState): Value => state.namespacedFacts]]);

const SHARED_MAGIC = new Map<string, (subject: { inventory: Inventory; play: PlayFrame }) => Value>([
  ['groups', ({ inventory }) => inventory.membership()],
  ['playbook_dir', ({ play }) => play.folder],
]);
