import { basename, dirname } from 'node:path';
import { str } from '../../modules/values/text.ts';
import { type Dict, dictOf, isDict, type Value } from '../../modules/values/value.ts';
import type { LoadContext } from './context.ts';
import { PlaybookError } from './errors.ts';
import { keywordOf } from './keywords.ts';
import type { RoleUse, Scope } from './model.ts';
import { findYamlFiles } from './paths.ts';

/** The task that checks a role's variables against meta/argument_specs.yml, if its entry point has a spec. */
export function roleArgumentCheck(role: RoleUse, specs: Value | undefined, entryPoint: string): Value[] {
  const spec = memberOf(specs, entryPoint);
  if (!spec?.size) return [];
  const summary = spec.get('short_description');
  return [
    validationTask(`'${entryPoint}'${summary ? ` - ${str(summary)}` : ''}`, {
      argument_spec: spec.get('options') ?? new Map(),
      provided_arguments: role.params,
      validate_args_context: dictOf({ type: 'role', name: role.name, argument_spec_name: entryPoint, path: role.path }),
    }),
  ];
}

/** The task that checks a play's variables against PLAYBOOK.meta.yml, if `validate_argspec` asks for it. */
export async function playArgumentCheck(scope: Scope, context: LoadContext): Promise<Value[]> {
  const { source } = context.play;
  const keyword = keywordOf(source, 'validate_argspec');
  if (!keyword) return [];
  const templar = await context.staticTemplar(context.play, scope);
  const asked = await templar.render(keyword.value);
  if (!asked) return [];
  const name = asked === true ? await templar.render(source.get('name') ?? null) : asked;
  if (typeof name !== 'string') {
    throw new PlaybookError('validate_argspec takes the name of a spec, or true in a play with a name', keyword.place);
  }
  const playbook = scope.files.at(-1) ?? '';
  const stem = `${basename(playbook).replace(/\.(ya?ml|json)$/, '')}.meta`;
  const [path] = findYamlFiles(dirname(playbook), stem);
  if (!path) throw new PlaybookError(`validate_argspec needs the file ${stem}.yml beside the playbook`, keyword.place);
  const specs = memberOf(context.files.load(path, keyword.place), 'argument_specs');
  const options = memberOf(memberOf(specs, name), 'options');
  if (!options) throw new PlaybookError(`No argument spec named '${name}' with options in ${path}`, keyword.place);
  return [
    validationTask(name, {
      argument_spec: options,
      validate_args_context: dictOf({ type: 'play', name, argument_spec_name: name, path }),
    }),
  ];
}

function memberOf(parent: Value | undefined, key: string): Dict | undefined {
  const member = isDict(parent) ? parent.get(key) : undefined;
  return isDict(member) ? member : undefined;
}

function validationTask(title: string, args: Record<string, Value>): Dict {
  return dictOf({
    name: `Validating arguments against arg spec ${title}`,
    'ansible.builtin.validate_argument_spec': dictOf(args),
    tags: ['always'],
  });
}
