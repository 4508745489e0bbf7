import { type Content, chunksOf } from './replace.ts';

/** A hash in hex. A file is read piece by piece. */
export function digest(content: Content, algorithm = 'sha1'): string {
  const hash = process.getBuiltinModule('node:crypto').createHash(algorithm);
  for (const chunk of chunksOf(content)) hash.update(chunk);
  return hash.digest('hex');
}

/** For the `md5sum` of a result. A system in FIPS mode has no MD5. */
export function md5sum(content: Content): string | null {
  return process.getBuiltinModule('node:crypto').getFips() ? null : digest(content, 'md5');
}
