import { resolve } from 'node:path';
import type { Environment } from '../../modules/sdk/module.ts';
import type { Session } from '../../modules/sdk/session.ts';
import { describePlace } from '../../modules/values/place.ts';
import { type Dict, tuple, type Value } from '../../modules/values/value.ts';
import { playbookPython } from '../actions/python/installed.ts';
import { AnsiblePlugins } from '../actions/python/plugins.ts';
import { Resolver } from '../actions/resolver.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { loadInventory } from '../inventory/sources.ts';
import { Collections } from '../playbook/collections.ts';
import type { Project } from '../playbook/context.ts';
import { PlaybookFiles, type Warn } from '../playbook/files.ts';
import { describeRelease } from '../settings/ansible-version.ts';
import { type Prompt, readSettings, type Settings } from '../settings/settings.ts';
import { readExtraVars } from '../variables/extra.ts';
import { HostStates } from '../variables/host-states.ts';
import { computedLayer } from '../variables/layers.ts';
import { VariableStore } from '../variables/store.ts';
import { Keyring } from '../vault/keyring.ts';
import { readPasswordFile, readVaultPasswords } from '../vault/passwords.ts';
import { secretsOf } from '../vault/secrets.ts';
import type { RunEvent } from './events.ts';
import type { RunOptions } from './options.ts';
import { Stats } from './stats.ts';

/** One run of one or more playbooks. */
export interface Run extends Project {
  readonly options: RunOptions;
  readonly env: Environment;
  readonly signal: AbortSignal;
  readonly session: Session;
  readonly prompt: Prompt;
  readonly becomePassword: string | undefined;
  readonly extraVars: readonly Dict[];
  readonly variables: VariableStore;
  readonly states: HostStates;
  readonly stats: Stats;
  readonly plugins: AnsiblePlugins;
  /** Hosts that take no part in later plays. */
  readonly lost: Map<string, 'failed' | 'unreachable'>;
  /** How the last batch left the hosts, which gives the exit code. */
  ending: 'ok' | 'failed' | 'unreachable';
  /** What `add_host` and `group_by` did, to be done again after `refresh_inventory`. */
  readonly inventoryChanges: ((inventory: Inventory) => void)[];
  /** The name that --start-at-task is still waiting for. */
  startAt: string | undefined;
  tasksStarted: number;
  emit(event: RunEvent): void;
  readInventory(): Promise<Inventory>;
}

/** Reads the settings, passwords, inventory and extra variables. */
export async function prepareRun(options: RunOptions, session: Session): Promise<Run> {
  const { cwd = process.cwd(), env = process.env, signal = new AbortController().signal } = options;
  const { prompt = async () => undefined, onEvent: emit = () => undefined } = options;
  const where = { cwd, env, signal };
  const settings = settingsFor(options, readSettings(where), cwd);
  const warned = new Set<string>();
  const warn: Warn = (message, place) => {
    const key = message + (place ? describePlace(place) : '');
    if (!warned.has(key)) emit({ type: 'warning', message, place });
    warned.add(key);
  };
  const asked = settings.askVaultPass ? ['prompt'] : [];
  const vaultIds = [...settings.vaultIds, ...(options.vaultIds ?? []), ...settings.vaultPasswordFile, ...asked];
  const vaultPasswords = await readVaultPasswords(vaultIds, where, prompt);
  const files = new PlaybookFiles(new Keyring(vaultPasswords), session, warn, settings.duplicateKeys);
  const [passwordFile] = settings.becomePasswordFile;
  const becomePassword = settings.askBecomePass
    ? await prompt('BECOME password: ', { echo: false })
    : passwordFile && (await readPasswordFile(passwordFile, where));
  const readInventory = (): Promise<Inventory> =>
    loadInventory(settings.inventory, { ...where, files, warn }, settings);
  const inventory = await readInventory();
  const extraVars = (options.extraVars ?? []).map((entry) =>
    typeof entry === 'string' ? readExtraVars(entry, cwd, files) : entry,
  );
  secretsOf(session).add([...vaultPasswords, becomePassword ?? null]);
  const collections = new Collections(settings.collectionsPath, env, cwd);
  const plugins = new AnsiblePlugins({ ...where, settings, collections, vaultPasswords, session, signal, emit, warn });
  const caching = settings.factCaching === 'memory' ? undefined : await import('../variables/fact-cache.ts');
  const states = new HostStates(
    caching?.openFactCache({ settings, files, warn }, session, options.sparesCache ?? false),
  );
  const variables = new VariableStore(inventory, {
    settings,
    files,
    extraVars,
    states,
    constants: computedLayer(CONSTANTS, { options, settings, inventory, env }),
    surroundings: {
      env,
      signal,
      session,
      cwd,
      settings,
      readFile: files.read,
      warn,
      foreignPlugins: plugins,
    },
  });
  return {
    options,
    cwd,
    env,
    signal,
    session,
    prompt,
    settings,
    files,
    warn,
    emit,
    becomePassword,
    extraVars,
    variables,
    states,
    readInventory,
    collections,
    plugins,
    actions: new Resolver(plugins),
    staticTemplar: (play, scope) => variables.templarFor({ play, scope }),
    stats: new Stats(),
    lost: new Map(),
    ending: 'ok',
    inventoryChanges: [],
    startAt: options.startAtTask,
    tasksStarted: 0,
  };
}

function settingsFor(options: RunOptions, configured: Settings, cwd: string): Settings {
  const settings = { ...configured, ...options.settings };
  const absolute = (paths: readonly string[] = []): string[] => paths.map((path) => resolve(cwd, path));
  return {
    ...settings,
    inventory: options.inventory?.length ? [...options.inventory] : settings.inventory,
    rolesPath: [...absolute(options.rolesPath), ...settings.rolesPath],
    library: [...absolute(options.modulePath), ...settings.library],
    diff: options.diff || settings.diff,
    tags: settings.tags.length > 0 ? settings.tags : ['all'],
  };
}

type Constant = (run: {
  options: RunOptions;
  settings: Settings;
  inventory: Inventory;
  env: Environment;
}) => Value | undefined;

const CONSTANTS = new Map<string, Constant>([
  ['ansible_version', ({ settings }) => describeRelease(settings.ansibleVersion)],
  ['ansible_check_mode', ({ options }) => options.check ?? false],
  ['ansible_diff_mode', ({ settings }) => settings.diff],
  ['ansible_limit', ({ options }) => options.limit],
  ['ansible_forks', ({ settings }) => settings.forks],
  ['ansible_verbosity', ({ settings }) => settings.verbosity],
  ['ansible_run_tags', ({ settings }) => tuple(settings.tags)],
  ['ansible_skip_tags', ({ settings }) => tuple(settings.skipTags)],
  ['ansible_config_file', ({ settings }) => settings.configFile ?? null],
  ['ansible_inventory_sources', ({ inventory }) => inventory.sources],
  ['ansible_playbook_python', ({ env }) => playbookPython(env)],
]);
