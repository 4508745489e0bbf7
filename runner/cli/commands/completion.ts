import { schemas } from '#generated/schemas.js';
import type { Command } from '../command.ts';

const command: Command = {
  words: [0, 1],
  async run({ words: [shell = 'bash'], commands }): Promise<number> {
    if (shell !== 'bash' && shell !== 'zsh') throw new Error(`completion is for bash or zsh, got '${shell}'`);
    const cases: string[] = [];
    for (const [name, entry] of commands) {
      const { flags = {} } = (await entry.load()).default;
      const words = name === 'doc' || name === 'module' ? schemas.map(({ title }) => title) : [];
      cases.push(
        `    ${name}) flags='${[...Object.keys(flags), 'help'].map((flag) => `--${flag}`).join(' ')}' names='${words.join(' ')}' ;;`,
      );
    }
    process.stdout.write(`${shell === 'zsh' ? 'autoload -U +X bashcompinit && bashcompinit\n' : ''}_playshift() {
  local word="\${COMP_WORDS[COMP_CWORD]}" flags='--help --version' names=''
  if [ "$COMP_CWORD" -eq 1 ]; then names='${[...commands.keys()].join(' ')}'; else case "\${COMP_WORDS[1]}" in
${cases.join('\n')}
  esac; fi
  [ "$COMP_CWORD" -le 2 ] || names=''
  case "$word" in -*) names="$flags" ;; esac
  COMPREPLY=($(compgen -W "$names" -- "$word"))
}
complete -o default -F _playshift playshift
`);
    return 0;
  },
};

export default command;
