import type { Module, ModuleContext, ModuleResult } from '../sdk/module.ts';
import type { ModuleSchema, Validator } from '../sdk/schema.ts';
import { validateArguments } from '../sdk/validate.ts';
import type { ModuleDefinition } from './surface.ts';

/** A user's module. Its schema is compiled on first use, where those of playshift's own are compiled by the build. */
export function defineModule<const Schema extends ModuleSchema>(definition: ModuleDefinition<Schema>): Module {
  return withValidation(definition.schema, definition.supportsCheckMode ?? false, definition.run.bind(definition));
}

export function withValidation<Arguments>(
  given: ModuleSchema,
  supportsCheckMode: boolean,
  run: (args: Arguments, context: ModuleContext) => ModuleResult | Promise<ModuleResult>,
): Module {
  const schema: ModuleSchema = { type: 'object', additionalProperties: false, ...given };
  let validator: Promise<Validator<Arguments>> | undefined;
  return {
    schema,
    async run(coerced, context) {
      validator ??= compile(schema);
      const args = validateArguments({ schema, validate: await validator }, coerced);
      if (context.checkMode && !supportsCheckMode)
        return { skipped: true, msg: `remote module (${context.name}) does not support check mode` };
      return run(args, context);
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
