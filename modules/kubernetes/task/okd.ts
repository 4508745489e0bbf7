import { hasStatus } from '../client/errors.ts';
import { type KubeObject, objectAt, objectsAt, textsAt } from '../model/object.ts';
import { type Check, deploymentReady, readiness } from '../objects/readiness.ts';
import type { Strategy } from '../objects/strategies.ts';

/** Under its OpenShift names, k8s also waits for DeploymentConfigs. */
export function readinessFor(moduleName: string): Check {
  if (!isOkd(moduleName)) return readiness;
  return (object) => (object.kind === 'DeploymentConfig' ? deploymentReady : readiness)(object);
}

/** Asks for a Project that the user may not create. Under the OpenShift names, leaves triggered images alone. */
export function adaptToOpenShift(strategy: Strategy, moduleName: string): Strategy {
  return {
    ...strategy,
    async create(api, definition, options) {
      try {
        return await strategy.create(api, definition, options);
      } catch (error) {
        if (definition.kind !== 'Project' || !hasStatus(error, 403)) throw error;
        // A ProjectRequest is not stored but acted on, so a dry run of it is not to be relied on.
        if (api.cluster.context.checkMode) return definition;
        const requests = await api.cluster.api('ProjectRequest', definition.apiVersion);
        return requests.create({ ...definition, kind: 'ProjectRequest' });
      }
    },
    update(api, definition, round, options) {
      const triggered = isOkd(moduleName) && definition.kind === 'DeploymentConfig';
      return strategy.update(api, triggered ? keepTriggeredImages(definition, round.live) : definition, round, options);
    },
  };
}

function isOkd(moduleName: string): boolean {
  return /^(?:community\.okd|redhat\.openshift)\./.test(moduleName);
}

/** An ImageChange trigger owns the image of its containers. Writing the definition's back would start a rollout. */
function keepTriggeredImages(definition: KubeObject, live: KubeObject): KubeObject {
  const kept = structuredClone(definition);
  const storedTriggers = objectsAt(live, 'spec.triggers').map((trigger) => objectAt(trigger, 'imageChangeParams'));
  for (const trigger of objectsAt(kept, 'spec.triggers').filter(({ type }) => type === 'ImageChange')) {
    const parameters = objectAt(trigger, 'imageChangeParams');
    const names = textsAt(parameters, 'containerNames');
    const stored = storedTriggers.find(
      (candidate) => objectAt(candidate, 'from').name === objectAt(parameters, 'from').name,
    );
    parameters.lastTriggeredImage ??= stored?.lastTriggeredImage;
    for (const path of ['spec.template.spec.containers', 'spec.template.spec.initContainers']) {
      for (const container of objectsAt(kept, path).filter(({ name }) => names.includes(String(name)))) {
        container.image = objectsAt(live, path).find(({ name }) => name === container.name)?.image ?? container.image;
      }
    }
  }
  return kept;
}
