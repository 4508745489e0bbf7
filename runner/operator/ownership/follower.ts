import type { Follower, Write } from '../../../modules/kubernetes/client/change-set.ts';
import type { Api } from '../../../modules/kubernetes/client/cluster.ts';
import type { Connection } from '../../../modules/kubernetes/client/connection.ts';
import { isJsonObject } from '../../../modules/values/json.ts';
import type { Attempt, Claim } from './claim.ts';
import { withMarks } from './marks.ts';

/**
 * Gives playshift's own modules what the proxy gives other programs, without the detour. A task that names another
 * server is left alone.
 */
export function ownershipFollower(claim: Claim, proxyPort: number, direct: Connection): Follower {
  const isProxy = ({ server }: Connection): boolean =>
    server === `http://127.0.0.1:${proxyPort}` || server === `http://localhost:${proxyPort}`;
  const isOurs = ({ cluster }: Api): boolean => isProxy(cluster.named);
  return {
    route(named) {
      if (!isProxy(named)) return undefined;
      return {
        ...direct,
        namespace: named.namespace,
        impersonation: { ...direct.impersonation, ...named.impersonation },
      };
    },
    async get({ api, subresource }, next) {
      const object = await next();
      if (object && !subresource && isOurs(api)) claim.read(api.type, object);
      return object;
    },
    write(write, next) {
      const { api, body, before } = write;
      if (!isOurs(api)) return next(write);
      return claim.write(attemptOf(write), (marks) =>
        next(marks && isJsonObject(body) ? { ...write, body: withMarks(body, marks, before !== undefined) } : write),
      );
    },
    stated(api, object) {
      if (isOurs(api)) claim.stated(api.type, object);
    },
  };
}

function attemptOf({ api, verb, patchType, target, subresource, before }: Write): Attempt {
  const removes = verb === 'delete' || verb === 'evict';
  return {
    type: api.type,
    namespace: target.namespace,
    verb: removes ? 'delete' : verb === 'patch' && patchType !== 'apply' ? 'patch' : 'state',
    subresource,
    before,
    dryRun: api.cluster.context.checkMode,
  };
}
