import type { Arguments } from '#generated/specs/k8s.js';
import type { Json, JsonObject } from '../../values/json.ts';
import type { Cluster } from '../client/cluster.ts';
import type { Wait } from '../objects/wait-arguments.ts';

/** The arguments of k8s, of which k8s_service has a few. */
export type ManageArguments = Pick<Arguments, 'state'> & Partial<Arguments>;

export interface Task {
  readonly cluster: Cluster;
  readonly args: ManageArguments;
  readonly wait: Wait | undefined;
}

/** One object's result. It is filled in step by step, so that a failure still says what landed. */
export type ObjectResult = {
  changed: boolean;
  result: Json;
  method?: string;
  diff?: JsonObject | JsonObject[];
  duration?: number | undefined;
  pruned?: string[];
  warnings?: string[];
  msg?: string;
  error?: object;
  failed?: boolean;
  skipped?: boolean;
};
