import { InputError } from '../../modules/values/errors.ts';

/** A playbook that is not well formed. It ends the run with exit code 4; any other `InputError` gives 1. */
export class PlaybookError extends InputError {}
