# shellcheck shell=bash
# Gets each toolkit and driver into a folder of its name, and leaves the system's packages alone.

# once MARK COMMAND... runs it unless some part has, and waits for a part that is at it.
once() {
    local mark=$1 lock
    shift
    exec {lock}>"$mark.lock"
    flock "$lock"
    if [[ ! -f $mark ]]; then
        "$@"
        touch "$mark"
    fi
    exec {lock}>&-
}

own_apt() {
    local apt=${scratch:?}/apt
    apt-get -o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=- \
        -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt/cache" -o Dir::Cache::pkgcache= \
        -o Dir::Cache::srcpkgcache= -o Debug::NoLocking=1 -o Acquire::Retries=5 \
        -o "APT::Sandbox::User=$(id -un)" "$@"
}

list_debian() {
    mkdir -p "$scratch/apt/lists/partial"
    echo 'deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]' \
        'http://deb.debian.org/debian bookworm main non-free' >"$scratch/apt/sources.list"
    own_apt update
}

unpack_debian() {
    local package
    for package in "$home"/packages/*.deb; do
        dpkg-deb --fsys-tarfile "$package" |
            tar x -C "$home" --exclude='libcu[bfrsp]*_static*.a' --exclude='libn*_static*.a'
    done
    rm -r "$home/packages"
}

# Just these packages.
debian() {
    once "${work:?}/listed" list_debian
    mkdir "$home/packages"
    (cd "$home/packages" && own_apt download "$@")
    unpack_debian
}

# These, and what they need that the system lacks.
debian_with_needs() {
    once "$work/listed" list_debian
    mkdir -p "$home/packages/partial"
    own_apt -o "Dir::Cache::Archives=$home/packages" install --download-only --reinstall --yes \
        --no-install-recommends "$@"
    unpack_debian
}

conda() {
    micromamba create --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}"
}

conda_cuda() {
    conda "$1" "cuda-version=$2" cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static cuda-cccl "${@:3}"
}

pip_install() {
    once "$scratch/python.complete" python3 -m venv --clear "$scratch/python"
    "$scratch/python/bin/pip" install --no-deps --no-compile --no-cache-dir --ignore-installed \
        --disable-pip-version-check "$@"
}

# A wheel's headers and libraries, with the names that the linker looks for.
place_wheel() {
    local file
    mkdir -p "$2" "$3"
    cp -l "$home/wheels/nvidia/$1"/include/*.h "$2"
    for file in "$home/wheels/nvidia/$1"/lib/*.so.*; do
        cp -l "$file" "$3"
        ln -s "${file##*/}" "$3/$(basename "${file%.so.*}").so"
    done
}

# The packages expect to be in /usr.
get_cuda_11() {
    debian nvidia-cuda-{toolkit,dev} lib{nvrtc11.2,nvrtc-builtins11.8,cudart11.0,nvvm4} \
        lib{curand10,cusparse11} lib{cu++,cub,thrust}-dev {g++,gcc,cpp}-11 lib{gcc,stdc++}-11-dev
    sed "s|/usr/|$home/usr/|g" "$home/etc/nvcc.profile" >"$home/nvcc.profile"
    mv "$home/nvcc.profile" "$home/usr/lib/nvidia-cuda-toolkit/bin"
    sed -i "s|exec /usr/|exec $home/usr/|" "$home/usr/bin/nvcc"
    ln -sf "$(cc -print-file-name=libstdc++.so)" "$home/usr/lib/gcc/x86_64-linux-gnu/11"
}

get_cuda_as_hpc_sdk() {
    local target=$home/cuda/12.0/targets/x86_64-linux wheel
    conda_cuda "$home/cuda/12.0" 12.0
    pip_install --target "$home/wheels" nvidia-{cuda-nvrtc,nvjitlink}-cu12==12.0.76 \
        nvidia-curand-cu12==10.3.1.50 nvidia-cusparse-cu12==12.0.0.76
    for wheel in cuda_nvrtc nvjitlink; do place_wheel "$wheel" "$target/include" "$target/lib"; done
    for wheel in curand cusparse; do place_wheel "$wheel" "$home"/math_libs/12.0/{include,lib64}; done
}

download() {
    local home=$scratch/$1
    rm -rf "$home"
    mkdir "$home"
    case $1 in
    intel) pip_install --prefix "$home" intel-{opencl,cmplr-lib}-rt==2026.2.0 tbb==2023.2.0 ;;
    rocm) debian rocm-device-libs ;;
    ocloc) debian_with_needs intel-opencl-icd ;;
    rusticl) debian_with_needs mesa-opencl-icd ;;
    pocl-*) conda "$home/conda" "pocl-cpu=${1#pocl-}" ;;
    cuda-11.8) get_cuda_11 ;;
    cuda-12.0) get_cuda_as_hpc_sdk ;;
    cuda-12.9) conda_cuda "$home/conda" 12.9 cuda-nvrtc-dev libcurand-dev libcusparse-dev ;;
    esac
}

get() {
    once "$scratch/$1.complete" download "$1"
}
