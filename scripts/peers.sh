# shellcheck shell=bash
# The tools that unknot is tested and measured beside. Sourced after setup.sh.

peers=${cache:?}/peers

# Installs onnx, ONNX Runtime, onnx_ir and TensorFlow for $peers/bin/python. Returns 1 if there is no conda to do it.
need_peers() {
  [[ -f $peers/.complete ]] && return
  local conda
  for conda in micromamba mamba conda; do
    has "$conda" || continue
    say "installing onnx, ONNX Runtime, onnx_ir and TensorFlow in $peers"
    rm -rf "$peers"
    "$conda" create --yes --quiet --prefix "$peers" --override-channels -c conda-forge \
      python=3.12 onnx 'onnxruntime=*=*cpu*' onnx-ir 'tensorflow=2.19.1=cpu*' </dev/null >&2 ||
      die "could not install the peers"
    touch "$peers/.complete"
    return
  done
  say "onnx, ONNX Runtime and TensorFlow come from conda-forge. Install micromamba, then try again."
  return 1
}
