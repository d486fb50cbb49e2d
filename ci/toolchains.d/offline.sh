# shellcheck shell=bash
# Compiles for AMD's and Intel's GPUs, with the options that backends/opencl/dialect.c gives there.

too_large() {
    echo '__kernel void k(__global int *p) { __local int a[16385]; a[p[0]] = 1;
          barrier(CLK_LOCAL_MEM_FENCE); p[1] = a[p[2]]; }' >"${work:?}/${part:?}-large.cl"
    echo "$work/$part-large.cl"
}

amd_compile() {
    local adds=(-DHX_LOCAL_ADD_F32)
    [[ $part != gfx90a ]] || adds+=(-DHX_GLOBAL_ADD_F32 -DHX_{GLOBAL,LOCAL}_ADD_F64)
    clang-15 -x cl -cl-std=CL1.2 -w -DHX_NATIVE_LANES=32 "${adds[@]}" -target amdgcn-amd-amdhsa \
        "-mcpu=$part" "--rocm-device-lib-path=${scratch:?}/rocm/usr/lib/x86_64-linux-gnu/amdgcn/bitcode" \
        -O3 -S "$@"
}

amd_kernels() {
    local file
    for file in "$work"/kernels/as-amd/*; do
        echo "$file"
        amd_compile "$file" -o /dev/null
    done
}

amd_refuses() {
    (amd_compile "$(too_large)" -o /dev/null 2>&1 || true) | grep 'local memory.*exceeds'
}

amd_instructions() {
    local conformance=(-include backends/kernels/prelude.cl tests/backends/conformance.cl -o -)
    local expected=(ds_bpermute_b32 ds_add_f32) code each
    [[ $part != gfx90a ]] || expected+=(global_atomic_add_f{32,64} ds_add_f64)
    amd_compile -emit-llvm "${conformance[@]}" | grep 'fence syncscope("agent'
    code=$(amd_compile "${conformance[@]}")
    for each in "${expected[@]}"; do grep -m 1 "$each" <<<"$code"; done
}

# For an Arc A770.
arc_compile() {
    local options='-cl-std=CL3.0 -cl-uniform-work-group-size -w -DHX_NATIVE_LANES=32'
    options+=' -DHX_KHR_SHUFFLE -DHX_KHR_BALLOT -DHX_GLOBAL_ADD_F32 -DHX_LOCAL_ADD_F32'
    if [[ $(sed '1,/^.. End of the prelude/d' "$1") == *SUBGROUP_DECLARE* ]] || grep -q '^#include' "$1"; then
        options+=' -DHX_REQUIRED_WIDTH=32'
    fi
    LD_LIBRARY_PATH=$scratch/ocloc/usr/lib/x86_64-linux-gnu "$scratch/ocloc/usr/bin/ocloc" compile \
        -device acm-g10 -file "$1" -options "$options" -out_dir "$work/arc" -output program \
        -output_no_suffix --format zebin || return
    # The compiler takes any amount of local memory, and lists it in the binary.
    strings "$work/arc/program" |
        awk '$1 == "slm_size:" && $2 > 65536 { print "local memory of " $2 " bytes exceeds 64 KiB"; exit 1 }'
}

arc_kernels() {
    local file
    for file in "$work"/kernels/as-arc/*; do
        echo "$file"
        arc_compile "$file"
    done
}

arc_refuses() {
    (arc_compile "$(too_large)" 2>&1 || true) | grep 'local memory.*exceeds'
}
