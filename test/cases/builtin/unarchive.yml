- shell: |
    mkdir -p s/top/sub o1 o2 o3 o4 o5 o6 z1 z2 z3; echo a > s/top/a.txt; echo b > s/top/sub/b.sh; chmod 755 s/top/sub/b.sh; ln -s a.txt s/top/l
    find s -exec touch -h -d '2020-01-02 03:04:06' {} +
    tar -C s --sort=name -czf a.tgz top; tar -C s --sort=name -cf {{ playbook_dir }}/plain.tar top; touch empty
    cd s/top; zip -q ../../a.zip sub/ sub/b.sh
  args: {chdir: "{{ d }}"}
- unarchive: {src: "{{ d }}/a.tgz", dest: "{{ d }}/o1", remote_src: true}
  check_mode: true
- unarchive: {src: "{{ d }}/a.tgz", dest: "{{ d }}/o1", remote_src: true, list_files: true}
- unarchive: {src: "{{ d }}/a.tgz", dest: "{{ d }}/o1", copy: false}
- file: {path: "{{ d }}/o1/top/a.txt", state: absent}
- unarchive: {src: "{{ d }}/a.tgz", dest: "{{ d }}/o1", remote_src: true}
- unarchive: {src: plain.tar, dest: "{{ d }}/o2", mode: 'u=rwX,go='}
- unarchive: {src: plain.tar, dest: "{{ d }}/o2", mode: 'u=rwX,go='}
- unarchive: {src: plain.tar, dest: "{{ d }}/o3", exclude: ['*.sh'], list_files: true}
- unarchive: {src: plain.tar, dest: "{{ d }}/o4", include: [top/sub/b.sh], list_files: true, mode: '0700'}
- unarchive: {src: plain.tar, dest: "{{ d }}/o5", extra_opts: [--strip-components=1], list_files: true, mode: '0750'}
- unarchive: {src: plain.tar, dest: "{{ d }}/o6", creates: "{{ d }}/o1"}
- unarchive: {src: plain.tar, dest: "{{ d }}/none"}
- unarchive: {src: "{{ d }}/none", dest: "{{ d }}/o6", remote_src: true}
- unarchive: {src: "{{ d }}/empty", dest: "{{ d }}/o6", remote_src: true}
- unarchive: {src: "{{ d }}/a.zip", dest: "{{ d }}/z1", remote_src: true, list_files: true}
- unarchive: {src: "{{ d }}/a.zip", dest: "{{ d }}/z1", remote_src: true}
- unarchive: {src: "{{ d }}/a.zip", dest: "{{ d }}/z2", remote_src: true, mode: '0700'}
- unarchive: {src: "{{ d }}/a.zip", dest: "{{ d }}/z2", remote_src: true, mode: '0700'}
- unarchive: {src: "{{ d }}/a.zip", dest: "{{ d }}/z3", remote_src: true, exclude: ['*.sh'], list_files: true}
- shell: cd {{ d }} && find o? z? -printf '%p %y %m %l\n' | sort
