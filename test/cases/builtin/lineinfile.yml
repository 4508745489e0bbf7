- shell: printf 'a=1\nb=1\na=2\nc=1\n' > {{ d }}/f
- lineinfile: {path: "{{ d }}/f", regexp: '^a=', line: a=3}
  diff: true
- lineinfile: {path: "{{ d }}/f", regexp: '^a=', line: a=3}
  diff: true
- lineinfile: {path: "{{ d }}/f", regexp: '^a=', line: a=4, firstmatch: true, backup: true}
  diff: true
- lineinfile: {path: "{{ d }}/f", line: b=1}
  diff: true
- lineinfile: {path: "{{ d }}/f", line: z, insertafter: '^a='}
  diff: true
- lineinfile: {path: "{{ d }}/f", line: y, insertafter: '^a=', firstmatch: true}
  diff: true
- lineinfile: {path: "{{ d }}/f", line: x, insertbefore: '^a='}
  diff: true
- lineinfile: {path: "{{ d }}/f", line: w, insertbefore: BOF}
  diff: true
- lineinfile: {path: "{{ d }}/f", line: v, insertafter: nothing}
  diff: true
- lineinfile: {path: "{{ d }}/f", line: u, insertbefore: nothing}
  diff: true
- lineinfile: {path: "{{ d }}/f", line: t, insertafter: BOF}
  diff: true
- lineinfile: {path: "{{ d }}/f", line: b=1, insertbefore: '^c'}
  diff: true
- lineinfile: {path: "{{ d }}/f", line: b=2, regexp: '^b', insertbefore: '^c'}
  diff: true
- lineinfile: {path: "{{ d }}/f", line: b=2, regexp: '^q', insertafter: '^c'}
  diff: true
- lineinfile: {path: "{{ d }}/f", regexp: '^(?P<k>c)=(\d)$', line: '\g<k>: \2', backrefs: true}
  diff: true
- lineinfile: {path: "{{ d }}/f", regexp: nothing, line: x, backrefs: true}
  diff: true
- lineinfile: {path: "{{ d }}/f", line: x, backrefs: true}
  diff: true
- lineinfile: {path: "{{ d }}/f", search_string: 'c: ', line: c..}
  diff: true
- lineinfile: {path: "{{ d }}/f", search_string: '..', state: absent}
  diff: true
- lineinfile: {path: "{{ d }}/f", regexp: '^[t-z]$', state: absent}
  diff: true
- lineinfile: {path: "{{ d }}/f", line: b=2, state: absent, mode: '0600'}
  diff: true
- lineinfile: {path: "{{ d }}/f", line: b=2, state: absent}
  diff: true
- lineinfile: {path: "{{ d }}/f", state: absent}
  diff: true
- lineinfile: {path: "{{ d }}/f", regexp: a}
  diff: true
- lineinfile: {path: "{{ d }}/f", regexp: '', line: last}
  diff: true
- lineinfile: {path: "{{ d }}/f", search_string: '', line: end}
  diff: true
- lineinfile: {path: "{{ d }}/f", regexp: '(', line: x}
  diff: true
- lineinfile: {path: "{{ d }}/f", line: x, insertafter: a, insertbefore: b}
  diff: true
- lineinfile: {path: "{{ d }}/f", line: x, validate: 'false %s'}
  diff: true
- lineinfile: {path: "{{ d }}/f", line: 12}
  diff: true
- lineinfile: {path: "{{ d }}/f", line: ''}
  diff: true
- lineinfile: {path: "{{ d }}/f", line: "p\nq"}
  diff: true
- shell: printf 'a' > {{ d }}/f
- lineinfile: {path: "{{ d }}/f", line: b}
  diff: true
- shell: printf 'a' > {{ d }}/f
- lineinfile: {path: "{{ d }}/f", line: a}
  diff: true
- shell: printf 'a' > {{ d }}/f
- lineinfile: {path: "{{ d }}/f", line: a, regexp: a}
  diff: true
- shell: printf 'a' > {{ d }}/f
- lineinfile: {path: "{{ d }}/f", line: b, insertbefore: a}
  diff: true
- shell: printf '' > {{ d }}/f
- lineinfile: {path: "{{ d }}/f", line: a, insertbefore: x}
  diff: true
- shell: printf 'a\nb\n' > {{ d }}/f
- lineinfile: {path: "{{ d }}/f", line: b, regexp: z, insertafter: a}
  diff: true
- shell: printf 'é\n' > {{ d }}/f
- lineinfile: {path: "{{ d }}/f", regexp: '^\w$', line: x}
  diff: true
- lineinfile: {path: "{{ d }}/new/g", line: a}
- lineinfile: {path: "{{ d }}/new/g", line: a, state: absent}
- lineinfile: {path: "{{ d }}/new/g", line: a, create: true}
  check_mode: true
- lineinfile: {path: "{{ d }}/new/g", line: a, create: true, mode: '0640'}
- lineinfile: {path: "{{ d }}/new/g", line: a, mode: '0600'}
- lineinfile: {path: "{{ d }}/new", line: a}
- lineinfile: {path: "{{ d }}/new/g", line: é, encoding: latin-1}
- command: od -c {{ d }}/new/g
