import type { CommandEntry } from './command.ts';

function entry(name: string, usage: string, summary: string): [string, CommandEntry] {
  return [name, { usage, summary, load: () => import(`./commands/${name}.ts`) }];
}

/** Each command is a file in commands/, loaded when it is run. */
export const COMMANDS: ReadonlyMap<string, CommandEntry> = new Map([
  entry('run', 'PLAYBOOK... [flags]', "Run playbooks on this machine, with ansible-playbook's flags"),
  entry('plan', 'PLAYBOOK... [flags]', 'Show what a run would change, and change nothing'),
  entry('stack', 'list|show|undo|destroy [NAMESPACE/NAME] [flags]', 'Look at a stack, or take its runs back'),
  entry('operator', '[flags]', 'Run an Ansible operator from its watches.yaml'),
  entry('check', 'PATH... [flags]', 'Find mistakes in playbooks and roles without running them'),
  entry('test', 'PATH... [flags]', 'Run fixture files for modules and roles'),
  entry('doc', '[NAME] [flags]', "Show a module's arguments, results and examples"),
  entry('module', 'NAME [ARGS_FILE]', 'Run one module on JSON arguments from a file or standard input'),
  entry('sandbox', '[flags] [-- COMMAND...]', 'Start a throwaway cluster'),
  entry('wrap', 'COMMAND...', "Run real Ansible with playshift's modules"),
  entry('env', '[flags]', "Print the exports that make real Ansible use playshift's modules"),
  entry('completion', '[bash|zsh]', 'Print a script that completes commands, flags and module names'),
  entry('install', 'DIR', "Copy the standalone modules into a folder, such as a project's library/"),
  entry('build', 'SOURCE.ts [DIR]', 'Make a standalone module of your own TypeScript, by default in library/'),
]);
