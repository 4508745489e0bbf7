import { catalog } from '#generated/catalog.js';
import { runStandalone } from '../../../modules/sdk/standalone.ts';
import { didYouMean } from '../../../modules/sdk/suggest.ts';
import type { Command } from '../command.ts';

const command: Command = {
  words: [1, 2],
  async run({ words: [name = '', argumentFile] }): Promise<number> {
    const entry = catalog.find(({ names }) => names.includes(name));
    if (!entry) {
      const known = catalog.flatMap(({ names }) => names);
      throw new Error(`there is no module named '${name}'.${didYouMean(name, known)}`);
    }
    await runStandalone(await entry.load(), argumentFile);
    return Number(process.exitCode);
  },
};

export default command;
