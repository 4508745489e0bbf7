import { createHash } from 'node:crypto';
import type { Json } from '../../../modules/values/json.ts';
import { stringifyJson } from '../../../modules/values/json-dump.ts';

/** Stands for data that must be compared later, and need not be kept. */
export function digestOf(data: Json): string {
  return createHash('sha256').update(stringifyJson(data)).digest('base64');
}
