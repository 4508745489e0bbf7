import { schemas } from '#generated/schemas.js';
import { didYouMean } from '../../../modules/sdk/suggest.ts';
import { NATIVE_ACTIONS } from '../../actions/native.ts';
import { editorSchema } from '../../doc/editor-schema.ts';
import { ownSchemas } from '../../doc/own-modules.ts';
import { moduleList, moduleText } from '../../doc/terminal-page.ts';
import type { Command, CommandLine } from '../command.ts';

const command: Command = {
  flags: {
    json: { type: 'boolean', describe: "Print the module's JSON Schema, or every module's" },
    'editor-schema': { type: 'boolean', describe: 'Print one JSON Schema for task files and playbooks' },
    'module-path': { type: 'string', alias: 'M', describe: 'Look for built modules in this folder too' },
  },
  words: [0, 1],
  async run(line): Promise<number> {
    process.stdout.write(`${answer(line)}\n`);
    return 0;
  },
};

export default command;

function answer({ words: [name], flag, texts }: CommandLine): string {
  if (flag('editor-schema')) return JSON.stringify(editorSchema());
  const own = ownSchemas(texts('module-path'));
  const all = [...schemas, ...own];
  if (name === undefined) return flag('json') ? JSON.stringify(all, null, 2) : moduleList(all);
  const schema = all.find(({ title }) => title === (NATIVE_ACTIONS.get(name)?.name ?? name));
  if (!schema)
    throw new Error(
      `there is no module named '${name}'.${didYouMean(name, [...NATIVE_ACTIONS.keys(), ...own.map(({ title }) => title)])}`,
    );
  return flag('json') ? JSON.stringify(schema, null, 2) : moduleText(schema);
}
