import type { IncomingMessage } from 'node:http';

// 299 is the API server's code. Caches and proxies use the others.
const WARNING = /(?:^|,\s*)299 \S+ "((?:[^"\\]|\\.)*)"/g;

/** The texts of a response's Warning headers: an unknown field, a deprecated kind, a policy that only warns. */
export function warningsOf({ headers: { warning } }: IncomingMessage): string[] {
  if (!warning) return [];
  // Node reads a header as Latin-1.
  const header = Buffer.from(warning, 'latin1').toString();
  return Array.from(header.matchAll(WARNING), ([, text = '']) => text.replace(/\\(.)/g, '$1').replace(/\p{Cc}/gu, ' '));
}
