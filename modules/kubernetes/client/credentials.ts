import { readText } from '../../sdk/files/text.ts';
import { messageOf } from '../../values/errors.ts';
import type { Login } from './connection.ts';
import { type Credential, runExecPlugin } from './exec-plugin.ts';

/** The credential for each request: fixed, read from a file that may be rotated, or from a plugin until it expires. */
export class Credentials {
  private issued: Credential | undefined;
  private pending: Promise<Credential> | undefined;

  constructor(private readonly login: Login) {}

  async current(signal: AbortSignal): Promise<Credential> {
    const { token, tokenFile, cert, key, exec } = this.login;
    if (!exec) {
      return { token: tokenFile ? readToken(tokenFile) : token?.trim(), cert, key, expires: Infinity };
    }
    if (!this.issued || this.issued.expires <= Date.now()) {
      this.pending ??= runExecPlugin(exec, signal).finally(() => {
        this.pending = undefined;
      });
      this.issued = await this.pending;
    }
    return this.issued;
  }

  /** Drops a credential that the server refused. Says whether another can be had. */
  renew(): boolean {
    this.issued = undefined;
    return Boolean(this.login.exec || this.login.tokenFile);
  }
}

function readToken(path: string): string {
  try {
    return readText(path).trim();
  } catch (error) {
    throw new Error(`Could not read the token file: ${messageOf(error)}`);
  }
}
