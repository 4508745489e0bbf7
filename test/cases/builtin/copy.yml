- shell: |
    mkdir -p files/tree/sub files/tree/empty templates && cd files
    echo a > tree/a.txt; echo b > tree/sub/b.txt; chmod 750 tree/sub/b.txt; echo outside > out.txt
    ln -s a.txt tree/near; ln -s ../out.txt tree/far; ln -s nowhere tree/broken; ln -s .. tree/sub/up
    mkdir one; echo 1 > one/only; printf 'a\0b' > binary
    cp -a tree {{ d }}/plain; rm {{ d }}/plain/far {{ d }}/plain/broken {{ d }}/plain/sub/up
  args: {chdir: "{{ playbook_dir }}"}
- copy: {content: "one\n", dest: "{{ d }}/f"}
  check_mode: true
  diff: true
- copy: {content: "one\n", dest: "{{ d }}/f", mode: '0640'}
- copy: {content: "one\n", dest: "{{ d }}/f"}
- copy: {content: "one\n", dest: "{{ d }}/f", mode: '0600'}
  diff: true
- copy: {content: "two\n", dest: "{{ d }}/f", backup: true}
  diff: true
- copy: {content: "three\n", dest: "{{ d }}/f", force: false, mode: '0777'}
- copy: {content: "", dest: "{{ d }}/empty"}
- copy: {content: {k: [1.0, true, é]}, dest: "{{ d }}/json"}
- copy: {content: 12, dest: "{{ d }}/number"}
- copy: {content: x, dest: "{{ d }}"}
- copy: {content: x, dest: "{{ d }}/"}
- copy: {content: x, dest: "{{ d }}/none/f"}
- copy: {content: x, src: out.txt, dest: "{{ d }}/f"}
- copy: {dest: "{{ d }}/f"}
- copy: {content: x}
- copy: {content: x, dest: "{{ d }}/f", validate: "grep -q y %s"}
- copy: {content: x, dest: "{{ d }}/f", validate: "true"}
- copy: {content: x, dest: "{{ d }}/f", validate: "grep -q x %s"}
- copy: {content: z, dest: "{{ d }}/f", checksum: abc}
- copy: {src: missing, dest: "{{ d }}/f"}
- copy: {src: out.txt, dest: "{{ d }}"}
  diff: true
- copy: {src: out.txt, dest: "{{ d }}"}
- copy: {src: out.txt, dest: "{{ d }}/made/here/", directory_mode: '0700'}
- copy: {src: binary, dest: "{{ d }}/f"}
  diff: true
- copy: {src: tree/sub/b.txt, dest: "{{ d }}/kept", mode: preserve}
- file: {src: kept, dest: "{{ d }}/link", state: link}
- copy: {content: through, dest: "{{ d }}/link", follow: true}
- copy: {content: through, dest: "{{ d }}/link", follow: true}
- copy: {content: through, dest: "{{ d }}/link"}
- copy: {src: tree, dest: "{{ d }}/whole"}
  check_mode: true
- copy: {src: tree, dest: "{{ d }}/whole", mode: '0640', directory_mode: '0750'}
- copy: {src: tree, dest: "{{ d }}/whole", mode: '0640', directory_mode: '0750'}
- copy: {src: tree/, dest: "{{ d }}/links", local_follow: false, mode: preserve}
- copy: {src: tree/, dest: "{{ d }}/links", local_follow: false, mode: preserve}
- copy: {src: one, dest: "{{ d }}/single"}
- copy: {src: "{{ d }}/kept", dest: "{{ d }}/clone", remote_src: true}
  check_mode: true
