# Source this to put real Ansible, kubectl, oc and the Python linters on PATH. It installs them once, with micromamba.
packages="ansible=13.4.0 ansible-runner python-kubernetes jsonpatch jmespath netaddr kubernetes-client=1.34 openshift-cli ruff mypy"
prefix="${XDG_CACHE_HOME:-$HOME/.cache}/playshift/reference-tools"

if [ "$(cat "$prefix/packages" 2>/dev/null)" != "$packages" ]; then
  rm -rf "$prefix"
  # shellcheck disable=SC2086
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge $packages &&
    echo "$packages" >"$prefix/packages"
fi
export PATH="$prefix/bin:$PATH"
unset packages prefix
