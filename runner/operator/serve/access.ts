import type { Cluster } from '../../../modules/kubernetes/client/cluster.ts';
import { objectAt } from '../../../modules/kubernetes/model/object.ts';
import type { JsonObject } from '../../../modules/values/json.ts';

/** Asks the cluster whether a bearer token may get /metrics. Gives nothing if it may. */
export async function refusalOf(
  authorization: string | undefined,
  cluster: Cluster,
): Promise<[number, string] | undefined> {
  const review = async (group: string, kind: string, spec: JsonObject): Promise<JsonObject> => {
    const apiVersion = `${group}.k8s.io/v1`;
    const path = `/apis/${apiVersion}/${kind.toLowerCase()}s`;
    return objectAt(await cluster.request({ method: 'POST', path, body: { apiVersion, kind, spec } }), 'status');
  };
  const [, token] = /^Bearer (\S+)$/i.exec(authorization ?? '') ?? [];
  const login = token ? await review('authentication', 'TokenReview', { token }) : {};
  if (login.authenticated !== true) return [401, 'Unauthorized\n'];
  const { username: user, uid, groups, extra } = objectAt(login, 'user');
  const nonResourceAttributes = { path: '/metrics', verb: 'get' };
  const access = await review('authorization', 'SubjectAccessReview', {
    user,
    uid,
    groups,
    extra,
    nonResourceAttributes,
  });
  return access.allowed === true ? undefined : [403, `Authorization denied for user ${user}\n`];
}
