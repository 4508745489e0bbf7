import { createInterface } from 'node:readline';
import { parseJson } from '../../values/json-parse.ts';
import { isKubeObject, type KubeObject, numberAt, objectAt, textAt } from '../model/object.ts';
import type { Api } from './cluster.ts';
import { ApiError } from './errors.ts';
import type { ApiRequest } from './request.ts';
import type { Selection } from './resource.ts';

export interface WatchEvent {
  /** ADDED, MODIFIED or DELETED; or BOOKMARK, if the query allows it. */
  readonly type: string;
  readonly object: KubeObject;
}

/** The changes after `resourceVersion`, from one request. It ends or throws when the stream does, or on `signal`. */
export async function* watch(
  api: Api,
  selection: Selection,
  resourceVersion: string | undefined,
  signal: AbortSignal,
  { query, accept, stallMs = 0 }: Pick<ApiRequest, 'query' | 'accept' | 'stallMs'> = {},
): AsyncGenerator<WatchEvent> {
  const what = `Failed to watch ${api.type.kind}`;
  const request = api.selecting(selection, { ...query, watch: true, resourceVersion });
  const response = await api.cluster.stream({ ...request, what, signal, accept, stallMs, retry: false });
  try {
    for await (const line of createInterface({ input: response })) {
      const event = parseJson(line);
      const [type = '', object] = [textAt(event, 'type'), objectAt(event, 'object')];
      if (type === 'ERROR') throw new ApiError(what, numberAt(object, 'code') ?? 500, object);
      if (isKubeObject(object)) yield { type, object };
    }
  } finally {
    response.on('error', () => {}).destroy();
  }
}
