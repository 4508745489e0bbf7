import { type Arguments, spec } from '#generated/specs/oc_service.js';
import { type KubeObject, textAt } from '../kubernetes/model/object.ts';
import type { Json, JsonObject } from '../values/json.ts';
import { textsOf } from './client/inputs.ts';
import { manage } from './client/manage.ts';
import { type Found, Objects } from './client/objects.ts';
import { defineOcModule } from './client/oc.ts';

export default defineOcModule(spec, (args, oc) =>
  manage(new Objects(oc, 'service', 'v1'), args, {
    define: () => service(args),
    listed: withAddress,
    stored: withAddress,
  }),
);

function service(args: Arguments): KubeObject {
  return {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: args.name, labels: textsOf(args.labels), annotations: textsOf(args.annotations) },
    spec: {
      type: args.service_type,
      sessionAffinity: args.session_affinity,
      selector: textsOf(args.selector),
      ports: args.ports?.map(completePort),
      clusterIP: args.clusterip || args.portalip || undefined,
      externalIPs: args.external_ips,
    },
  };
}

/** With its defaults spelt out, so that leaving a field out sets it back. */
function completePort({ port, targetPort = port, nodePort, protocol = 'TCP', ...rest }: JsonObject): JsonObject {
  return { ...rest, protocol, port: asNumber(port), targetPort: asNumber(targetPort), nodePort: asNumber(nodePort) };
}

/** A port that comes from an inventory variable is often text. */
function asNumber(port: Json | undefined): Json | undefined {
  return typeof port === 'string' && /^\d+$/.test(port) ? Number(port) : port;
}

function withAddress({ reply }: Found): object {
  return { ...reply, clusterip: textAt(reply.results[0], 'spec.clusterIP') ?? '' };
}
