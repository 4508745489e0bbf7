import { readFileSync } from 'node:fs';
import { replaceFile } from '../../sdk/files/replace.ts';
import { fetchBytes, type HttpOptions } from '../../sdk/http/request.ts';
import { messageOf } from '../../values/errors.ts';
import type { Json } from '../../values/json.ts';
import { parseJson } from '../../values/json-parse.ts';
import { textAt } from '../model/object.ts';
import type { OidcLogin } from './connection.ts';

export type Tokens = Pick<OidcLogin, 'idToken' | 'refreshToken'>;

/** Trades the refresh token for new tokens. A provider may take each only once, so the new ones go into the kubeconfig. */
export async function refreshTokens(login: OidcLogin, old: Tokens, signal: AbortSignal): Promise<Tokens> {
  const { issuer, clientId, clientSecret, authority, env, file } = login;
  const ask = async (url: string, options?: Partial<HttpOptions>): Promise<Json> => {
    const bytes = await fetchBytes(url, { env, signal, authority, useNetrc: false, redirects: 'safe', ...options });
    try {
      return parseJson(bytes.toString());
    } catch {
      throw new Error(`${url} did not answer with JSON`);
    }
  };
  try {
    const endpoint = textAt(
      await ask(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`),
      'token_endpoint',
    );
    if (!endpoint) throw new Error(`${issuer} names no token_endpoint`);
    const form = { grant_type: 'refresh_token', refresh_token: old.refreshToken, client_id: clientId };
    const answer = await ask(endpoint, {
      method: 'POST',
      headers: { 'Content-Type': 'application/x-www-form-urlencoded' },
      body: String(new URLSearchParams({ ...form, ...(clientSecret && { client_secret: clientSecret }) })),
    });
    const idToken = textAt(answer, 'id_token');
    if (!idToken) throw new Error(`${endpoint} gave no id_token`);
    const tokens = { idToken, refreshToken: textAt(answer, 'refresh_token') ?? old.refreshToken };
    if (file) store(file, old, tokens);
    return tokens;
  } catch (error) {
    throw new Error(`Could not refresh the kubeconfig's OIDC token: ${messageOf(error)}`);
  }
}

/** Only the two values change, so comments and layout stay. */
function store(file: string, old: Tokens, tokens: Tokens): void {
  let text = readFileSync(file, 'utf8');
  for (const [key, name] of [
    ['id-token', 'idToken'],
    ['refresh-token', 'refreshToken'],
  ] as const) {
    const entry = new RegExp(`(${key}["']?\\s*:\\s*)(["']?)([^\\s"',}]+)\\2`, 'g');
    text = text.replace(entry, (whole, start, _quote, value) =>
      value === old[name] ? start + JSON.stringify(tokens[name]) : whole,
    );
  }
  replaceFile(file, text, {}, { checkMode: false, env: {} });
}
