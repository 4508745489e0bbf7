#!/bin/sh
# Runs ansible-playbook, given as the arguments, against the host `bastion`: this machine, through an sshd on a pipe.
# Ansible keeps its usual shared connection, and pipelining is on, which favours it. HOST_PATH is the tasks' PATH.
set -e
if [ ! -e key ]; then
  ssh-keygen -q -t ed25519 -N '' -f key
  echo "bastion $(cat key.pub)" >known
  printf '%s\n' "HostKey $PWD/key" "AuthorizedKeysFile $PWD/key.pub" "SetEnv HOME=$PWD" 'AuthenticationMethods publickey' \
    'PermitUserRC no' 'StrictModes no' 'Subsystem sftp internal-sftp' >sshd.conf
  printf '%s\n' "ProxyCommand $(PATH=$PATH:/usr/sbin command -v sshd) -i -f $PWD/sshd.conf" "IdentityFile $PWD/key" \
    "UserKnownHostsFile $PWD/known" 'IdentityAgent none' >ssh.conf
  # Debian's sshd wants this empty folder when root starts it.
  [ "$(id -u)" != 0 ] || mkdir -p /run/sshd
fi
# Ansible shares a connection only if it sees ControlPersist among its own arguments.
export ANSIBLE_SSH_ARGS="-F $PWD/ssh.conf -o ControlMaster=auto -o ControlPersist=3s"
export ANSIBLE_PIPELINING=true ANSIBLE_REMOTE_TMP="$PWD/tmp"
ANSIBLE_SSH_CONTROL_PATH_DIR=$(mktemp -d)
export ANSIBLE_SSH_CONTROL_PATH_DIR
trap 'rm -rf "$ANSIBLE_SSH_CONTROL_PATH_DIR"' EXIT
"$@" -i bastion, -e "host_path=$HOST_PATH" -e 'ansible_python_interpreter={{ansible_playbook_python}}'
