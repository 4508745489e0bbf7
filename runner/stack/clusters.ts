import { spec } from '#generated/specs/k8s_cluster_info.js';
import { changeSetOf, type Follower } from '../../modules/kubernetes/client/change-set.ts';
import { type Api, type Cluster, connect } from '../../modules/kubernetes/client/cluster.ts';
import { chooseContext, loadKubeconfigs } from '../../modules/kubernetes/client/kubeconfig.ts';
import { objectsAt, textAt } from '../../modules/kubernetes/model/object.ts';
import { groupOf } from '../../modules/kubernetes/model/resource-type.ts';
import { coerceArguments } from '../../modules/sdk/arguments.ts';
import type { Environment, ModuleContext } from '../../modules/sdk/module.ts';
import { Session } from '../../modules/sdk/session.ts';
import { validateArguments } from '../../modules/sdk/validate.ts';
import { attempt } from '../../modules/values/errors.ts';
import { toDict } from '../../modules/values/json.ts';
import type { Reference } from './reference.ts';

/** Where a command runs, and how it speaks to its user. */
export interface Setting {
  readonly cwd: string;
  readonly env: Environment;
  readonly signal: AbortSignal;
  /** Lends its connections to the run and to the work around it. */
  readonly lender: Session;
  say(message: string): void;
  warn(message: string): void;
}

/** How a task found a cluster. It holds no credentials. */
export interface Address {
  readonly context?: string | undefined;
  readonly kubeconfig?: string | undefined;
}

/** The context for work outside any task. With `planned`, nothing is written. */
export function ownContext(setting: Setting, followers: readonly Follower[] = [], planned = false): ModuleContext {
  const { cwd, env, signal, warn } = setting;
  const session = new Session(setting.lender);
  setting.lender.onClose(() => session.close());
  for (const follower of followers) changeSetOf(session).follow(follower);
  return {
    name: 'stack',
    checkMode: planned,
    planned,
    diffMode: false,
    cwd,
    env,
    signal,
    session,
    warn,
    hide: () => {},
  };
}

/** The cluster that a task with no connection arguments but these would reach. */
export function connectTo(address: Address, context: ModuleContext): Cluster {
  return connect(validateArguments(spec, coerceArguments(spec.schema, toDict(address), context)), context);
}

/** The clusters of a run and of its stack, by the names that references use. */
export class Clusters {
  private readonly met = new Map<string, Cluster>();

  constructor(
    /** It holds the stack's record. Without one, the first that is met takes its place. */
    private home: Cluster | undefined,
    readonly addresses: Record<string, Address> = {},
  ) {
    if (home) this.met.set('', home);
  }

  /** Also keeps the connection for later. */
  nameOf(cluster: Cluster): string {
    const { server, contextName } = cluster.connection;
    if (!this.home) this.met.set('', cluster);
    this.home ??= cluster;
    if (server === this.home.connection.server) return '';
    if (!this.met.has(server)) {
      const given = cluster.kubeconfig ?? cluster.context.env.KUBECONFIG;
      // An inline kubeconfig holds credentials.
      const isPath = typeof given === 'string' && !/^\s*\{|\n/.test(given);
      this.addresses[server] = { context: contextName, kubeconfig: isPath ? given : undefined };
      this.met.set(server, cluster);
    }
    return server;
  }

  reach(name: string, context: ModuleContext): Cluster {
    const cluster = this.met.get(name) ?? this.search(name, context);
    this.met.set(name, cluster);
    return cluster.lentTo(context);
  }

  /** The kind of a reference, in whichever version is now served. Nothing if the cluster has lost it. */
  async api({ cluster: name, kind, apiVersion }: Reference, context: ModuleContext): Promise<Api | undefined> {
    const cluster = this.reach(name, context);
    const group = groupOf(apiVersion);
    const api =
      (await cluster.findApi(kind, apiVersion)) ?? (group ? await cluster.findApi(`${kind}.${group}`) : undefined);
    return api?.type.group === group ? api : undefined;
  }

  /** Tries the context that the task used, then any other with the same server. Broken ones are passed over. */
  private search(server: string, context: ModuleContext): Cluster {
    const { context: used, kubeconfig: file } = this.addresses[server] ?? {};
    for (const kubeconfig of new Set([file, undefined])) {
      const files = attempt(() => loadKubeconfigs(kubeconfig, context)) ?? [];
      const names = files.flatMap(({ document }) => objectsAt(document, 'contexts').map((one) => textAt(one, 'name')));
      for (const name of new Set([used, ...names])) {
        const cluster = attempt(() => chooseContext(files, name) && connect({ kubeconfig, context: name }, context));
        if (cluster?.connection.server === server) return cluster;
      }
    }
    throw new Error(`No context of the kubeconfig leads to ${server}. Add one to a file that KUBECONFIG names.`);
  }
}
