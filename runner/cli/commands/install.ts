import { copyFileSync, existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { join, parse } from 'node:path';
import { catalog } from '#generated/catalog.js';
import { isStandalone } from '../../api/bundling.ts';
import { standaloneFile } from '../../installation.ts';
import type { Command } from '../command.ts';

const command: Command = {
  words: [1, 1],
  async run({ words: [folder = ''] }): Promise<number> {
    // A builtin in library/ would shadow Ansible's own.
    const names = catalog.filter(({ family }) => family !== 'builtin').map(({ name }) => name);
    const present = existsSync(folder) ? readdirSync(folder) : [];
    // Ansible would also take `k8s.py` for `k8s`.
    const foreign = present.filter((file) => names.includes(parse(file).name) && !isStandalone(join(folder, file)));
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
