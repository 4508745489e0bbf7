import { InputError } from '../../../modules/values/errors.ts';
import type { Source } from '../../../modules/values/place.ts';
import { str } from '../../../modules/values/text.ts';
import type { Value } from '../../../modules/values/value.ts';
import { loadYamlDocuments } from '../../../modules/values/yaml/load.ts';
import { TemplateText } from '../../template/authored.ts';

/** Stands where a template's output will. It reads as a plain word in YAML, and as a template to the checks. */
const HOLE = '\u01c2';
// No tag is longer than this, which keeps many unclosed ones from costing more than their number.
const TAG = /\{\{[\s\S]{0,5000}?\}\}|\{%[\s\S]{0,5000}?%\}|\{#[\s\S]{0,5000}?#\}/g;
/** With these, text is not where it seems to be. */
const MOVES_TEXT = /^#jinja2:|\{%[-+]?\s*(?:macro|call|filter|raw|extends|endset)\b/;

export function documentsOf(source: Source): Value[] {
  return loadYamlDocuments(source, { manifest: true, places: true });
}

/** The documents of a template, in which all that it computes is a `TemplateText`. None if that makes no YAML. */
export function literalDocumentsOf({ name, text }: Source): Value[] {
  if (MOVES_TEXT.test(text)) return [];
  let branches = false;
  try {
    const documents = loadYamlDocuments(
      { name, text: withHoles(text) },
      {
        manifest: true,
        places: true,
        text: (scalar, place) => (scalar.includes(HOLE) ? new TemplateText(scalar, place) : scalar),
        onDuplicateKey: (key) => {
          branches ||= ['apiVersion', 'kind'].includes(str(key));
        },
      },
    );
    return branches ? [] : documents;
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

export function hasHole(key: string): boolean {
  return key.includes(HOLE);
}

/** The text with every tag blanked out, and each character still at its place. */
function withHoles(text: string): string {
  const marked = text.replace(TAG, (tag) => {
    const [first = ''] = tag.split(/[\r\n]/, 1);
    const rest = tag.slice(first.length).replace(/[^\r\n]/g, ' ');
    return (tag.startsWith('{#') ? ' ' : HOLE).repeat(first.length) + rest;
  });
  // A line of tags alone gives nothing, or whole entries.
  return marked.replace(new RegExp(`^[ \\t${HOLE}]+$`, 'gm'), (line) => ' '.repeat(line.length));
}
