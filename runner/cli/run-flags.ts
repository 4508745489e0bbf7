import type { RunOptions } from '../execute/options.ts';
import { readAnsibleVersion } from '../settings/ansible-version.ts';
import type { Settings } from '../settings/settings.ts';
import type { CommandLine, Flag } from './command.ts';
import { CONNECTION_FLAGS } from './connection-flags.ts';
import { SANDBOX_FLAGS } from './sandbox-flags.ts';

/** The flags that say where a project's variables, modules and passwords are. */
export const PROJECT_FLAGS = {
  inventory: {
    type: 'string',
    alias: ['i', 'inventory-file'],
    describe: 'An inventory file, folder or script, or a comma list of hosts',
  },
  'extra-vars': { type: 'string', alias: 'e', describe: 'key=value pairs, a JSON or YAML dictionary, or @FILE' },
  'module-path': { type: 'string', alias: 'M', describe: 'Folders of modules, separated by colons' },
  'vault-id': { type: 'string', describe: 'A vault password as [ID@]FILE or [ID@]prompt' },
  'vault-password-file': {
    type: 'string',
    alias: 'vault-pass-file',
    describe: 'A file or program that gives the vault password',
  },
  'ask-vault-pass': { type: 'boolean', alias: ['J', 'ask-vault-password'], describe: 'Ask for the vault password' },
  'ansible-version': {
    type: 'string',
    describe: 'Template as this release of Ansible does: 2.20, or 2.18 for older roles',
  },
} as const satisfies Record<string, Flag>;

export const RUN_FLAGS = {
  ...PROJECT_FLAGS,
  limit: { type: 'string', alias: 'l', describe: 'Only the hosts that match this pattern' },
  connection: { type: 'string', alias: 'c', describe: "'local' says that the inventory's hosts are this machine" },
  tags: { type: 'string', alias: 't', describe: 'Only tasks with these tags' },
  'skip-tags': { type: 'string', describe: 'No tasks with these tags' },
  forks: { type: 'number', alias: 'f', describe: 'How many hosts run a task at once (5)' },
  check: { type: 'boolean', alias: 'C', describe: 'Change nothing, and say what would change' },
  diff: { type: 'boolean', alias: 'D', describe: 'Show each change' },
  verbose: { type: 'count', alias: 'v', describe: 'Show results; more with -vv and -vvv' },
  'syntax-check': { type: 'boolean', describe: 'Load the playbooks and stop' },
  'list-hosts': { type: 'boolean', describe: "List each play's hosts and stop" },
  'list-tasks': { type: 'boolean', describe: 'List the tasks and stop' },
  'list-tags': { type: 'boolean', describe: 'List the tags and stop' },
  'start-at-task': { type: 'string', describe: 'Skip the tasks before the one with this name' },
  pace: { type: 'string', describe: 'Pause this many seconds after each task, for playbooks that rely on a slow tool' },
  'force-handlers': { type: 'boolean', describe: 'Run notified handlers even after a failure' },
  'flush-cache': { type: 'boolean', describe: "Forget the hosts' cached facts first" },
  become: { type: 'boolean', alias: 'b', describe: 'Run modules under sudo' },
  'become-user': { type: 'string', describe: 'The user to become (root)' },
  'become-method': { type: 'string', choices: ['sudo'], describe: 'How to become that user' },
  'ask-become-pass': { type: 'boolean', alias: 'K', describe: "Ask for sudo's password" },
  'become-password-file': { type: 'string', alias: 'become-pass-file', describe: "A file that holds sudo's password" },
  ...CONNECTION_FLAGS,
  sandbox: { type: 'boolean', describe: 'Run on a throwaway cluster' },
  ...SANDBOX_FLAGS,
  output: {
    type: 'string',
    choices: ['text', 'jsonl'],
    describe: "Ansible's text, or one line of JSON for each event",
  },
  junit: { type: 'string', describe: 'Also write a JUnit report to this file' },
  slowest: { type: 'number', describe: 'End with a list of this many of the slowest tasks' },
} as const satisfies Record<string, Flag>;

/** What a command line with any of the flags above asks for. */
export function runOptionsOf(line: CommandLine, configured: Settings): RunOptions & { settings: Settings } {
  const list = (['hosts', 'tasks', 'tags'] as const).filter((what) => line.flag(`list-${what}`));
  const split = (flag: string, at: string): string[] =>
    line.texts(flag).flatMap((text) => text.split(at).flatMap((part) => part.trim() || []));
  const passwordFile = line.text('become-password-file');
  if (line.number('forks') === 0) throw new Error('The number of processes (--forks) must be >= 1');
  const pace = line.text('pace');
  if (pace !== undefined && !/^\d{0,5}\.?\d+$/.test(pace)) throw new Error(`--pace takes seconds, got '${pace}'`);
  return {
    playbooks: line.words,
    inventory: line.texts('inventory'),
    extraVars: line.texts('extra-vars'),
    modulePath: split('module-path', ':'),
    vaultIds: [...line.texts('vault-id'), ...line.texts('vault-password-file').map((file) => `@${file}`)],
    limit: line.text('limit'),
    check: line.flag('check'),
    diff: line.flag('diff'),
    flushCache: line.flag('flush-cache'),
    pace: Number(pace ?? 0),
    startAtTask: line.text('start-at-task'),
    list: list.length > 0 || line.flag('syntax-check') ? list : undefined,
    settings: {
      ...configured,
      ansibleVersion:
        readAnsibleVersion(line.text('ansible-version'), '--ansible-version') ?? configured.ansibleVersion,
      connection: line.text('connection') ?? configured.connection,
      forks: line.number('forks') ?? configured.forks,
      verbosity: line.number('verbose') || configured.verbosity,
      tags: [...configured.tags, ...split('tags', ',')],
      skipTags: [...configured.skipTags, ...split('skip-tags', ',')],
      forceHandlers: line.flag('force-handlers') || configured.forceHandlers,
      become: line.flag('become') || configured.become,
      becomeUser: line.text('become-user') ?? configured.becomeUser,
      becomeMethod: line.text('become-method') ?? configured.becomeMethod,
      becomePasswordFile: passwordFile === undefined ? configured.becomePasswordFile : [passwordFile],
      askBecomePass: line.flag('ask-become-pass') || configured.askBecomePass,
      askVaultPass: line.flag('ask-vault-pass') || configured.askVaultPass,
    },
  };
}
