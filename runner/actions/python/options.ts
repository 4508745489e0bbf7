import type { Session } from '../../../modules/sdk/session.ts';
import type { Collections } from '../../playbook/collections.ts';
import type { Settings, Surroundings } from '../../settings/settings.ts';

/** What the Python bridge needs of a run. */
export interface PythonOptions extends Surroundings {
  readonly settings: Settings;
  readonly collections: Collections;
  readonly vaultPasswords: readonly string[];
  readonly session: Session;
  readonly signal: AbortSignal;
  emit(event: { type: 'progress'; text: string } | { type: 'note'; message: string }): void;
  warn(message: string): void;
}