- copy: {src: "{{ d }}/kept", dest: "{{ d }}/clone", remote_src: true}
- copy: {src: "{{ d }}/kept", dest: "{{ d }}/clone", remote_src: true, mode: preserve}
- copy: {src: "{{ d }}/json", dest: "{{ d }}/clone", remote_src: true, force: false}
- copy: {src: "{{ d }}/json", dest: "{{ d }}/to/", remote_src: true}
- copy: {src: "{{ d }}/none", dest: "{{ d }}/clone", remote_src: true}
- copy: {src: "{{ d }}/plain", dest: "{{ d }}/r1", remote_src: true}
- copy: {src: "{{ d }}/plain", dest: "{{ d }}/r1", remote_src: true}
- copy: {src: "{{ d }}/plain/", dest: "{{ d }}/r2", remote_src: true, local_follow: true}
- copy: {src: "{{ d }}/plain/", dest: "{{ d }}/r3", remote_src: true, local_follow: false}
- copy: {src: "{{ d }}/plain/", dest: "{{ d }}/r4", remote_src: true, mode: '0700'}
- shell: cd {{ d }} && find . -mindepth 1 ! -name '*~' -printf '%p %y %m %l\n' | sort; cat json number kept f.*~
- copy:
    dest: "{{ playbook_dir }}/templates/t.j2"
    content: !unsafe "{% for n in [1, 2] %}\n  {% if n %}\n{{ n }} é\n  {% endif %}\n{% endfor %}\n[[ 1 + 1 ]] {{ template_path | basename }} {{ template_destpath | basename }}\n"
    mode: '0750'
- template: {src: t.j2, dest: "{{ d }}/t1"}
  check_mode: true
- template: {src: t.j2, dest: "{{ d }}/t1"}
  diff: true
- template: {src: t.j2, dest: "{{ d }}/t1"}
- template: {src: t.j2, dest: "{{ d }}/t2", lstrip_blocks: true, newline_sequence: '\r\n', mode: preserve}
- template: {src: t.j2, dest: "{{ d }}/t3", trim_blocks: false, output_encoding: latin-1}
- template: {src: t.j2, dest: "{{ d }}/t4", variable_start_string: '[[', variable_end_string: ']]'}
- template: {src: t.j2, dest: "{{ d }}/t5", output_encoding: utf-16}
- template: {src: t.j2, dest: "{{ d }}/t6", output_encoding: windows-1252}
- template: {src: t.j2, dest: "{{ d }}/to"}
- template: {src: t.j2, dest: "{{ d }}/t7", newline_sequence: x}
- template: {src: t.j2, dest: "{{ d }}/t7", state: present}
- template: {src: t.j2}
- template: {src: missing.j2, dest: "{{ d }}/t7"}
- fetch: {src: "{{ d }}/kept", dest: "{{ d }}/got/", flat: true}
- fetch: {src: "{{ d }}/kept", dest: "{{ d }}/got/", flat: true}
- fetch: {src: "{{ d }}/kept", dest: "{{ d }}/got", flat: true}
- fetch: {src: "{{ d }}/kept", dest: "{{ d }}/got"}
- fetch: {src: "{{ d }}/none", dest: "{{ d }}/got"}
- fetch: {src: "{{ d }}/none", dest: "{{ d }}/got", fail_on_missing: false}
- fetch: {src: "{{ d }}/got", dest: "{{ d }}/got"}
- fetch: {src: "{{ d }}/kept", dest: "{{ d }}/got"}
  check_mode: true
- shell: mkdir parts && cd parts && printf 1 > 10 && echo 2 > 20 && printf h > .hidden && echo 3 > 30.bak
  args: {chdir: "{{ d }}"}
- assemble: {src: "{{ d }}/parts", dest: "{{ d }}/all"}
- assemble: {src: "{{ d }}/parts", dest: "{{ d }}/all"}
- assemble: {src: "{{ d }}/parts", dest: "{{ d }}/all", regexp: '0$', delimiter: '--\t', ignore_hidden: true, mode: '0600'}
- assemble: {src: one, dest: "{{ d }}/all2", remote_src: false}
- assemble: {src: "{{ d }}/none", dest: "{{ d }}/all"}
- assemble: {src: "{{ d }}/kept", dest: "{{ d }}/all"}
- command: cat {{ d }}/all
