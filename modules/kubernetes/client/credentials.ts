import { readText } from '../../sdk/files/text.ts';
import { messageOf } from '../../values/errors.ts';
import type { Login, OidcLogin } from './connection.ts';
import { type Credential, runExecPlugin } from './exec-plugin.ts';
import type { Tokens } from './oidc.ts';

/** As in kubectl, an OIDC token this close to its end is refreshed. */
const MARGIN_MS = 10_000;

/** The credential for each request: fixed, read from a file that may be rotated, or issued until it expires. */
export class Credentials {
  private issued: Credential | undefined;
  private pending: { readonly credential: Promise<Credential>; readonly signal: AbortSignal } | undefined;
  private tokens: Tokens | undefined;

  constructor(private readonly login: Login) {}

  async current(signal: AbortSignal): Promise<Credential> {
    const { token, tokenFile, cert, key, exec, oidc } = this.login;
    if (exec) return this.kept(() => runExecPlugin(exec, signal), signal);
    if (oidc) return { ...(await this.kept(() => this.oidcToken(oidc, signal), signal)), cert, key };
    return { token: tokenFile ? readToken(tokenFile) : token?.trim(), cert, key, expires: Infinity };
  }

  /** Drops a credential that the server refused. Says whether another can be had. */
  renew(): boolean {
    this.issued = undefined;
    return Boolean(this.login.exec || this.login.oidc || this.login.tokenFile);
  }

  private async kept(issue: () => Promise<Credential>, signal: AbortSignal): Promise<Credential> {
    if (this.issued && this.issued.expires > Date.now()) return this.issued;
    this.pending ??= {
      credential: issue().finally(() => {
        this.pending = undefined;
      }),
      signal,
    };
    const { pending } = this;
    try {
      this.issued = await pending.credential;
      return this.issued;
    } catch (error) {
      // The task that asked first was stopped, which is no reason for this one to fail.
      if (pending.signal.aborted && !signal.aborted) return this.kept(issue, signal);
      throw error;
    }
  }

  /** The stored token the first time, if it has not expired. */
  private async oidcToken(login: OidcLogin, signal: AbortSignal): Promise<Credential> {
    const usable = !this.tokens && expiryOf(login.idToken) > Date.now();
    this.tokens = usable ? login : await (await import('./oidc.ts')).refreshTokens(login, this.tokens ?? login, signal);
    return { token: this.tokens.idToken, expires: expiryOf(this.tokens.idToken) };
  }
}

/** The server judges a token whose end cannot be read. */
function expiryOf(token: string | undefined): number {
  if (!token) return 0;
  const [, seconds] = /"exp"\s*:\s*(\d+)/.exec(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString()) ?? [];
  return seconds ? Number(seconds) * 1000 - MARGIN_MS : Infinity;
}

function readToken(path: string): string {
  try {
    return readText(path).trim();
  } catch (error) {
    throw new Error(`Could not read the token file: ${messageOf(error)}`);
  }
}
