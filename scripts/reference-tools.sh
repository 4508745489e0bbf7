# Source this to put real Ansible, kubectl, oc, Helm and the Python linters on PATH. It installs them once, with micromamba.

# Takes a folder's name and its packages, and prints the folder of its programs.
playshift_reference_tool() {
  local prefix="${XDG_CACHE_HOME:-$HOME/.cache}/playshift/$1"
  shift
  if [ "$(cat "$prefix/packages" 2>/dev/null)" != "$*" ]; then
    rm -rf "$prefix"
    micromamba create --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 || return
    echo "$*" >"$prefix/packages"
  fi
  echo "$prefix/bin"
}

# conda-forge's ansible-runner needs an older Python than Ansible does, so it lives apart and goes last.
playshift_first="$(playshift_reference_tool reference-tools ansible=13.4.0 python-kubernetes jsonpatch jmespath netaddr \
  kubernetes-client=1.34 openshift-cli ruff mypy)" &&
  playshift_last="$(playshift_reference_tool ansible-runner ansible-runner)" &&
  PLAYSHIFT_TEST_HELM_3="$(playshift_reference_tool helm-3 kubernetes-helm=3.19)/helm" &&
  PLAYSHIFT_TEST_HELM_4="$(playshift_reference_tool helm-4 kubernetes-helm=4)/helm" &&
  export PLAYSHIFT_TEST_HELM_3 PLAYSHIFT_TEST_HELM_4 &&
  export PATH="$playshift_first:$PATH:$playshift_last:${PLAYSHIFT_TEST_HELM_3%/*}"
