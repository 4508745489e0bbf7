- shell: printf 'a\nb\n' > {{ d }}/f
- blockinfile: {path: "{{ d }}/f", block: "x\ny"}
  diff: true
- blockinfile: {path: "{{ d }}/f", block: "x\ny\n"}
  diff: true
- blockinfile: {path: "{{ d }}/f", block: z, insertbefore: BOF, backup: true}
  diff: true
- blockinfile: {path: "{{ d }}/f", block: ''}
  diff: true
- blockinfile: {path: "{{ d }}/f", state: absent}
  diff: true
- blockinfile: {path: "{{ d }}/f", block: x, insertafter: '^a', marker: '<{mark}>', marker_begin: go, marker_end: stop, mode: '0600'}
  diff: true
- shell: printf 'a\nb\na\n' > {{ d }}/f
- blockinfile: {path: "{{ d }}/f", block: x, insertbefore: '^a', prepend_newline: true, append_newline: true}
  diff: true
- blockinfile: {path: "{{ d }}/f", block: x, insertbefore: '^a', prepend_newline: true, append_newline: true}
  diff: true
- blockinfile: {path: "{{ d }}/f", state: absent, prepend_newline: true}
  diff: true
- shell: printf 'a\nb\nc\n' > {{ d }}/f
- blockinfile: {path: "{{ d }}/f", block: x, insertafter: '(?m)a\nb'}
  diff: true
- shell: printf 'a\nb\nc\n' > {{ d }}/f
- blockinfile: {path: "{{ d }}/f", block: x, insertbefore: '(?m)b\nc'}
  diff: true
- shell: printf 'a\nb\nc\n' > {{ d }}/f
- blockinfile: {path: "{{ d }}/f", block: x, insertafter: '(?m)a\nb\n'}
  diff: true
- shell: printf 'a' > {{ d }}/f
- blockinfile: {path: "{{ d }}/f", block: x, insertafter: none, append_newline: true}
  diff: true
- shell: printf 'a\n' > {{ d }}/f
- blockinfile: {path: "{{ d }}/f", block: x, insertbefore: BOF, prepend_newline: true}
  diff: true
- shell: printf '' > {{ d }}/f
- blockinfile: {path: "{{ d }}/f", block: x}
  diff: true
- shell: printf '# END ANSIBLE MANAGED BLOCK\nold\n# BEGIN ANSIBLE MANAGED BLOCK\nz\n' > {{ d }}/f
- blockinfile: {path: "{{ d }}/f", block: x}
  diff: true
- shell: printf '# BEGIN ANSIBLE MANAGED BLOCK\nold\n' > {{ d }}/f
- blockinfile: {path: "{{ d }}/f", block: x}
  diff: true
- shell: printf 'a\n' > {{ d }}/f
- blockinfile: {path: "{{ d }}/f", block: x, marker: same}
  diff: true
- blockinfile: {path: "{{ d }}/f", block: y, validate: 'false %s'}
  diff: true
- blockinfile: {path: "{{ d }}/new/g", block: a}
- blockinfile: {path: "{{ d }}/new/g", state: absent}
- blockinfile: {path: "{{ d }}/new/g", state: absent, create: true}
- blockinfile: {path: "{{ d }}/new/g", block: a, create: true}
  check_mode: true
- blockinfile: {path: "{{ d }}/new/g", block: a, create: true, mode: '0640'}
- blockinfile: {path: "{{ d }}/new/g", block: a, mode: '0600'}
- blockinfile: {path: "{{ d }}/new", block: a}
- shell: printf 'a=1\nb=1\na=2\nc=1\n' > {{ d }}/f
- replace: {path: "{{ d }}/f", regexp: '^a=(\d)$', replace: '\1=a'}
  diff: true
- replace: {path: "{{ d }}/f", regexp: nothing}
  diff: true
- replace: {path: "{{ d }}/f", regexp: '(b)', replace: '\1'}
  diff: true
- shell: printf 'a=1\nb=1\na=2\nc=1\n' > {{ d }}/f
- replace: {path: "{{ d }}/f", regexp: '\d', replace: N, after: b, backup: true}
  diff: true
- shell: printf 'a=1\nb=1\na=2\nc=1\n' > {{ d }}/f
- replace: {path: "{{ d }}/f", regexp: '\d', replace: N, before: a=}
  diff: true
- shell: printf 'a=1\nb=1\na=2\nc=1\n' > {{ d }}/f
- replace: {path: "{{ d }}/f", regexp: '\d', replace: N, after: a, before: a}
  diff: true
- shell: printf 'a=1\nb=1\na=2\nc=1\n' > {{ d }}/f
- replace: {path: "{{ d }}/f", regexp: '\d', after: '^b'}
  diff: true
- replace: {path: "{{ d }}/f", regexp: a, after: c, before: b}
  diff: true
- replace: {path: "{{ d }}/f", regexp: a, replace: '\3'}
  diff: true
- replace: {path: "{{ d }}/f", regexp: a, replace: '\q'}
  diff: true
- replace: {path: "{{ d }}/f", regexp: '1\n', mode: '0640'}
  diff: true
- replace: {path: "{{ d }}/f", regexp: a, validate: 'false %s'}
  diff: true
- replace: {path: "{{ d }}/none", regexp: a}
- replace: {path: "{{ d }}", regexp: a}
