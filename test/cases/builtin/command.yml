- command: echo "a  b" 'c|d' > e $PROBE ${PROBE} $UNSET_ONE
  environment: {PROBE: x y}
- command: {argv: [echo, $PROBE, 3], expand_argument_vars: false}
  environment: {PROBE: x}
- command: {cmd: cat, stdin: "x\ny", strip_empty_ends: false}
- command: {cmd: cat, stdin: "x", stdin_add_newline: false, strip_empty_ends: false}
- command: cat
- command: touch mark chdir={{ d }} creates=ma*
- command: touch mark chdir={{ d }} creates=ma*
- command: rm mark chdir={{ d }} removes=mark
- command: rm mark chdir={{ d }} removes=mark
- command: touch mark chdir={{ d }} creates=mark
  check_mode: true
- command: rm mark chdir={{ d }} removes=mark
  check_mode: true
- command: echo hi
  check_mode: true
- command: no-such-program-here a
- command: "{{ d }}"
- command: pwd chdir={{ d }}/none
- command: sh -c 'echo out; echo err >&2; exit 3'
- command: sh -c 'kill -TERM $$'
- command: {cmd: "echo 'a"}
- command: {argv: [echo], cmd: echo}
- command: {cmd: " "}
- command: {chdir: /}
- command: echo hi executable=/bin/bash
- command: {cmd: echo, warn: false}
- command: {argv: "echo,a b"}
- shell: printf 'a\r\nb\r\n\n'; printf 'é \n' >&2
- shell: echo $0
- shell: echo $0 executable=/bin/bash
- shell: {cmd: echo hi, executable: /no/such/shell}
- shell: {cmd: pwd, chdir: "{{ d }}"}
- shell: {cmd: tr a b, stdin: aaa}
- shell: exit 1 creates=/
- shell: echo hi
  check_mode: true
- shell: no-such-program-here 2>/dev/null
- shell: sleep 1 >/dev/null 2>&1 & echo started
- shell: {cmd: echo, expand_argument_vars: false}
- shell: {argv: [echo, a b]}
- shell: echo piped > /dev/stdout; echo too > /dev/stderr
- shell: {cmd: cat /dev/stdin, stdin: fed}
- raw: echo one; echo two >&2
- raw: exit 2
- raw: echo $0 executable=/bin/bash
- raw: echo hi
  check_mode: true
- copy: {dest: "{{ playbook_dir }}/hello.sh", content: "#!/bin/sh\necho \"hello $1|$2|$PROBE\"\n[ \"$1\" != fail ]\n", mode: '0644'}
- copy: {dest: "{{ playbook_dir }}/bare.sh", content: "basename $(pwd)\n", mode: '0644'}
- script: hello.sh a "b c"
  environment: {PROBE: x}
- script: hello.sh fail
- script: {cmd: bare.sh, chdir: "{{ d }}"}
- script: {cmd: bare.sh, chdir: relative}
- script: {cmd: hello.sh x, executable: cat}
- script: hello.sh creates={{ d }}
- script: hello.sh removes={{ d }}/none
- script: hello.sh
  check_mode: true
- script: hello.sh creates={{ d }}/none
  check_mode: true
- script: hello.sh '$PROBE' ">" ; echo
  environment: {PROBE: x}
- script: missing.sh
