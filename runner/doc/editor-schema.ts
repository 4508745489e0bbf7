import { schemas } from '#generated/schemas.js';
import type { ArgumentSchema } from '../../modules/sdk/schema.ts';
import { KEYWORDS } from '../playbook/keywords.ts';
import { describeModule } from './describe.ts';

const TEMPLATE = { $ref: '#/definitions/template' };
const TASKS = { $ref: '#/definitions/tasks' };

/** One JSON Schema for task files and playbooks. It allows what coercion and templates allow, and modules that it does not know. */
export function editorSchema(): object {
  const anything = (keywords: Iterable<string>): object =>
    Object.fromEntries(Array.from(keywords, (keyword) => [keyword, {}]));
  const modules = schemas.flatMap((schema) =>
    [schema.title, ...describeModule(schema).otherNames].map((name) => [
      name,
      { $ref: `#/definitions/module-${schema.title}` },
    ]),
  );
  const lists = ['block', 'rescue', 'always', 'tasks', 'pre_tasks', 'post_tasks', 'handlers'].map((name) => [
    name,
    TASKS,
  ]);
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Tasks and playbooks for playshift',
    allOf: [TASKS],
    definitions: {
      template: { type: 'string', pattern: '\\{[{%]' },
      tasks: {
        type: ['array', 'null'],
        items: {
          type: 'object',
          properties: {
            ...Object.fromEntries([...modules, ...lists]),
            ...anything([...KEYWORDS.Handler, 'hosts', 'roles', 'gather_facts']),
          },
        },
      },
      // A module's arguments may also be key=value text, or be left out.
      ...Object.fromEntries(
        schemas.map((schema) => [`module-${schema.title}`, { ...mapping(schema), type: ['object', 'string', 'null'] }]),
      ),
    },
  };
}

function mapping({ description, properties = {}, additionalProperties }: ArgumentSchema): object {
  const named = Object.entries(properties).flatMap(([name, property]) =>
    [name, ...(property['x-aliases'] ?? [])].map((alias) => [alias, argument(property)]),
  );
  return { description, properties: Object.fromEntries(named), additionalProperties };
}

const ACCEPTED = {
  boolean: {
    anyOf: [
      { type: ['boolean', 'null'] },
      { enum: [0, 1] },
      {
        type: 'string',
        pattern: '^([yYnNtTfF01]|[yY]es|YES|[nN]o|NO|[oO]n|ON|[oO]ff|OFF|[tT]rue|TRUE|[fF]alse|FALSE)$',
      },
      TEMPLATE,
    ],
  },
  integer: { anyOf: [{ type: ['integer', 'null'] }, { type: 'string', pattern: '^[-+]?\\d+$' }, TEMPLATE] },
  object: { type: ['object', 'string', 'null'] },
};

function argument(schema: ArgumentSchema): object {
  const { type, description, items } = schema;
  const choices = schema.enum && { anyOf: [{ enum: [...schema.enum, null] }, TEMPLATE, { type: 'boolean' }] };
  const typed = type === 'boolean' || type === 'integer' || type === 'object' ? ACCEPTED[type] : {};
  return {
    ...(schema.properties && mapping(schema)),
    description,
    default: schema.default,
    ...(choices ?? typed),
    ...(items && { items: argument(items) }),
  };
}
