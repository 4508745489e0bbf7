import { type Arguments, spec } from '#generated/specs/helm_registry_auth.js';
import { objectAt, own, textAt } from '../kubernetes/model/object.ts';
import { defineModule } from '../sdk/module.ts';
import { readYamlFile } from './chart/content.ts';
import { changeLocally, noteLocalChange } from './program/local.ts';
import { type Helm, outputOf, type Ran, withHelm } from './program/run.ts';

export default defineModule(spec, (args, context) =>
  withHelm(args.binary_path, context, async (helm) => {
    const host = args.host.replace(/^\w+:\/\/|\/.*/g, '');
    const config = readYamlFile((await helm.settings())('HELM_REGISTRY_CONFIG'));
    const entry = own(config.auths, host);
    // What a credential helper keeps cannot be seen from here.
    const isHidden = Boolean(config.credsStore || own(objectAt(config, 'credHelpers'), host));
    const wanted = Buffer.from(`${args.username}:${args.password?.replace(/\r?\n$/, '')}`).toString('base64');
    const isPresent = args.state === 'present';
    if (!isHidden && (isPresent ? textAt(entry, 'auth') === wanted : entry === undefined)) {
      return { changed: false, command: '', stdout: '', stderr: '' };
    }
    const ran = await (isPresent
      ? logIn(helm, host, args)
      : changeLocally(helm, { words: 'registry logout', operands: [host] }));
    if (!isPresent && ran.stderr.includes('not logged in')) return { changed: false, ...outputOf(ran) };
    if (ran.rc !== 0) throw helm.failure(ran);
    await noteLocalChange(helm, `logged ${isPresent ? 'in to' : 'out of'} the registry ${host}`);
    return { changed: true, ...outputOf(ran) };
  }),
);

async function logIn(helm: Helm, host: string, args: Arguments): Promise<Ran> {
  const attempt = (plain: boolean): Promise<Ran> => {
    const flags = {
      username: args.username,
      'password-stdin': true,
      insecure: args.insecure,
      'plain-http': plain,
      'ca-file': args.ca_file,
      'cert-file': args.cert_file,
      'key-file': args.key_file,
    };
    return changeLocally(helm, { words: 'registry login', flags, operands: [host], input: args.password });
  };
  const ran = await attempt(args.plain_http);
  // In older versions of Helm, --insecure covers a registry without TLS.
  return args.insecure && ran.stderr.includes('HTTP response to HTTPS client') ? attempt(true) : ran;
}
