- price: {net: 2, token: hunter2}
  environment: {SHOP: "{{ currency }}"}
  check_mode: true
  diff: true
  register: priced
- price: net={{ item }}
  loop: [0, -1]
  ignore_errors: true
  register: looped
- order: {net: 4}
  register: order
- name: survey in {{ currency }}
  survey:
  delegate_to: two
  run_once: "yes"
  remote_user: clerk
  when: currency == 'EUR'
  tags: [counted]
  loop: [1]
  loop_control: {loop_var: round}
  register: surveyed
- order:
  ignore_errors: true
  register: refused
- debug: {msg: "{{ 'this' | refuse }}"}
  ignore_errors: true
  register: unsold
- set_fact:
    stocked: "{{ stocked | default([]) + [item] }}"
  with_stock: [stock.txt]
- set_fact:
    seen:
      priced: "{{ priced }}"
      looped: "{{ [looped.results[0].gross, looped.results[1].msg, looped.results[1].invocation.module_args.net] }}"
      order: "{{ order }}"
      surveyed: "{{ surveyed.results[0] | dictsort }}"
      by_path: "{{ lookup('ansible.utils.get_path', {'a': [7]}, 'a[0]') }}"
      ordered: "{{ ansible_facts.ordered }}"
      refused: "{{ [refused.failed, refused.msg] }}"
      unsold: "{{ 'this is not for sale' in unsold.msg }}"
      shown: "{{ values | shown | map('first') | list }}"
      same: "{{ values | same | string }}"
      made: "{{ 0 | made | string }}"
      braces: "{{ 'currency' | braces }}"
      picked: "{{ [{'a': partly} | pick(['a']), hostvars | pick(['one', 'two'], field='door')] }}"
      missing: "{{ [nowhere | same | default('no input'), {'a': partly} | pick(['a'], 'bad') | first | default('no member')] }}"
      context: "{{ [3 | in_currency, 'a' | shouted] }}"
      cheap: "{{ [5 is cheap, 5 is cheap(limit=2), [1, 20] | select('cheap') | list] }}"
      stock: "{{ [stocked, lookup('stock', 'stock.txt', unit='g')] }}"
