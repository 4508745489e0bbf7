import { MASK, redactMessage } from '../../kubernetes/model/redact.ts';
import type { Json } from '../../values/json.ts';

/** Masking a shorter text would garble a message, and so give the text away. */
const SHORTEST = 4;
/** A shorter text is masked only where it stands as a word. */
const DISTINCTIVE = 8;

/** Keeps a release's values out of helm's complaints, which quote them freely. */
export class Privacy {
  private readonly values: Json[] = [];
  private readonly names = new Set<string>();

  keep(values: Json): void {
    this.values.push(values);
  }

  /** Names that a message needs, and that are no secret though a value repeats them. */
  allow(...names: string[]): void {
    for (const name of names) this.names.add(name);
  }

  scrub(message: string): string {
    if (!message || this.values.length === 0) return message;
    const texts = scalarsOf(this.values).filter((text) => !this.names.has(text));
    return maskTexts(redactMessage(message), texts);
  }
}

/** Masks each text as it is, line by line, quoted and in base64. */
export function maskTexts(message: string, texts: readonly string[], maskFor = (_text: string) => MASK): string {
  const forms = texts
    .filter((text) => text.length >= SHORTEST)
    .flatMap((text) => {
      const quoted = [JSON.stringify(text).slice(1, -1), text.replaceAll("'", "''")];
      const lines = text.split('\n').map((line) => line.trim());
      return [text, ...quoted, Buffer.from(text).toString('base64'), ...lines].map((form) => ({ form, text }));
    })
    .filter(({ form }) => form.length >= SHORTEST && message.includes(form))
    .sort((a, b) => b.form.length - a.form.length);
  return forms.reduce(
    (masked, { form, text }) =>
      masked.replaceAll(form, (found, at: number) => {
        const neighbours = masked.charAt(at - 1) + masked.charAt(at + found.length);
        return form.length < DISTINCTIVE && /[a-z\d]/i.test(neighbours) ? found : maskFor(text);
      }),
    message,
  );
}

/** Every text and number in some data, as text. */
export function scalarsOf(data: Json | undefined): string[] {
  if (data === undefined || data === null || typeof data === 'boolean') return [];
  return typeof data === 'object' ? Object.values(data).flatMap(scalarsOf) : [String(data)];
}
