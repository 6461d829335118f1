# shellcheck shell=bash
# Installs what is absent: Debian's packages, Python's linters, and nvcc from NVIDIA's wheels.
missing=()
while read -r package; do
  state=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null || true)
  [[ $state == installed ]] || missing+=("$package")
done <.ci/packages.txt
if [[ ${#missing[@]} != 0 ]]; then
  as_root=()
  [[ $(id -u) == 0 ]] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}"
fi

python=$LABS_CI_CACHE/python
[[ -x $python/bin/pip ]] || /usr/bin/python3 -m venv "$python"
"$python/bin/pip" install --quiet --disable-pip-version-check 'ruff==0.17.*' 'mypy==2.5.*'

if ! command -v nvcc >/dev/null && [[ ! -x /usr/local/cuda/bin/nvcc ]]; then
  "$python/bin/pip" install --quiet --disable-pip-version-check \
    nvidia-{cuda-nvcc,cuda-crt,nvvm,cuda-runtime,cuda-cccl,cuda-cupti,nvtx}'==13.0.*'
  toolkit=$(echo "$python"/lib/python3*/site-packages/nvidia/cu13)
  # A wheel can hold no links, and nvcc and CMake look for these.
  ln -sfn lib "$toolkit/lib64"
  ln -sf libcudart.so.13 "$toolkit/lib/libcudart.so"
  ln -sf libcupti.so.13 "$toolkit/lib/libcupti.so"
  ln -sfn "$toolkit" "$LABS_CI_CACHE/cuda"
fi
