import { spec } from '#generated/specs/k8s_cluster_info.js';
import { argumentNames, coerceArguments } from '../../sdk/arguments.ts';
import type { ModuleContext } from '../../sdk/module.ts';
import { validateArguments } from '../../sdk/validate.ts';
import { InputError } from '../../values/errors.ts';
import { type Json, type JsonObject, toJsonObject, toValue } from '../../values/json.ts';
import { str } from '../../values/text.ts';
import type { Dict, Value } from '../../values/value.ts';
import { type Cluster, connect, unknownKind } from '../client/cluster.ts';
import { textAt } from '../model/object.ts';
import { groupOf } from '../model/resource-type.ts';
import { awaitApi } from '../objects/expected.ts';
import { findObjects } from '../objects/find.ts';
import { loadDefinitions } from '../task/definitions.ts';

/** The k8s lookup. `options` holds its named arguments, with those of the connection among them. */
export async function lookUpObjects(options: Dict, context: ModuleContext): Promise<Value[]> {
  const connection = new Map([...options].filter(([name]) => argumentNames(spec.schema).has(str(name))));
  const cluster = connect(validateArguments(spec, coerceArguments(spec.schema, connection, context)), context);
  const given = toJsonObject(options);
  const topic = textAt(given, 'cluster_info');
  return (topic ? [await describeCluster(cluster, topic)] : await find(cluster, given)).map(toValue);
}

async function describeCluster(cluster: Cluster, topic: string): Promise<Json> {
  if (topic === 'version') return { kubernetes: await cluster.request({ path: '/version' }) };
  if (topic !== 'api_groups') throw new InputError(`cluster_info must be version or api_groups, got ${topic}`);
  cluster.forgetKinds();
  const versions = await cluster.discovery.versions(cluster.request);
  return [...new Set(['', ...versions.map(({ apiVersion }) => groupOf(apiVersion))])];
}

async function find(cluster: Cluster, given: JsonObject): Promise<Json[]> {
  const [kind, src, api_version, name, namespace] = ['kind', 'src', 'api_version', 'resource_name', 'namespace'].map(
    (key) => textAt(given, key),
  );
  const resource_definition = given.resource_definition || undefined;
  if (!kind && !src && !resource_definition) {
    throw new InputError(
      "no Kind specified. Use the 'kind' parameter, or give an object as 'resource_definition' or 'src'.",
    );
  }
  const [wanted] = await loadDefinitions(
    { kind, src, api_version, name, namespace, resource_definition },
    cluster.context,
  );
  if (!wanted) return [];
  const api = await awaitApi(cluster, wanted.kind, wanted.apiVersion);
  const selection = {
    namespace: wanted.metadata.namespace,
    labelSelector: [given.label_selector ?? []].flat().join(','),
    fieldSelector: [given.field_selector ?? []].flat().join(','),
  };
  const found = api && (await findObjects(api, wanted.metadata.name ? wanted.metadata : selection));
  if (!found) throw unknownKind(wanted.kind, wanted.apiVersion);
  return found;
}
