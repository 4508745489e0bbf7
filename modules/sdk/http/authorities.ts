import { readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { canAccess, statusOf } from '../files/status.ts';
import type { Environment } from '../module.ts';

/** The variables that add to the authorities that the system trusts. */
export type TrustVariables = Partial<Pick<Environment, 'SSL_CERT_FILE' | 'SSL_CERT_DIR' | 'NODE_EXTRA_CA_CERTS'>>;

/** Where systems keep them. Node's own list lacks those that a company has added. */
const BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

export function trustVariables({ SSL_CERT_FILE, SSL_CERT_DIR, NODE_EXTRA_CA_CERTS }: Environment): TrustVariables {
  return { SSL_CERT_FILE, SSL_CERT_DIR, NODE_EXTRA_CA_CERTS };
}

/** As in Go and OpenSSL, one variable replaces the system's file and the other its folder, which hold the same. */
export function systemAuthorities({ SSL_CERT_FILE, SSL_CERT_DIR, NODE_EXTRA_CA_CERTS }: TrustVariables): string[] {
  const listed = (SSL_CERT_DIR?.split(delimiter) ?? [])
    .filter((folder) => statusOf(folder, true)?.isDirectory())
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  const added = [SSL_CERT_FILE ?? '', NODE_EXTRA_CA_CERTS ?? '', ...listed].filter(isFile).map(readPem);
  if (SSL_CERT_FILE && SSL_CERT_DIR) return added;
  const bundle = BUNDLES.find(isFile);
  return [...added, ...(bundle ? [readPem(bundle)] : process.getBuiltinModule('node:tls').rootCertificates)];
}

/** The TLS options for reaching a proxy. */
export function proxyTrust(url: string, trust: TrustVariables): { ca?: string[] } {
  return /^https:/i.test(url) ? { ca: systemAuthorities(trust) } : {};
}

function isFile(path: string): boolean {
  return canAccess(path) && statusOf(path, true)?.isFile() === true;
}

/** A certificate is ASCII. What stands between those of a bundle may be in any encoding, and is not used. */
function readPem(path: string): string {
  return readFileSync(path, 'utf8');
}
