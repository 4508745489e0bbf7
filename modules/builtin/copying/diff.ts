import { statSync } from 'node:fs';
import { bytesOf, type Content } from '../../sdk/files/replace.ts';
import { statusOf } from '../../sdk/files/status.ts';
import type { JsonObject } from '../../values/json.ts';

/** Ansible's `max_diff_size`. */
const MAX_DIFF_BYTES = 104_448;

/** What `--diff` shows for a file that gets new content. Large and binary content is only named as such. */
export function contentDiff(dest: string, content: Content, sourceName: string): JsonObject {
  const before = statusOf(dest, true)?.isFile() ? side('before', 'dst', dest, { from: dest }) : { before: '' };
  return { ...before, ...side('after', 'src', sourceName, content) };
}

function side(key: string, prefix: string, header: string, content: Content): JsonObject {
  const isFile = typeof content === 'object' && 'from' in content;
  const size = isFile ? statSync(content.from).size : Buffer.byteLength(content);
  if (size > MAX_DIFF_BYTES) return { [`${prefix}_larger`]: MAX_DIFF_BYTES };
  const bytes = bytesOf(content);
  return bytes.includes(0) ? { [`${prefix}_binary`]: 1 } : { [`${key}_header`]: header, [key]: bytes.toString() };
}
