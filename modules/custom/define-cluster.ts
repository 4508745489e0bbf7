import fragment from '../../schemas/fragments/kubernetes-connection.json' with { type: 'json' };
import { connect } from '../kubernetes/client/cluster.ts';
import type { ConnectionArguments } from '../kubernetes/client/connection.ts';
import { diffOf } from '../kubernetes/model/outcome.ts';
import { type Module, ModuleFailure } from '../sdk/module.ts';
import type { ModuleSchema } from '../sdk/schema.ts';
import { describeError } from '../values/errors.ts';
import { isJsonObject } from '../values/json.ts';
import { clientFor } from './cluster-client.ts';
import { withValidation } from './define.ts';
import { ownChanges } from './own-changes.ts';
import type { ClusterModuleDefinition } from './surface.ts';

// TypeScript widens the texts of a JSON file, and the build checks this one.
const CONNECTION = fragment as unknown as ModuleSchema;

/** Keeps its definition, so that the runner can give it a client that passes the run's change set. */
export interface ClusterModule extends Module {
  readonly clusterDefinition: ClusterModuleDefinition<ModuleSchema>;
}

/** A user's module with a cluster client. `changed` and the diff come from its writes, so they hold after a failure. */
export function defineClusterModule(definition: ClusterModuleDefinition<ModuleSchema>): ClusterModule {
  const own = definition.schema;
  // A module's own `password` or `host` is not the cluster's.
  const isConnection = ([name]: [string, unknown]): boolean => !Object.hasOwn(own.properties ?? {}, name);
  const connection = Object.fromEntries(Object.entries(CONNECTION.properties ?? {}).filter(isConnection));
  const schema = { ...own, properties: { ...own.properties, ...connection } };
  const module = withValidation<ConnectionArguments>(
    schema,
    definition.supportsCheckMode ?? true,
    async (args, context) => {
      const changes = ownChanges(context);
      const report = (): { changed: boolean; diff: unknown } => {
        const diffs = context.diffMode ? changes.map((change) => diffOf({ ...change, changed: true })) : [];
        return { changed: changes.length > 0, diff: diffs.length > 1 ? diffs : diffs[0] };
      };
      try {
        const cluster = clientFor(connect(Object.fromEntries(Object.entries(args).filter(isConnection)), context));
        // The arguments are those of the schema, which has just been checked.
        const result = await definition.run(args as never, { ...context, cluster });
        return { ...report(), ...result, changed: changes.length > 0 || result?.changed };
      } catch (error) {
        // A built module has a ModuleFailure class of its own.
        const more = error instanceof Error && 'result' in error && isJsonObject(error.result) && error.result;
        throw new ModuleFailure(describeError(error), { ...report(), ...more });
      }
    },
  );
  return { ...module, clusterDefinition: definition };
}
