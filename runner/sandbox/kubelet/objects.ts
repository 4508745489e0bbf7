import type { KubeObject } from '../../../modules/kubernetes/model/object.ts';

// The API server has validated and defaulted these objects, so they have the shapes below.
export const asPod = (object: object): Pod => object as Pod;
export const asNode = (object: object): Node => object as Node;

/** The fields of pods and nodes that the simulated kubelet reads. */
export interface Pod {
  readonly metadata: {
    readonly name: string;
    readonly namespace: string;
    readonly uid: string;
    readonly resourceVersion: string;
    readonly deletionGracePeriodSeconds?: number;
    readonly ownerReferences?: readonly { readonly kind: string }[];
  };
  readonly spec: {
    readonly nodeName?: string;
    readonly schedulerName?: string;
    readonly schedulingGates?: readonly unknown[];
    readonly nodeSelector?: Labels;
    readonly affinity?: {
      readonly nodeAffinity?: {
        readonly requiredDuringSchedulingIgnoredDuringExecution?: { readonly nodeSelectorTerms: readonly Term[] };
      };
    };
    readonly tolerations?: readonly (Partial<Taint> & { readonly operator?: string })[];
    readonly initContainers?: readonly Container[];
    readonly containers: readonly Container[];
  };
  readonly status: {
    readonly phase: string;
    readonly podIP?: string;
    readonly startTime?: string;
    readonly conditions?: readonly { readonly type: string; readonly message?: string }[];
    readonly initContainerStatuses?: readonly Container[];
    readonly containerStatuses?: readonly Container[];
  };
}

export interface Node {
  readonly metadata: { readonly name: string; readonly labels?: Labels };
  readonly spec: { readonly unschedulable?: boolean; readonly taints?: readonly Taint[] };
}

export interface Container {
  readonly name: string;
  readonly image: string;
  readonly restartPolicy?: string;
}

export interface Taint {
  readonly key: string;
  readonly value?: string;
  readonly effect: string;
}

export interface Term {
  readonly matchExpressions?: readonly Requirement[];
  readonly matchFields?: readonly Requirement[];
}

export interface Requirement {
  readonly key: string;
  readonly operator: string;
  readonly values?: readonly string[];
}

export type Labels = Readonly<Record<string, string>>;

export function asObject(pod: Pod): KubeObject {
  // It came from the server as one.
  return pod as unknown as KubeObject;
}
