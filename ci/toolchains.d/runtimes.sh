# shellcheck shell=bash
# Runs the tests' programs on other OpenCL drivers.

studies=(spgemm interp scatter list rng)

use_driver() {
    local home=${scratch:?}/$1
    unset OCL_ICD_FILENAMES HARNESS_TEST_DEVICE
    case $1 in
    intel) # the same code on every processor
        export OCL_ICD_VENDORS=$home/lib/libintelocl.so CL_CONFIG_CPU_TARGET_ARCH=core-avx2
        ;;
    pocl-*) export OCL_ICD_VENDORS=$home/conda/etc/OpenCL/vendors POCL_CACHE_DIR=$home/cache ;;
    rusticl)
        export OCL_ICD_VENDORS=$home/etc/OpenCL/vendors/rusticl.icd RUSTICL_ENABLE=llvmpipe LP_CL=1
        export LD_LIBRARY_PATH=$home/usr/lib/x86_64-linux-gnu LP_NUM_THREADS=2
        ;;
    esac
    "${built:?}/harness" devices
}

conformance() {
    use_driver "$1"
    "$built/test-conformance"
}

intel_conformance() {
    export HARNESS_SUBGROUP_WIDTH=$1
    use_driver intel | grep "subgroups of $1\$"
    conformance intel
}

# run_cases NAME ARGUMENT...
run_cases() {
    local out=${work:?}/runs/$1
    mkdir -p "$work/runs"
    "$built/harness" "${@:2}" --device opencl --samples 1 --no-plots --timeout 1800 --out "$out"
}

quick_preset() {
    use_driver "$1"
    run_cases "$1" all --preset quick
}

# The optimiser takes twenty times as long over a program with wide subgroups. Without it, lanes run
# one after another between subgroup operations, which also shows a missing subgroup_sync. But the two
# halves of 64 can then go apart only if they are vectorised, and at 8 and 16 the compiler crashes.
run_battery() {
    local setting=$1 study=$2 point
    LD_PRELOAD=$(realpath "$built/harness-mock-opencl.so")
    export LD_PRELOAD
    export HARNESS_DUMP_KERNELS=$work/kernels/$setting
    mkdir -p "$HARNESS_DUMP_KERNELS"
    case $setting in
    as-*) export MOCK_GPU=${setting#as-} MOCK_UNOPTIMISED=1 ;;
    intel-64) export HARNESS_SUBGROUP_WIDTH=64 MOCK_{GPU=amd,UNOPTIMISED=1} CL_CONFIG_CPU_O0_VECTORIZATION=1 ;;
    *) export HARNESS_SUBGROUP_WIDTH=${setting#intel-} ;;
    esac
    [[ $study != rng ]] || unset MOCK_GPU # or it would try all 2^32 words
    read -ra point <<<"$(sed -n 's/^point = //p' "tests/checker/$study.ini")"
    if [[ $setting/$study == intel-64/scatter ]]; then
        # Unoptimised, its code for `cached` spoils a pointer. And it has no ldexp for 64 lanes.
        unset MOCK_UNOPTIMISED CL_CONFIG_CPU_O0_VECTORIZATION
        point+=(--exclude fixed)
    fi
    use_driver intel
    rm -rf "$work/runs/$setting-$study"
    run_cases "$setting-$study" "$study" --preset full --seed 7 "${point[@]}"
}

intel_battery() {
    once "$work/$1-$2.passed" run_battery "$1" "$2"
}

# Writes a program, with its example defines, for each file of kernels that no battery compiles.
# Compilers are given no folder of ours, so a copy has absolute paths in its includes.
add_other_kernels() {
    local kernels=$work/kernels/$1 sources=$work/sources/$1 file defines
    mkdir -p "$sources"
    cp -r backends library cases "$sources"
    find "$sources" \( -name '*.cl' -o -name '*.h' \) -exec \
        sed -Ei "s,^#include \"(backends|library|cases)/,#include \"$sources/\1/," {} +
    grep -rl '^ *__kernel' --include='*.cl' backends library cases | while read -r file; do
        grep -qF "#line 1 \"$file\"" "$kernels"/* && continue
        read -ra defines <<<"$(sed -n 's|^// Example defines: ||p' "$file" | head -n 1)"
        {
            printf '%s\n' "${defines[@]}" | sed '/./!d; /=/!s/$/=1/; s/=/ /; s/^/#define /'
            printf '#include "%s"\n' "$sources"/{backends/kernels/prelude.cl,"$file"}
        } >"$kernels/${file//\//-}"
    done
}

# Fills kernels/SETTING. It starts from the last battery, to share the work with a part that is at them.
collect() {
    local i
    get intel
    for ((i = ${#studies[@]} - 1; i >= 0; i--)); do (intel_battery "$1" "${studies[i]}"); done
    once "$work/$1.collected" add_other_kernels "$1"
}
