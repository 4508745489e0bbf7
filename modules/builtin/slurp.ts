import { readFileSync } from 'node:fs';
import { spec } from '#generated/specs/slurp.js';
import { errorCode, under } from '../sdk/files/status.ts';
import { defineModule, ModuleFailure } from '../sdk/module.ts';
import { messageOf } from '../values/errors.ts';

const REFUSALS: Readonly<Record<string, string>> = {
  ENOENT: 'File not found',
  EACCES: 'File is not readable',
  EISDIR: 'Source is a directory and must be a file',
};

export default defineModule(spec, ({ src }, { cwd }) => {
  try {
    return { content: readFileSync(under(cwd, src), 'base64'), source: src, encoding: 'base64' };
  } catch (error) {
    const refusal = REFUSALS[errorCode(error)];
    throw new ModuleFailure(refusal ? `${refusal}: ${src}` : `Unable to slurp file: ${src}: ${messageOf(error)}`);
  }
});
