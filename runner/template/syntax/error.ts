import { InputError } from '../../../modules/values/errors.ts';

/** A mistake in a template's text. Whoever knows where the text came from turns the offset into a place. */
export class TemplateSyntaxError extends InputError {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}
