import { runStandalone } from '../../../modules/sdk/standalone.ts';
import { moduleNamed } from '../../actions/by-name.ts';
import type { Command } from '../command.ts';

const command: Command = {
  words: [1, 2],
  async run({ words: [name = '', argumentFile] }): Promise<number> {
    await runStandalone(await moduleNamed(name), argumentFile);
    return Number(process.exitCode);
  },
};

export default command;
