import type { Flag } from './command.ts';

export const KIND_FLAG = {
  'prune-kind': {
    type: 'string',
    describe: 'Also delete these kinds: Namespace, PersistentVolume, PersistentVolumeClaim, CustomResourceDefinition',
  },
} as const satisfies Record<string, Flag>;

/** Of `run` and `plan`. */
export const STACK_FLAGS = {
  stack: { type: 'string', describe: 'Record what the run creates in the stack NAMESPACE/NAME' },
  'stack-context': { type: 'string', describe: "The kubeconfig context whose cluster holds the stack's record" },
  prune: { type: 'boolean', describe: 'Delete what the stack created and the playbook no longer states' },
  ...KIND_FLAG,
  adopt: {
    type: 'boolean',
    describe: 'Let the stack own the objects that the playbook states and that were there before',
  },
  'rollback-on-failure': { type: 'boolean', describe: "Take the run's changes back if it fails" },
  'rollback-timeout': { type: 'number', describe: 'Seconds to wait for restored workloads (120)' },
} as const satisfies Record<string, Flag>;
