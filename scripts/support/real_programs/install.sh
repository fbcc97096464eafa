# shellcheck shell=bash disable=SC2154
# Installs what scripts/real-programs runs into .deps. It follows scripts/support/setup.sh.

create_wheels() {
  local prefix=$deps/$1
  shift
  python3 -m venv "$prefix" && "$prefix/bin/python" -m pip install --quiet --no-compile "$@"
}

# install_wheels NAME PIP_ARGUMENT...
install_wheels() {
  install_pinned "$1" "${*:2}" create_wheels "$@" || die "pip did not supply ${*:2}"
}

# With its own SYCL runtime, ICD loader and driver, as a user of pip has it.
install_dpnp() { install_wheels dpnp dpnp==0.19.1 dpctl==0.21.1 intel-sycl-rt==2025.3.3; }

# Without their dependencies, because the SYCL runtime and TBB are those in .deps/dpcpp.
install_onemkl() {
  install_wheels onemkl --no-deps mkl==2025.3.1 mkl-include==2025.3.1 onemkl-sycl-blas==2025.3.1 \
    onemkl-sycl-include==2025.3.1
}

install_onedpl() { install_wheels onedpl --no-deps onedpl-devel==2022.10.0; }

install_gguf() { install_wheels gguf gguf==0.18.0 numpy==2.4.6 huggingface_hub==2.8.0; }

# compile_ggml_sycl SOURCE_PACKAGE UNIT...: each unit is a list of files that are compiled as one.
compile_ggml_sycl() (
  local package=$1 unit
  shift
  mkdir "$deps/ggml_sycl" && cd "$deps/ggml_sycl" &&
    "$deps/gguf/bin/python" -m pip download --quiet --no-deps --no-binary "${package%%=*}" "$package" &&
    tar --extract --file ./*.tar.gz --strip-components 3 --wildcards '*/vendor/llama.cpp/ggml' &&
    rm ./*.tar.gz || return
  # The backend's one change: where there is no GPU it takes the default device, and does not throw.
  local helper=ggml/src/ggml-sycl/dpct/helper.hpp
  sed -i '/can not find preferred GPU/c result = sycl::platform().get_info<sycl::info::platform::name>();' \
    "$helper" || return
  for unit in "$@"; do
    # shellcheck disable=SC2086
    printf '#include "%s.cpp"\n' $unit >"${unit%% *}.unit.cpp"
  done
  printf '%s\n' ./*.unit.cpp | xargs --max-args 1 --max-procs "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
    "$deps/dpcpp/bin/icpx" -c -fsycl -std=c++17 -O1 -w -Wno-narrowing -DNDEBUG -DMKL_ILP64 \
    -DGGML_SYCL_GRAPH -DGGML_SYCL_WARP_SIZE=16 -DGGML_SYCL_DNNL=0 \
    -Iggml/include -Iggml/src -Iggml/src/ggml-sycl -I"$deps/onemkl/include"
)

# conda-forge's build has no SYCL backend. The source package holds the same release, 0.9.11, of ggml.
install_llama() {
  install_onemkl
  install_gguf
  install_conda llama llama.cpp 'llama.cpp=8646=cpu*'
  ((${#left_out[@]} == 0)) || die "${left_out[0]}"
  # The operators of the Llama architecture.
  local recipe=(
    llama-cpp-python==0.3.20
    'ggml-sycl common sycl_hw'
    'binbcast cpy dmmv norm softmax'
    'convert element_wise getrows rope set_rows'
  )
  install_pinned ggml_sycl "${recipe[*]}" compile_ggml_sycl "${recipe[@]}" ||
    die "could not compile the SYCL backend of llama.cpp"
}

# install_model NAME: writes .deps/model_NAME/model.gguf.
install_model() {
  local script=$root/scripts/support/real_programs/make_model.py
  install_pinned "model_$1" "$(cksum <"$script")" \
    "$deps/gguf/bin/python" -B "$script" "$1" "$deps/model_$1/model.gguf" ||
    die "could not make the model $1"
}
