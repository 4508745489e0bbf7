import type { Action } from './action.ts';

const MODULES = [
  'helm',
  'helm_info',
  'k8s',
  'k8s_cluster_info',
  'k8s_cp',
  'k8s_drain',
  'k8s_event',
  'k8s_exec',
  'k8s_info',
  'k8s_json_patch',
  'k8s_log',
  'k8s_rollback',
  'k8s_scale',
  'k8s_service',
  'k8s_status',
  'k8s_taint',
];

/** The Kubernetes modules' part on the controller, by short name. It loads on first use. */
export const KUBERNETES_ACTIONS: ReadonlyMap<string, () => Promise<Action>> = new Map(
  MODULES.map((name) => [name, async () => (await import('./kubernetes/controller.ts')).actionFor(name)]),
);
