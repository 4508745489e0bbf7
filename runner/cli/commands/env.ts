import { resolve } from 'node:path';
import { quoteShell } from '../../../modules/values/shell.ts';
import { copyOverlay } from '../../overlay/copy.ts';
import { overlayConfiguration, overlayVariables } from '../../overlay/selection.ts';
import type { Command } from '../command.ts';

const command: Command = {
  flags: {
    write: {
      type: 'string',
      describe: 'Copy the overlay to this folder, and print the ansible.cfg lines that select it',
    },
    collection: {
      type: 'string',
      describe: 'Write the archive of playshift.core into this folder, and print its path',
    },
  },
  words: [0, 0],
  async run({ text }): Promise<number> {
    const surroundings = { cwd: process.cwd(), env: process.env };
    const [overlay, archives] = [text('write'), text('collection')];
    if (overlay !== undefined) {
      const lines = overlayConfiguration(resolve(overlay), surroundings);
      copyOverlay(resolve(overlay));
      process.stderr.write(`Wrote the overlay to ${overlay}. These lines in ./ansible.cfg select it:\n`);
      process.stdout.write(lines);
    }
    if (archives !== undefined) {
      const { writeArchive } = await import('../../overlay/archive.ts');
      process.stdout.write(`${await writeArchive(archives)}\n`);
    }
    if (overlay === undefined && archives === undefined) {
      for (const [name, value] of Object.entries(overlayVariables(surroundings))) {
        process.stdout.write(`export ${name}=${quoteShell(value)}\n`);
      }
    }
    return 0;
  },
};

export default command;
