import { type Arguments, spec } from '#generated/specs/oc_route.js';
import type { KubeObject } from '../kubernetes/model/object.ts';
import { decodeFile } from '../sdk/files/text.ts';
import type { ModuleContext } from '../sdk/module.ts';
import { InputError } from '../values/errors.ts';
import type { JsonObject } from '../values/json.ts';
import { readInput, textsOf } from './client/inputs.ts';
import { manage } from './client/manage.ts';
import { Objects } from './client/objects.ts';
import { defineOcModule } from './client/oc.ts';

const apiVersion = 'route.openshift.io/v1';

export default defineOcModule(spec, (args, oc) =>
  manage(new Objects(oc, 'route', apiVersion), args, {
    define: () => route(args, oc.context),
    listed: ({ reply }) => reply.results,
  }),
);

function route(args: Arguments, context: ModuleContext): KubeObject {
  return {
    apiVersion,
    kind: 'Route',
    metadata: { name: args.name, labels: textsOf(args.labels) },
    spec: {
      host: args.host || undefined,
      to: { kind: 'Service', name: args.service_name, weight: args.weight },
      port: args.port ? { targetPort: args.port } : null,
      tls: args.tls_termination ? tls(args.tls_termination.toLowerCase(), args, context) : null,
      wildcardPolicy: args.wildcard_policy,
    },
  };
}

function tls(termination: string, args: Arguments, context: ModuleContext): JsonObject {
  if (!['edge', 'passthrough', 'reencrypt'].includes(termination)) {
    throw new InputError(`tls_termination must be edge, passthrough or reencrypt, got '${termination}'`);
  }
  const pem = (name: 'cert' | 'key' | 'cacert' | 'dest_cacert'): string | null => {
    // OpenShift refuses what the termination has no use for.
    if (termination === 'passthrough' || (name === 'dest_cacert' && termination === 'edge')) return null;
    const path = args[`${name}_path`];
    return (path ? decodeFile(readInput(path, context), path) : args[`${name}_content`]) || null;
  };
  const key = pem('key');
  if (key) context.hide(key);
  return {
    termination,
    key,
    certificate: pem('cert'),
    caCertificate: pem('cacert'),
    destinationCACertificate: pem('dest_cacert'),
  };
}
