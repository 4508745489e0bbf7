import { schemas } from '#generated/schemas.js';
import { didYouMean } from '../../../modules/sdk/suggest.ts';
import { NATIVE_ACTIONS } from '../../actions/native.ts';
import { editorSchema } from '../../doc/editor-schema.ts';
import { moduleList, moduleText } from '../../doc/terminal-page.ts';
import type { Command, CommandLine } from '../command.ts';

const command: Command = {
  flags: {
    json: { type: 'boolean', describe: "Print the module's JSON Schema, or every module's" },
    'editor-schema': { type: 'boolean', describe: 'Print one JSON Schema for task files and playbooks' },
  },
  words: [0, 1],
  async run(line): Promise<number> {
    process.stdout.write(`${answer(line)}\n`);
    return 0;
  },
};

export default command;

function answer({ words: [name], flag }: CommandLine): string {
  if (flag('editor-schema')) return JSON.stringify(editorSchema());
  if (name === undefined) return flag('json') ? JSON.stringify(schemas, null, 2) : moduleList(schemas);
  const schema = schemas.find(({ title }) => title === NATIVE_ACTIONS.get(name)?.name);
  if (!schema) throw new Error(`there is no module named '${name}'.${didYouMean(name, NATIVE_ACTIONS.keys())}`);
  return flag('json') ? JSON.stringify(schema, null, 2) : moduleText(schema);
}
