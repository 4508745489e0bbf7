import { existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import { descriptionLine } from '../../actions/built.ts';
import { isStandalone, STANDALONE, standaloneEntry } from '../../api/bundling.ts';
import { DIST } from '../../installation.ts';
import { isFile } from '../../playbook/paths.ts';
import type { Command } from '../command.ts';

const command: Command = {
  words: [1, 2],
  async run({ words: [source = '', folder = 'library'] }): Promise<number> {
    const { name } = parse(source);
    if (!isFile(source)) throw new Error(`there is no file ${source}`);
    if (!/^\w+$/.test(name))
      throw new Error(`a module is named after its file, and '${name}' is not letters, digits and underscores`);
    // Ansible would also take `NAME.py`, or the source itself, for `NAME`.
    const rival = (existsSync(folder) ? readdirSync(folder) : [])
      .filter((file) => parse(file).name === name && !/\.(md|ya?ml)$/.test(file))
      .find((file) => !isStandalone(join(folder, file)));
    if (rival)
      throw new Error(
        `nothing was built, since Ansible would take ${join(folder, rival)} for '${name}'. Move it, or choose another folder.`,
      );
    const program = await bundle(resolve(source));
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `.${name}.new`), program + (await describe(program, source)), { mode: 0o755 });
    renameSync(join(folder, `.${name}.new`), join(folder, name));
    process.stdout.write(`Built ${join(folder, name)}\n`);
    return 0;
  },
};

export default command;

async function bundle(source: string): Promise<string> {
  const { build } = await import('esbuild');
  const sdk = join(DIST, 'sdk.js');
  const { outputFiles = [] } = await build({
    ...STANDALONE,
    stdin: { contents: standaloneEntry(source, sdk), resolveDir: DIST, sourcefile: 'playshift build' },
    alias: { playshift: sdk },
    write: false,
    // Its errors, each with its place, are also the message of what it throws.
    logLevel: 'silent',
  });
  return outputFiles.map(({ text }) => text).join('');
}

/** The schema is a value in the module's code, so the module is loaded once, in a process of its own. */
async function describe(program: string, source: string): Promise<string> {
  const { execa } = await import('execa');
  const host = `globalThis.playshiftHost = ({ schema, clusterDefinition }) => {
    require('node:fs').writeFileSync(3, JSON.stringify({ schema, usesCluster: Boolean(clusterDefinition) }));
    process.exit(0);
  };//`;
  const { stdio, stderr } = await execa(process.execPath, ['--input-type=commonjs', '-'], {
    input: host + program,
    stdio: ['pipe', 'ignore', 'pipe', 'pipe'],
    timeout: 60_000,
    reject: false,
  });
  if (stdio[3]) return descriptionLine(JSON.parse(stdio[3]));
  const cause = /^\w*Error: .*/m.exec(stderr)?.[0] ?? 'it gave no module';
  process.stderr.write(`Warning: ${source} cannot be loaded here, so check and doc will not know it: ${cause}\n`);
  return '';
}
