import { didYouMean } from '../../../modules/sdk/suggest.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { toValue } from '../../../modules/values/json.ts';
import { readSettings, type Settings } from '../../settings/settings.ts';
import { choose, textOf } from '../filters/arguments.ts';
import type { Lookup } from '../plugins.ts';
import { flagOption, readOptions } from './options.ts';

/** Ansible's names for the settings that playshift reads. */
const NAMES = new Map<string, keyof Settings>([
  ['ALLOW_BROKEN_CONDITIONALS', 'allowBrokenConditionals'],
  ['ANY_ERRORS_FATAL', 'anyErrorsFatal'],
  ['CALLBACKS_ENABLED', 'callbacks'],
  ['COLLECTIONS_PATHS', 'collectionsPath'],
  ['CONFIG_FILE', 'configFile'],
  ['DEFAULT_ACTION_PLUGIN_PATH', 'actionPlugins'],
  ['DEFAULT_BECOME', 'become'],
  ['DEFAULT_BECOME_METHOD', 'becomeMethod'],
  ['DEFAULT_BECOME_USER', 'becomeUser'],
  ['DEFAULT_FILTER_PLUGIN_PATH', 'filterPlugins'],
  ['DEFAULT_FORCE_HANDLERS', 'forceHandlers'],
  ['DEFAULT_FORKS', 'forks'],
  ['DEFAULT_GATHERING', 'gathering'],
  ['DEFAULT_HASH_BEHAVIOUR', 'hashBehaviour'],
  ['DEFAULT_HOST_LIST', 'inventory'],
  ['DEFAULT_JINJA2_EXTENSIONS', 'jinja2Extensions'],
  ['DEFAULT_LOG_PATH', 'logPath'],
  ['DEFAULT_LOOKUP_PLUGIN_PATH', 'lookupPlugins'],
  ['DEFAULT_MANAGED_STR', 'ansibleManaged'],
  ['DEFAULT_MODULE_PATH', 'library'],
  ['DEFAULT_NO_LOG', 'noLog'],
  ['DEFAULT_POLL_INTERVAL', 'pollInterval'],
  ['DEFAULT_PRIVATE_ROLE_VARS', 'privateRoleVars'],
  ['DEFAULT_ROLES_PATH', 'rolesPath'],
  ['DEFAULT_STDOUT_CALLBACK', 'stdoutCallback'],
  ['DEFAULT_STRATEGY', 'strategy'],
  ['DEFAULT_TEST_PLUGIN_PATH', 'testPlugins'],
  ['DEFAULT_TRANSPORT', 'connection'],
  ['DEFAULT_VAULT_IDENTITY_LIST', 'vaultIds'],
  ['DEFAULT_VERBOSITY', 'verbosity'],
  ['DIFF_ALWAYS', 'diff'],
  ['DIFF_CONTEXT', 'diffContext'],
  ['DISPLAY_SKIPPED_HOSTS', 'displaySkipped'],
  ['INJECT_FACTS_AS_VARS', 'injectFacts'],
  ['TAGS_RUN', 'tags'],
  ['TAGS_SKIP', 'skipTags'],
  ['TASK_TIMEOUT', 'taskTimeout'],
]);

/** What playshift's own settings cannot answer goes to Ansible's lookup, if that is installed. */
export const config: Lookup = async (terms, named, context) => {
  const { surroundings } = context;
  const options = readOptions({ on_missing: 'error', plugin_name: null, plugin_type: null, show_origin: false }, named);
  const onMissing = choose({ error: 'error', warn: 'warn', skip: 'skip' }, options.on_missing, 'on_missing');
  const asksMore = options.plugin_name !== null || options.plugin_type !== null || flagOption(options.show_origin);
  if (asksMore || !terms.every((term) => typeof term !== 'string' || NAMES.has(term))) {
    const ansibles = await surroundings.foreignPlugins?.lookup('ansible.builtin.config');
    if (ansibles) return ansibles(terms, named, context);
  }
  if (asksMore) throw new InputError('plugin_name, plugin_type and show_origin need Ansible to be installed');
  const settings = readSettings(surroundings);
  return terms.flatMap((term) => {
    const name = textOf(term, "Invalid setting identifier: a setting's name");
    const key = NAMES.get(name);
    if (key) return [toValue(settings[key])];
    const problem = `No config definition exists for '${name}' in playshift.${didYouMean(name, NAMES.keys())}`;
    if (onMissing === 'error') throw new InputError(problem);
    if (onMissing === 'warn') surroundings.warn(problem);
    return [];
  });
};
