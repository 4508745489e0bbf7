/** What --tags and --skip-tags ask for. */
export interface TagChoice {
  readonly tags: readonly string[];
  readonly skipTags: readonly string[];
}

export function isSelected(own: readonly string[], { tags, skipTags }: TagChoice): boolean {
  const always = own.includes('always');
  const never = own.includes('never');
  const named = (list: readonly string[]): boolean =>
    own.length === 0 ? list.includes('untagged') : own.some((tag) => list.includes(tag));
  const tagged = (list: readonly string[]): boolean => own.length > 0 && list.includes('tagged');
  const wanted = always || named(tags) || (!never && (tags.includes('all') || tagged(tags)));
  const skipped = skipTags.includes('all')
    ? !always || skipTags.includes('always')
    : named(skipTags) || tagged(skipTags);
  return wanted && !skipped;
}
