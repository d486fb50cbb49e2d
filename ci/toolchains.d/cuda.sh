# shellcheck shell=bash
# Builds with a CUDA toolkit, and compiles the kernels and examples with it.

build=build-${part:?}

use_toolkit() {
    local home=${scratch:?}/$part
    export PATH=$home/conda/bin:$home/usr/bin:$home/cuda/12.0/bin:$PATH:/usr/local/cuda/bin
    [[ $part != cuda-11.8 ]] || export {C,CPLUS}_INCLUDE_PATH="$home/usr/include"
}

# It starts from the tests' objects, so that only the CUDA parts are compiled again.
cuda_build() {
    local targets
    use_toolkit
    rm -rf "$build"
    mkdir "$build"
    tar c -C "${built:?}" --exclude=meson-private --exclude='./harness-*.so' . | tar x -C "$build"
    meson setup "$build" -Dtests=true -Dwerror=true -Dcuda=enabled
    mapfile -t targets < <(ninja -C "$build" -t targets all | grep -oE '^(harness-[^/:]*\.so|(test-[^/:]*-)?nvrtc[^/:.]*):' | tr -d :)
    ninja -C "$build" -j "$(nproc)" -k 0 harness "${targets[@]}"
    "$build/harness" devices
    ls "$build"/harness-{curand,cusparse}.so
}

cuda_examples() {
    local test
    use_toolkit
    for test in "$build"/test-*-nvrtc; do "$test"; done
    nvcc -std=c++17 -c -o /dev/null -Ilibrary/include examples/library/stream.cu
}

# Machine code for the oldest GPU, and PTX for one that is newer than any toolkit. Scatter's
# kernels have crashed old assemblers for Hopper.
cuda_kernels() {
    local heap=${work:?}/$part-heap.cu
    "$build/nvrtc-check" 75 "$work"/kernels/as-amd/*
    "$build/nvrtc-check" 90 "$work"/kernels/as-amd/*scatter-kernels-all.cl
    "$build/nvrtc-check" 999 "$work"/kernels/as-amd/*
    printf '#include "%s"\n' "$PWD"/{backends/kernels/prelude.cl,library/list/kernels/links.cl} >"$heap"
    grep -v '^#include' cases/list/kernels/heap.cu >>"$heap"
    "$build/nvrtc-check" 75 "$heap"
}
