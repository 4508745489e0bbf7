- file: {path: "{{ d }}/a/b/", state: directory, mode: "0750"}
  check_mode: true
  diff: true
- file: {path: "{{ d }}/a/b/", state: directory, mode: "0750"}
  diff: true
- file: {path: "{{ d }}/a/b", mode: "u=rwX,go=rX"}
  diff: true
- file: {path: "{{ d }}/a/f"}
- file: {path: "{{ d }}/a/f", state: touch}
  check_mode: true
- file: {path: "{{ d }}/a/f", state: touch, mode: 0600, modification_time: "202001020304.05", access_time: "2021-01-02", access_time_format: "%Y-%m-%d"}
- file: {path: "{{ d }}/a/f", state: touch, modification_time: preserve, access_time: preserve}
- file: {path: "{{ d }}/a/f", modification_time: "202001020304.05"}
- shell: stat -c '%x %y' {{ d }}/a/f | cut -d' ' -f1,2,4,5
- file: {path: "{{ d }}/a/f", modification_time: "yesterday"}
- file: {path: "{{ d }}/a/f", state: touch}
- file: {path: "{{ d }}/none/f", state: touch}
- file: {path: "{{ d }}/a/f", state: directory}
- file: {path: "{{ d }}/a/f/g", state: directory}
- file: {path: "{{ d }}/a", state: file}
- file: {path: "{{ d }}/a/f", recurse: true}
- file: {path: "{{ d }}/a/f", mode: "u+s,g=u,o=g-w,+t"}
- file: {path: "{{ d }}/a/f", mode: "=rw"}
- file: {path: "{{ d }}/a/f", mode: "u=q"}
- file: {path: "{{ d }}/a/f", mode: 100644}
- file: {path: "{{ d }}/a/f", mode: "644"}
- file: {path: "{{ d }}/a/f", owner: no-such-user}
- file: {path: "{{ d }}/a/f", group: no-such-group}
- file: {path: "{{ d }}/a/new", state: directory, owner: no-such-user}
  check_mode: true
- file: {path: "{{ d }}/a/new", state: touch, owner: no-such-user}
- file: {path: "{{ d }}/a/f", src: x}
- file: {path: "{{ d }}/l", src: a/f, state: link}
  check_mode: true
  diff: true
- file: {path: "{{ d }}/l", src: a/f, state: link}
  diff: true
- file: {path: "{{ d }}/l", src: a/f, state: link, mode: '0640'}
- file: {path: "{{ d }}/l", state: link}
- file: {path: "{{ d }}/l", mode: '0600'}
- file: {path: "{{ d }}/l", state: file, mode: '0604'}
- file: {path: "{{ d }}/l", state: file, follow: false}
- file: {path: "{{ d }}/l", src: a/b, state: link}
  diff: true
- file: {path: "{{ d }}/l", state: directory}
- file: {path: "{{ d }}/l", state: directory, follow: false}
- file: {path: "{{ d }}/broken", src: nowhere, state: link}
- file: {path: "{{ d }}/broken", src: nowhere, state: link, force: true}
- file: {path: "{{ d }}/broken", src: nowhere, state: link, force: true, follow: false}
- file: {path: "{{ d }}/nosrc", state: link}
- file: {path: "{{ d }}/none/l", src: /, state: link}
- file: {path: "{{ d }}/a/f", src: b, state: link}
- file: {path: "{{ d }}/a", src: /, state: link}
- file: {path: "{{ d }}/a", src: /, state: link, force: true}
- file: {path: "{{ d }}/a/b", src: "{{ d }}/a/f", state: link, force: true}
- file: {path: "{{ d }}/h", src: "{{ d }}/a/f", state: hard}
  diff: true
- file: {path: "{{ d }}/h", src: "{{ d }}/a/f", state: hard}
- file: {path: "{{ d }}/h", mode: '0644'}
- file: {path: "{{ d }}/h2", src: "{{ d }}/none", state: hard}
- file: {path: "{{ d }}/h2", state: hard}
- file: {path: "{{ d }}/g", state: touch}
- file: {path: "{{ d }}/g", src: "{{ d }}/a/f", state: hard}
- file: {path: "{{ d }}/h", src: "{{ d }}/g", state: hard}
- file: {path: "{{ d }}/l", src: "{{ d }}/g", state: hard}
- file: {path: "{{ d }}/h", src: "{{ d }}/g", state: hard, force: true}
- file: {path: "{{ d }}/h", src: "{{ d }}/g", state: link}
- file: {path: "{{ d }}/a/sub/deep", state: directory}
- file: {path: "{{ d }}/a/sub/out", src: ../../g, state: link}
- file: {path: "{{ d }}/a", recurse: true, follow: false, mode: "u=rwX,go="}
- shell: cd {{ d }} && find . -mindepth 1 -printf '%p %y %m %n %l\n' | grep -v ' d ' | sort
- file: {path: "{{ d }}/a", recurse: true, mode: "u=rwX,go="}
- file: {path: "{{ d }}/a", recurse: true, mode: "u=rwX,go="}
- shell: cd {{ d }} && find . -mindepth 1 -printf '%p %y %m %l\n' | sort
- file: {path: "{{ d }}/a/sub", state: absent}
  diff: true
- file: {path: "{{ d }}/a/sub", state: absent}
- file: {path: "{{ d }}/broken", state: absent}
  diff: true
- file: {path: "{{ d }}/g", state: absent}
  check_mode: true
- file: {path: "", state: absent}
- file: {path: "", state: directory}
- file: {path: "{{ d }}/g", state: gone}
