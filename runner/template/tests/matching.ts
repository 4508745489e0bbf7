import { attempt } from '../../../modules/values/errors.ts';
import { str } from '../../../modules/values/text.ts';
import { isTruthy, type Value } from '../../../modules/values/value.ts';
import { choose, keepingMarks, matching } from '../filters/arguments.ts';
import { patternOf } from '../filters/patterns.ts';
import { splitUrl } from '../filters/urls.ts';
import { contains } from '../operators/sequence.ts';
import type { Test } from '../plugins.ts';
import { type Bound, withSignature } from '../signature.ts';
import { VaultText } from '../vault-text.ts';

const PATTERN = { pattern: '', ignorecase: false, multiline: false };
const MATCH_TYPES = { search: 'search', match: 'match', fullmatch: 'fullmatch' } as const;

export const textTests: Readonly<Record<string, Test>> = {
  ...matching({
    match: withSignature(PATTERN, (input, options) => matches(input, options, 'match')),
    search: withSignature(PATTERN, (input, options) => matches(input, options, 'search')),
    regex: withSignature({ ...PATTERN, match_type: 'search' }, (input, options) =>
      matches(input, options, options.match_type),
    ),
  }),
  uri: withSignature({ schemes: null }, (input, { schemes }) => uriParts(input, schemes) !== undefined),
  vault_encrypted: keepingMarks(withSignature({}, (input) => input instanceof VaultText)),
  urn: withSignature({}, (input) => uriParts(input, ['urn']) !== undefined),
  url: withSignature({ schemes: null }, (input, { schemes }) => {
    const parts = uriParts(input, schemes);
    return Boolean(parts?.netloc) || parts?.scheme === 'file';
  }),
};

function matches(input: Value, options: Bound<typeof PATTERN>, type: Value): boolean {
  return patternOf(options.pattern, options)[choose(MATCH_TYPES, type, 'match_type')](str(input)) !== undefined;
}

/** As in Ansible, any text that splits is a URI, even without a scheme. */
function uriParts(input: Value, schemes: Value): ReturnType<typeof splitUrl> | undefined {
  const parts = typeof input === 'string' ? attempt(() => splitUrl(input)) : undefined;
  return parts && (!isTruthy(schemes) || contains(schemes, parts.scheme)) ? parts : undefined;
}
