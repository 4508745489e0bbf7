import type { Release, Revision } from '../../kubernetes/client/release.ts';
import { textAt } from '../../kubernetes/model/object.ts';
import type { JsonObject } from '../../values/json.ts';

/** A result's `status`: a row of `helm list`, with the values. */
export function statusOf({ name, namespace }: Release, revision: Revision, values = revision.values): JsonObject {
  const about = (field: string): string => textAt(revision.chart, `metadata.${field}`) ?? '';
  return {
    app_version: about('appVersion'),
    chart: `${about('name')}-${about('version')}`,
    name,
    namespace,
    revision: String(revision.number),
    status: revision.status,
    updated: goTime(revision.lastDeployed),
    values,
    release_values: values,
  };
}

function goTime(timestamp: string): string {
  return timestamp
    .replace('T', ' ')
    .replace(/([-+]\d\d):(\d\d)$/, ' $1$2 $1$2')
    .replace(/Z$/, ' +0000 UTC');
}
