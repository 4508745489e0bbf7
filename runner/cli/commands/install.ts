import { copyFileSync, existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join, parse } from 'node:path';
import { catalog } from '#generated/catalog.js';
import { standaloneFile } from '../../installation.ts';
import type { Command } from '../command.ts';

/** A line near the top of every standalone module. */
const MARK = '\n// A playshift module.\n';

const command: Command = {
  words: [1, 1],
  async run({ words: [folder = ''] }): Promise<number> {
    // A builtin in library/ would shadow Ansible's own.
    const names = catalog.filter(({ family }) => family !== 'builtin').map(({ name }) => name);
    const present = existsSync(folder) ? readdirSync(folder) : [];
    // Ansible would also take `k8s.py` for `k8s`.
    const foreign = present.filter((file) => names.includes(parse(file).name) && !isOurs(join(folder, file)));
    if (foreign.length > 0) {
      throw new Error(
        `nothing was installed, since ${folder} holds modules that are not playshift's: ${foreign.join(', ')}. Move them, or choose another folder.`,
      );
    }
    mkdirSync(folder, { recursive: true });
    for (const name of names) {
      copyFileSync(standaloneFile(name), join(folder, `.${name}.new`));
      renameSync(join(folder, `.${name}.new`), join(folder, name));
    }
    process.stdout.write(`Installed ${names.length} modules in ${folder}: ${names.join(', ')}\n`);
    return 0;
  },
};

export default command;

function isOurs(path: string): boolean {
  return lstatSync(path).isFile() && readFileSync(path).subarray(0, 1024).includes(MARK);
}
