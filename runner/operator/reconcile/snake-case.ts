const ACRONYMS = ['HTTP', 'URL', 'IP'];
/** After its first character, a word ends between lower and upper case, or before a capital that starts one. */
const WORD = /..*?(?:[a-z](?=[A-Z])|(?=[A-Z][a-z])|$)/gsu;

/** A key as ansible-operator names its variable. Roles depend on the oddities: `URL` is `__url`, and `aB` is `ab`. */
export function snakeCase(key: string): string {
  const spaced = key.replace(/([a-z])(\d+)([a-z]\d+)/gi, '$1 $2 $3').replace(/^ +| +$/g, '');
  const words = ACRONYMS.reduce(setApart, spaced)
    .split(/[ _-]/)
    .flatMap((part) => part.match(WORD) ?? ['']);
  const capital = /^[A-Z]/.test(spaced) && !ACRONYMS.includes(words[0]?.toUpperCase() ?? '');
  return (capital ? '_' : '') + words.join('_').toLowerCase();
}

/** Makes a word of the first use of an acronym, with its plural `s`. */
function setApart(text: string, acronym: string): string {
  return text.replace(new RegExp(`${acronym}s?`), (word: string, at: number) => {
    if (at + word.length === text.length) return `_${word.toUpperCase()}`;
    return `${at === 0 ? '' : '_'}${word.toUpperCase()}_`;
  });
}
