import { type KubeObject, textAt } from './object.ts';

export const DISPLAY_NAME = 'openshift.io/display-name';
export const DESCRIPTION = 'openshift.io/description';

/** OpenShift refuses a ProjectRequest for such a name, to administrators too. */
export function isReservedProjectName(name: string): boolean {
  return /^(?:openshift|kubernetes|kube)(?:-|$)/.test(name);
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
