// The lanes of a warp that share a list chain their nodes, and splice them in by one exchange.
//
//     ./harness list --kernel examples/kernels/list.cu -D GROUP_SIZE=128,512

extern "C" __global__ void list(const uint *keys, uint *heads, uint *next, uint n, uint lists)
{
    const uint node = blockIdx.x * blockDim.x + threadIdx.x;
    const uint busy = __ballot_sync(0xffffffffu, node < n);
    if (node >= n) {
        return;
    }
    const uint key = keys[node];
    const uint peers = __match_any_sync(busy, key);
    const uint lane = threadIdx.x % 32;
    const uint lane_zero = node - lane;
    const uint later = peers >> lane >> 1;
    if (later) {
        next[node] = node + __ffs(later);
    } else {
        next[node] = atomicExch(heads + key, lane_zero + __ffs(peers) - 1);
    }
}
