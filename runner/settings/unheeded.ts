import { readBoolean } from '../../modules/values/boolean.ts';

/** A setting as it is written, where, and the folder in which its relative paths start. */
export type Find = (
  variables: string,
  keys: string,
) => { readonly text: string; readonly origin: string; readonly base: string } | undefined;

type Harmless = RegExp | boolean;

/** Only leaving it unset is harmless. */
const EMPTY = /^$/;

/** Settings that change a local run in Ansible and not here: the variable, the key, the harmless values, and what holds. */
const UNHEEDED: readonly (readonly [variable: string, key: string, harmless: Harmless, instead: string])[] = [
  ['ALLOW_EMBEDDED_TEMPLATES', 'allow_embedded_templates', true, 'a template inside a conditional is always rendered'],
  ['', 'allow_unsafe_lookups', false, 'what a lookup gives is never a template'],
  ['BECOME_FLAGS', 'privilege_escalation.become_flags', EMPTY, 'sudo gets only its usual flags'],
  ['CACHE_PLUGIN', 'fact_caching', /^(ansible\.\w+\.)?(memory|jsonfile)$/, 'only jsonfile keeps facts between runs'],
  ['CALLBACK_PLUGINS', 'callback_plugins', EMPTY, 'no callback plugin is loaded'],
  [
    'COLLECTIONS_ON_VERSION_MISMATCH',
    'collections_on_ansible_version_mismatch',
    /^(?!error)/,
    'every collection is loaded',
  ],
  ['DISPLAY_ARGS_TO_STDOUT', 'display_args_to_stdout', false, "a task's arguments are not shown"],
  ['DISPLAY_FAILED_STDERR', 'display_failed_stderr', false, 'failures go to standard output'],
  ['ENABLE_TASK_DEBUGGER', 'enable_task_debugger', false, 'there is no debugger'],
  ['ERROR_ON_UNDEFINED_VARS', 'error_on_undefined_vars', true, 'an undefined variable is an error'],
  ['EXECUTABLE', 'executable', /^\/bin\/sh$/, 'shell tasks use /bin/sh unless they name another'],
  ['FACTS_MODULES', 'facts_modules', /^(smart|(ansible\.\w+\.)?setup)$/, 'facts come from setup alone'],
  ['INVENTORY_ANY_UNPARSED_IS_FAILED', 'inventory.any_unparsed_is_failed', false, 'a missing inventory only warns'],
  [
    'INVENTORY_IGNORE',
    'inventory_ignore_extensions inventory.ignore_extensions',
    EMPTY,
    'the usual endings are skipped',
  ],
  ['INVENTORY_IGNORE_REGEX', 'inventory_ignore_patterns inventory.ignore_patterns', EMPTY, 'those files are read too'],
  ['INVENTORY_UNPARSED_FAILED', 'inventory.unparsed_is_failed', false, 'a missing inventory only warns'],
  ['NULL_REPRESENTATION', 'null_representation', /^(None)?$/, 'null stays null'],
  ['PLAYBOOK_VARS_ROOT', 'playbook_vars_root', /^top$/, "only a play's own folder is searched for group_vars"],
  ['', 'plugin_filters_cfg', EMPTY, 'no module is refused'],
  ['PRECEDENCE', 'precedence', EMPTY, 'group variables have their usual order'],
  ['RETRY_FILES_ENABLED', 'retry_files_enabled', false, 'no .retry file is written'],
  ['STRING_TYPE_FILTERS', 'jinja2.dont_type_filters', EMPTY, 'the usual filters give text that stays text'],
  [
    'VARS_ENABLED',
    'vars_plugins_enabled',
    /^(ansible\.\w+\.)?host_group_vars$/,
    'only group_vars and host_vars are read',
  ],
  ['VAULT_ENCRYPT_SALT', 'vault_encrypt_salt', EMPTY, 'the vault filter takes a random salt unless given one'],
  ['VAULT_ID_MATCH', 'vault_id_match', false, 'every password is tried on every vault'],
  ['YAML_FILENAME_EXT', 'yaml_valid_extensions', EMPTY, 'variable files end in .yml, .yaml or .json'],
  [
    'JINJA2_EXTENSIONS',
    'jinja2_extensions',
    /^(jinja2\.ext[.:]\w+(,\s*|$))+$/,
    'an extension written in Python is not loaded',
  ],
];

/** A warning for each setting in use that would have changed the run. */
export function findUnheeded(find: Find): string[] {
  return UNHEEDED.flatMap(([variable, key, harmless, instead]) => {
    const found = find(variable, key);
    if (!found) return [];
    const text = found.text.trim();
    const isHarmless =
      text === '' || (harmless instanceof RegExp ? harmless.test(text) : readBoolean(text) === harmless);
    return isHarmless ? [] : [`playshift does not follow ${found.origin}: ${instead}.`];
  });
}
