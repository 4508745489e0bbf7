import { readFileSync } from 'node:fs';
import type { ModuleSchema } from '../../modules/sdk/schema.ts';
import { InputError } from '../../modules/values/errors.ts';

/** What `playshift build` writes at the end of a module, so that it can be known without being run. */
export interface Description {
  readonly schema: ModuleSchema;
  /** It came from `defineClusterModule`. */
  readonly usesCluster: boolean;
}

const FORMAT_VERSION = 1;
const MARK = '\n// playshift description ';

export function descriptionLine(description: Description): string {
  // These two would end the comment.
  const json = JSON.stringify({ version: FORMAT_VERSION, ...description }).replace(/[\u2028\u2029]/g, ' ');
  return `${MARK}${json}\n`;
}

/** Nothing for any other program, and for a module that was built before there were descriptions. */
export function readDescription(file: string, bytes = readFileSync(file)): Description | undefined {
  const at = bytes.lastIndexOf(MARK);
  if (at < 0) return undefined;
  const description: Description & { version: number } = JSON.parse(bytes.toString('utf8', at + MARK.length));
  if (description.version === FORMAT_VERSION) return description;
  throw new InputError(`${file} was built by a later playshift: build it again with this one`);
}
