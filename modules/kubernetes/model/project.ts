import { type KubeObject, textAt } from './object.ts';

import type { ResourceType } from './resource-type.ts';

const DISPLAY_NAME = 'openshift.io/display-name';
const DESCRIPTION = 'openshift.io/description';

export function isProjectKind({ group, kind }: ResourceType, sought: 'Project' | 'ProjectRequest'): boolean {
  return kind === sought && group === 'project.openshift.io';
}

/** OpenShift refuses a ProjectRequest for such a name, to administrators too. */
export function isReservedProjectName(name: string): boolean {
  return /^(?:openshift|kubernetes|kube)(?:-|$)/.test(name);
}

export function requestFor({ apiVersion, metadata: { name, annotations } }: KubeObject): KubeObject {
  const texts = { displayName: annotations?.[DISPLAY_NAME], description: annotations?.[DESCRIPTION] };
  return { apiVersion, kind: 'ProjectRequest', metadata: { name }, ...texts };
}

/** The Project that OpenShift's default template makes of a request. Of its metadata, only the name is used. */
export function requestedProject(request: KubeObject, requester?: string): KubeObject {
  const annotations = {
    [DESCRIPTION]: textAt(request, 'description') ?? '',
    [DISPLAY_NAME]: textAt(request, 'displayName') ?? '',
    ...(requester && { 'openshift.io/requester': requester }),
  };
  return { apiVersion: request.apiVersion, kind: 'Project', metadata: { name: request.metadata.name, annotations } };
}
