import { spec } from '#generated/specs/k8s_service.js';
import { defineModule } from '../sdk/module.ts';
import { connect } from './client/cluster.ts';
import { objectAt } from './model/object.ts';
import { loadDefinitions } from './task/definitions.ts';
import { manageObjects } from './task/objects.ts';

export default defineModule(spec, async (args, context) => {
  const { name, namespace, type, ports, selector } = args;
  const definitions = await loadDefinitions({ ...args, kind: 'Service' }, context);
  const services = definitions.map((definition) => {
    const given = objectAt(definition, 'spec');
    return {
      ...definition,
      metadata: { ...definition.metadata, name, namespace },
      spec: {
        ...given,
        type: type ?? given.type,
        ports: ports ?? given.ports,
        selector: selector ? { ...objectAt(given, 'selector'), ...selector } : given.selector,
      },
    };
  });
  return manageObjects(connect(args, context), services, args);
});
