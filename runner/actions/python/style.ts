/** How a module's file takes its arguments. All but `python` run without Ansible. */
export type Style = 'python' | 'binary' | 'inline' | 'json' | 'pairs';

export const INLINE_MARK = '<<INCLUDE_ANSIBLE_MODULE_JSON_ARGS>>';

const USES_ANSIBLE =
  /\b(from|import) +(ansible|ansible_collections\.\w+\.\w+\.plugins)\.module_utils|\bfrom +\.{2,}\w*\.?module_utils|<<INCLUDE_ANSIBLE_MODULE_COMMON>>/;

export function styleOf(file: string, bytes: Buffer): Style {
  if (bytes.subarray(0, 1024).includes(0)) return 'binary';
  const text = bytes.toString('latin1');
  if (USES_ANSIBLE.test(text)) return 'python';
  if (text.includes(INLINE_MARK)) return 'inline';
  if (text.includes('WANT_JSON')) return 'json';
  // Such a file may take all that it needs from a sibling, or be only the documentation of an action.
  return file.endsWith('.py') && !text.startsWith('#!') ? 'python' : 'pairs';
}
