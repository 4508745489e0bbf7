// The overlay is a folder with no link or absolute path in it. These are its parts.

/** Holds the plugin that reroutes. Ansible's become and vars plugin paths must both include it. */
export const PLUGIN_FOLDER = 'plugins';
export const PLUGIN_FILE = `${PLUGIN_FOLDER}/playshift.py`;
export const ROUTING_FILE = 'routing.json';
/** Lists the overlay's other files, so that a missing one is noticed. */
export const LISTING_FILE = 'files.json';
export const COLLECTION_FOLDER = 'collections/ansible_collections/playshift/core';

/** Python leaves its byte code beside a plugin that it may write to. */
export function isShipped(path: string): boolean {
  return !path.includes('__pycache__');
}
