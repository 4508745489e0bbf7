import type { Session } from '../../modules/sdk/session.ts';
import type { Place } from '../../modules/values/place.ts';
import { authored, type TemplateText } from './authored.ts';

/** Takes text that the playbook's author wrote. */
export type Author = (text: string, place?: Place) => string | TemplateText;

/** The plain texts of one run's playbooks and variable files. Only these may be evaluated as expressions. */
export class Trust {
  private readonly texts = new Set<string>();

  /** As `authored`, and the text is trusted from now on. */
  readonly author: Author = (text, place) => {
    const value = authored(text, place);
    if (typeof value === 'string') this.texts.add(value);
    return value;
  };

  has(text: string): boolean {
    return this.texts.has(text);
  }
}

export function trustOf(session: Session): Trust {
  return session.shared(newTrust);
}

function newTrust(): Trust {
  return new Trust();
}
