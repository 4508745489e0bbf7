import type { Api } from '../client/cluster.ts';
import { hasStatus } from '../client/errors.ts';
import type { CallOptions } from '../client/resource.ts';
import { covers } from '../model/compare.ts';
import { withMetadata } from '../model/content.ts';
import type { KubeObject } from '../model/object.ts';
import { isProjectKind, isReservedProjectName, requestFor } from '../model/project.ts';
import { keepTriggered } from '../model/triggers.ts';
import { type Check, deploymentReady, readiness } from '../objects/readiness.ts';
import { applying, applyingWith, replacing, type Strategy } from '../objects/strategies.ts';

/** Under its OpenShift names, k8s also waits for DeploymentConfigs. */
export function readinessFor(moduleName: string): Check {
  if (!isOkd(moduleName)) return readiness;
  return (object) => (object.kind === 'DeploymentConfig' ? deploymentReady : readiness)(object);
}

/**
 * Asks for a Project that the user may not create. Under the OpenShift names it asks for every Project, so that the
 * cluster's project template applies, and leaves triggered images alone.
 */
export function adaptToOpenShift(strategy: Strategy, moduleName: string): Strategy {
  const okd = isOkd(moduleName);
  return {
    ...(okd ? sparingTriggered(strategy) : strategy),
    async create(api, definition, options) {
      const create = (): Promise<KubeObject> => strategy.create(api, definition, options);
      if (!isProjectKind(api.type, 'Project') || isReservedProjectName(definition.metadata.name ?? '')) return create();
      const requests = await api.cluster.findApi('ProjectRequest', api.type.apiVersion);
      if (!requests) return create();
      if (okd) return request(requests, definition, options);
      return create().catch((error: unknown) => {
        if (!hasStatus(error, 403)) throw error;
        return request(requests, definition, options);
      });
    },
  };
}

function isOkd(moduleName: string): boolean {
  return /^(?:community\.okd|redhat\.openshift)\./.test(moduleName);
}

function sparingTriggered(strategy: Strategy): Strategy {
  // The record of an apply must not hold the triggered image, or it would change whenever that does.
  if (strategy === applying) return applyingWith((wanted, live) => keepTriggered(wanted, live, true));
  return {
    ...strategy,
    update: (api, definition, round, options) =>
      strategy.update(api, keepTriggered(definition, round.live, strategy === replacing), round, options),
  };
}

/** A request carries no labels and only two annotations. OpenShift lets the others be set only on the Namespace. */
async function request(requests: Api, definition: KubeObject, options: CallOptions): Promise<KubeObject> {
  const { cluster } = requests;
  const project = await requests.create(requestFor(definition), options);
  const { name, labels, annotations } = definition.metadata;
  if (covers(project.metadata, { labels, annotations })) return project;
  try {
    if (!cluster.context.checkMode && !options.query?.dryRun) {
      const namespaces = await cluster.api('Namespace', 'v1');
      const body = { metadata: { labels, annotations } };
      await namespaces.patch(await namespaces.require({ name }), { type: 'merge', body }, options);
    }
  } catch (error) {
    if (!hasStatus(error, 403)) throw error;
    cluster.context.warn(`The Project ${name} was made without its labels and annotations. ${error.message}`);
    return project;
  }
  return withMetadata(project, {
    labels: { ...project.metadata.labels, ...labels },
    annotations: { ...project.metadata.annotations, ...annotations },
  });
}
