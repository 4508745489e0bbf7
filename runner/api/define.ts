import type { Module } from '../../modules/sdk/module.ts';
import type { ModuleSchema, Validator } from '../../modules/sdk/schema.ts';
import { validateArguments } from '../../modules/sdk/validate.ts';
import type { ModuleDefinition } from './surface.ts';

/** A user's module. Its schema is compiled on first use, where those of playshift's own are compiled by the build. */
export function defineModule<const Schema extends ModuleSchema>(definition: ModuleDefinition<Schema>): Module {
  const schema: ModuleSchema = { type: 'object', additionalProperties: false, ...definition.schema };
  let validator: Promise<Validator<Parameters<typeof definition.run>[0]>> | undefined;
  return {
    schema,
    async run(coerced, context) {
      validator ??= compile(schema);
      const args = validateArguments({ schema, validate: await validator }, coerced);
      if (context.checkMode && !definition.supportsCheckMode)
        return { skipped: true, msg: `remote module (${context.name}) does not support check mode` };
      return definition.run(args, context);
    },
  };
}

export function isModule(value: unknown): value is Module {
  return typeof value === 'object' && value !== null && 'schema' in value && 'run' in value;
}

async function compile<Arguments>(schema: ModuleSchema): Promise<Validator<Arguments>> {
  const { Ajv2020 } = await import('ajv/dist/2020.js');
  // Checking the schema itself against the meta-schema would take longer than most modules do.
  return new Ajv2020({ strict: false, logger: false, meta: false, validateSchema: false }).compile<Arguments>(schema);
}
