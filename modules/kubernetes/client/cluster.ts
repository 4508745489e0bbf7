import { setMaxListeners } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { ModuleContext } from '../../sdk/module.ts';
import type { Session } from '../../sdk/session.ts';
import type { Json } from '../../values/json.ts';
import type { ResourceType } from '../model/resource-type.ts';
import { PACE } from '../pace/pace.ts';
import { type ChangeSet, changeSetOf } from './change-set.ts';
import { type Connection, type ConnectionArguments, resolveConnection } from './connection.ts';
import { Discovery, type Fetch } from './discovery.ts';
import { UnknownKindError } from './errors.ts';
import { PROVISIONS } from './provisions.ts';
import { type ApiRequest, perform, type Query, queryString, readJson, readText } from './request.ts';
import { Resource } from './resource.ts';
import { guardSandbox } from './sandbox-guard.ts';
import { type SocketOptions, Transport } from './transport.ts';

/** One kind on one cluster. */
export type Api = Resource;

/** What tasks with the same connection share. Objects are never kept. */
interface Link {
  readonly transport: Transport;
  readonly discovery: Discovery;
}

/** A process that serves many runs meets new tokens without end. */
const MAX_LINKS = 256;

/** The cluster that a task's arguments and environment name. Nothing is sent until it is used. */
export function connect(args: ConnectionArguments, context: ModuleContext): Cluster {
  const named = resolveConnection(args, context);
  const connection = changeSetOf(context.session).route(named);
  guardSandbox(connection, context.env);
  // Each request in flight listens for the task's end.
  setMaxListeners(0, context.signal);
  const links = context.session.lasting(openLinks);
  const identity = JSON.stringify(connection);
  const link = links.get(identity) ?? { transport: new Transport(connection), discovery: new Discovery() };
  links.delete(identity);
  links.set(identity, link);
  // The one unused for longest is not closed, since a task may still hold it. Idle sockets keep no process alive.
  for (const oldest of links.keys()) {
    if (links.size <= MAX_LINKS) break;
    links.delete(oldest);
  }
  return new Cluster(link.transport, link.discovery, context, named, args.kubeconfig);
}

/** An API server, as one task sees it. */
export class Cluster {
  readonly connection: Connection;
  /** The context's namespace, or `default`. */
  readonly namespace: string;
  readonly changes: ChangeSet;
  /** Those under way, which the objects of one batch share. */
  private readonly searches = new Map<string, Promise<ResourceType | undefined>>();

  constructor(
    private readonly transport: Transport,
    readonly discovery: Discovery,
    readonly context: ModuleContext,
    /** The connection as the task named it, before any follower's shortcut. Other programs are given this one. */
    readonly named: Connection,
    /** The task's argument: a path, or the kubeconfig itself. */
    readonly kubeconfig?: Json,
  ) {
    this.connection = transport.connection;
    this.namespace = this.connection.namespace;
    this.changes = changeSetOf(context.session);
    this.changes.follow(PROVISIONS);
    this.changes.follow(PACE);
  }

  /** A kind of an API version or, without one, a kind as oc takes it: `dc`, `configmaps`, `deployment.apps`. */
  async api(kind: string, apiVersion?: string): Promise<Api> {
    const api = await this.findApi(kind, apiVersion);
    if (api) return api;
    throw unknownKind(kind, apiVersion);
  }

  /** As `api`, but gives nothing if the cluster lacks the kind. */
  async findApi(kind: string, apiVersion?: string): Promise<Api | undefined> {
    const { discovery, request } = this;
    const key = `${apiVersion} ${kind}`;
    const search =
      this.searches.get(key) ??
      this.changes.around(
        (follower, sought, next) => follower.findKind?.(sought, next),
        { cluster: this, kind, apiVersion },
        () => (apiVersion ? discovery.find(request, kind, apiVersion) : discovery.findNamed(request, kind)),
      );
    this.searches.set(key, search);
    const type = await search.finally(() => this.searches.delete(key));
    return type && new Resource(this, type);
  }

  /** The same connection, for another caller. */
  lentTo(context: ModuleContext): Cluster {
    setMaxListeners(0, context.signal);
    return new Cluster(this.transport, this.discovery, context, this.named, this.kubeconfig);
  }

  /** The bearer token that a request would carry now. */
  async token(): Promise<string | undefined> {
    return (await this.transport.credentials.current(this.context.signal)).token;
  }

  forgetKinds(): void {
    this.discovery.forget();
  }

  /** Any request whose answer is JSON. */
  readonly request: Fetch = async (request): Promise<Json> => {
    const answer = await perform(this.transport, request, this.context, readJson);
    if (answer !== undefined) return answer;
    throw new Error(`${this.connection.server} did not answer ${request.path} with JSON. Is it an API server?`);
  };

  text(request: ApiRequest): Promise<string> {
    return perform(this.transport, { accept: '*/*', ...request }, this.context, readText);
  }

  /** A successful response whose body is still to be read. */
  stream(request: ApiRequest): Promise<IncomingMessage> {
    return perform(this.transport, request, this.context, (response) => response);
  }

  /** The arguments of `new WebSocket(url, protocols, options)`. */
  async webSocket(path: string, query?: Query): Promise<{ url: string; options: SocketOptions }> {
    const url = this.connection.server.replace(/^http/, 'ws') + path + queryString(query);
    return { url, options: await this.transport.socketOptions(this.context.signal) };
  }
}

export function unknownKind(kind: string, apiVersion: string | undefined): UnknownKindError {
  return new UnknownKindError(
    apiVersion
      ? `Failed to find exact match for ${apiVersion}.${kind} by [kind, name, singularName, shortNames]`
      : `the server doesn't have a resource type "${kind}"`,
  );
}

function openLinks(session: Session): Map<string, Link> {
  const links = new Map<string, Link>();
  session.onClose(async () => {
    for (const { transport } of links.values()) await transport.close();
  });
  return links;
}
