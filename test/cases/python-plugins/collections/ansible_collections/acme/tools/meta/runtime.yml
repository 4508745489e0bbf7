requires_ansible: ">=2.14"
plugin_routing:
  modules:
    old_stamp: {redirect: acme.tools.stamp}
    gone: {tombstone: {removal_version: 1.0.0, warning_text: Use stamp.}}
    pong: {redirect: ansible.builtin.ping}
    moved: {redirect: acme.tools.lost}
