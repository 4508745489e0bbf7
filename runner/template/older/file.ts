const LOOSE_FLAG = /(?<=(?:trim_blocks|lstrip_blocks|keep_trailing_newline)\s*:\s*)(?:"[^"]*"|'[^']*'|\d+)/g;

/** A file as 2.18 takes it: a flag in its header counts by its truth, and `newline` applies even without tags. */
export function olderFile(text: string, newline: string | null | undefined): string {
  const strict = (flag: string): string => (/^(""|''|0)$/.test(flag) ? 'False' : 'True');
  const read = text.replace(/^#jinja2:.*/, (header) => header.replace(LOOSE_FLAG, strict));
  return newline ? read.replace(/\r\n?|\n/g, newline) : read;
}
