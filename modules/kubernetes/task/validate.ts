import { type ModuleContext, ModuleFailure } from '../../sdk/module.ts';
import { connect } from '../client/cluster.ts';
import { minorOf } from '../client/dry-run.ts';
import { hasStatus } from '../client/errors.ts';
import { type KubeObject, valueAt } from '../model/object.ts';
import type { ManageArguments } from './arguments.ts';
import { Hashing } from './hashing.ts';
import { isSelected, writeObject } from './write.ts';

/** Older servers ignore `fieldValidation`. */
const FIRST_STRICT_MINOR = 25;

/** Has the server try out every definition. Problems fail the task or become warnings, before anything is written. */
export async function validateDefinitions(
  definitions: readonly KubeObject[],
  args: ManageArguments,
  context: ModuleContext,
): Promise<void> {
  const task = {
    cluster: connect(args, { ...context, checkMode: true, planned: false, warn: () => {} }),
    args,
    wait: undefined,
  };
  const query = { fieldValidation: args.validate?.strict ? 'Strict' : 'Ignore' };
  const minor = args.validate?.strict ? await minorOf(task.cluster) : 0;
  if (minor > 0 && minor < FIRST_STRICT_MINOR) {
    context.warn(`validate cannot find unknown fields before Kubernetes 1.${FIRST_STRICT_MINOR}.`);
  }
  const problems: string[] = [];
  for (const definition of definitions) {
    const entry = { changed: false, result: {} };
    try {
      if (isSelected(task, definition, entry))
        await writeObject(task, new Hashing(task).rename(definition), entry, { query });
    } catch (error) {
      if (!hasStatus(error, 400, 422, 500)) throw error;
      problems.push(
        `resource definition validation error: ${inSchemaTerms(error.message, definition)}${error.message}`,
      );
    }
  }
  if (problems.length > 0 && args.validate?.fail_on_error) throw new ModuleFailure(problems.join('\n'));
  for (const problem of problems) context.warn(problem);
}

const SCHEMA_TYPES: Readonly<Record<string, string>> = {
  int32: 'integer',
  int64: 'integer',
  bool: 'boolean',
  string: 'string',
};

/** The two commonest complaints as a JSON Schema validator words them, since playbooks look for that. */
function inSchemaTerms(complaint: string, definition: KubeObject): string {
  const [, unknown] = /unknown field "(?:[^"]*\.)?([^".]+)"/.exec(complaint) ?? [];
  if (unknown) return `Additional properties are not allowed ('${unknown}' was unexpected). `;
  const [, path = '', goType = ''] = /Go struct field \w*\.(\S+) of type (\w+)/.exec(complaint) ?? [];
  const [value, type] = [valueAt(definition, path), SCHEMA_TYPES[goType]];
  if (!type || value === undefined || typeof value === 'object' || definition.kind === 'Secret') return '';
  return `${typeof value === 'string' ? `'${value}'` : value} is not of type '${type}'. `;
}
