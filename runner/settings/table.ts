/** Takes the variable names after `ANSIBLE_`, the keys (`section.key`, or a key of `[defaults]`), and the default. */
type Read<Type> = (variables: string, keys: string, fallback: Type) => Type;

export interface SettingReader {
  /** A path under ~/.ansible. */
  home(path: string): string;
  readonly text: Read<string>;
  readonly boolean: Read<boolean>;
  readonly integer: Read<number>;
  readonly list: Read<string[]>;
  readonly path: Read<string | undefined>;
  readonly paths: Read<string[]>;
}

/** The settings of Ansible that playshift honours. The return type is the table itself. */
export const SETTINGS = ({ home, text, boolean, integer, list, path, paths }: SettingReader) => {
  const plugins = (variable: string, key: string, folder: string): string[] =>
    paths(variable, key, [home(`plugins/${folder}`), `/usr/share/ansible/plugins/${folder}`]);
  return {
    inventory: paths('INVENTORY', 'inventory', ['/etc/ansible/hosts']),
    rolesPath: paths('ROLES_PATH', 'roles_path', [home('roles'), '/usr/share/ansible/roles', '/etc/ansible/roles']),
    collectionsPath: paths('COLLECTIONS_PATH COLLECTIONS_PATHS', 'collections_path collections_paths', [
      home('collections'),
      '/usr/share/ansible/collections',
    ]),
    library: plugins('LIBRARY', 'library', 'modules'),
    actionPlugins: plugins('ACTION_PLUGINS', 'action_plugins', 'action'),
    filterPlugins: plugins('FILTER_PLUGINS', 'filter_plugins', 'filter'),
    testPlugins: plugins('TEST_PLUGINS', 'test_plugins', 'test'),
    lookupPlugins: plugins('LOOKUP_PLUGINS', 'lookup_plugins', 'lookup'),
    becomePlugins: plugins('BECOME_PLUGINS', 'become_plugins', 'become'),
    varsPlugins: plugins('VARS_PLUGINS', 'vars_plugins', 'vars'),

    forks: integer('FORKS', 'forks', 5),
    connection: text('TRANSPORT', 'transport', 'ssh'),
    strategy: text('STRATEGY', 'strategy', 'linear'),
    gathering: text('GATHERING', 'gathering', 'implicit'),
    factCaching: text('CACHE_PLUGIN', 'fact_caching', 'memory'),
    factCacheFolder: path('CACHE_PLUGIN_CONNECTION', 'fact_caching_connection', undefined),
    factCachePrefix: text('CACHE_PLUGIN_PREFIX', 'fact_caching_prefix', ''),
    factCacheSeconds: integer('CACHE_PLUGIN_TIMEOUT', 'fact_caching_timeout', 86_400),
    taskTimeout: integer('TASK_TIMEOUT', 'task_timeout', 0),
    pollInterval: integer('POLL_INTERVAL', 'poll_interval', 15),
    anyErrorsFatal: boolean('ANY_ERRORS_FATAL', 'any_errors_fatal', false),
    forceHandlers: boolean('FORCE_HANDLERS', 'force_handlers', false),
    errorOnMissingHandler: boolean('ERROR_ON_MISSING_HANDLER', 'error_on_missing_handler', true),
    invalidTaskAttributeFailed: boolean('INVALID_TASK_ATTRIBUTE_FAILED', 'invalid_task_attribute_failed', true),
    duplicateKeys: text('DUPLICATE_YAML_DICT_KEY', 'duplicate_dict_key', 'warn'),
    patternMismatch: text('HOST_PATTERN_MISMATCH', 'inventory.host_pattern_mismatch', 'warning'),
    groupNames: text('TRANSFORM_INVALID_GROUP_CHARS', 'force_valid_group_names', 'never'),
    tags: list('RUN_TAGS', 'tags.run', []),
    skipTags: list('SKIP_TAGS', 'tags.skip', []),

    allowBrokenConditionals: boolean('ALLOW_BROKEN_CONDITIONALS', 'allow_broken_conditionals', false),
    jinja2Extensions: list('JINJA2_EXTENSIONS', 'jinja2_extensions', []),
    jinja2Native: boolean('JINJA2_NATIVE', 'jinja2_native', false),
    ansibleManaged: text('', 'ansible_managed', 'Ansible managed'),
    hashBehaviour: text('HASH_BEHAVIOUR', 'hash_behaviour', 'replace'),
    injectFacts: boolean('INJECT_FACT_VARS', 'inject_facts_as_vars', true),
    privateRoleVars: boolean('PRIVATE_ROLE_VARS', 'private_role_vars', false),
    /** Only an explicit `false` makes included roles public too. */
    publicIncludes: !boolean('PRIVATE_ROLE_VARS', 'private_role_vars', true),

    become: boolean('BECOME', 'privilege_escalation.become', false),
    becomeUser: text('BECOME_USER', 'privilege_escalation.become_user', 'root'),
    becomeMethod: text('BECOME_METHOD', 'privilege_escalation.become_method', 'sudo'),
    becomeExe: text('BECOME_EXE', 'privilege_escalation.become_exe', 'sudo'),
    becomeAllowSameUser: boolean('BECOME_ALLOW_SAME_USER', 'privilege_escalation.become_allow_same_user', false),
    becomePasswordFile: paths('BECOME_PASSWORD_FILE', 'become_password_file', []),
    askBecomePass: boolean('BECOME_ASK_PASS', 'privilege_escalation.become_ask_pass', false),
    vaultPasswordFile: paths('VAULT_PASSWORD_FILE', 'vault_password_file', []),
    vaultIds: list('VAULT_IDENTITY_LIST', 'vault_identity_list', []),
    askVaultPass: boolean('ASK_VAULT_PASS', 'ask_vault_pass', false),

    verbosity: integer('VERBOSITY', 'verbosity', 0),
    logPath: path('LOG_PATH', 'log_path', undefined) || undefined,
    logVerbosity: integer('LOG_VERBOSITY', 'log_verbosity', 0),
    noLog: boolean('NO_LOG', 'no_log', false),
    diff: boolean('DIFF_ALWAYS', 'diff.always', false),
    diffContext: integer('DIFF_CONTEXT', 'diff.context', 3),
    displayOk: boolean('DISPLAY_OK_HOSTS', 'display_ok_hosts', true),
    displaySkipped: boolean('DISPLAY_SKIPPED_HOSTS', 'display_skipped_hosts', true),
    showCustomStats: boolean('SHOW_CUSTOM_STATS', 'show_custom_stats', false),
    resultFormat: text('CALLBACK_RESULT_FORMAT', 'callback_result_format', 'json'),
    stdoutCallback: text('STDOUT_CALLBACK', 'stdout_callback', 'default'),
    callbacks: list('CALLBACKS_ENABLED', 'callbacks_enabled callback_whitelist', []),
    forceColor: boolean('FORCE_COLOR', 'force_color', false),
    noColor: boolean('NOCOLOR', 'nocolor', false),
  };
};
