import { codecFor } from '../../../modules/sdk/files/encoding.ts';
import { readBoolean } from '../../../modules/values/boolean.ts';
import { attempt } from '../../../modules/values/errors.ts';
import { str } from '../../../modules/values/text.ts';
import type { Dict } from '../../../modules/values/value.ts';
import type { ActionContext } from '../action.ts';

/** Facts that come from other programs: LVM's, Facter, Ohai, and ethtool for an interface. */
const FOREIGN_FACTS =
  /\bansible_(?:lvm|facter|ohai)\b|\b(?:facter|ohai)_[\w*]|\bansible_facts\W+(?:lvm|facter|ohai)\b|\bansible_[\w.'"[\]]+\b(?:features|timestamping|hw_timestamp_filters|phc_index)\b/;

/** Whether a task of `setup`, or any file that the run has loaded, names a fact that only Ansible gathers. */
export function wantsForeignFacts(args: Dict, { files }: ActionContext): boolean {
  const asked = str([args.get('gather_subset') ?? '', args.get('filter') ?? '']);
  return /(?<![!a-z])(?:lvm|facter|ohai)(?![a-z])/.test(asked) || files.mention(FOREIGN_FACTS);
}

/** Whether a task names an encoding that playshift lacks, such as Shift JIS. */
export function wantsForeignEncoding(args: Dict): boolean {
  const name = args.get('encoding') ?? args.get('output_encoding');
  return typeof name === 'string' && !attempt(() => codecFor(name));
}

/** Whether a task of `uri` or `get_url` asks for FTP or Kerberos. */
export function wantsForeignProtocol(args: Dict): boolean {
  return (
    /^ftp:/i.test(str(args.get('url') ?? '')) ||
    /^\w+:ftp:/i.test(str(args.get('checksum') ?? '')) ||
    readBoolean(args.get('use_gssapi') ?? false) === true
  );
}
