// CUB's block and warp algorithms, instantiated, so that each toolkit's NVRTC must take them.
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <stdint.h>

__global__ void scatter(const uint *keys, const VALUE *values, VALUE *sums, uint n, uint bins)
{
    using load = cub::BlockLoad<uint, 64, 1>;
    using sort = cub::BlockRadixSort<uint, 64, 1, VALUE>;
    using scan = cub::BlockScan<VALUE, 64>;
    using reduce = cub::BlockReduce<VALUE, 64>;
    using warp = cub::WarpReduce<VALUE>;
    __shared__ typename sort::TempStorage sorting;
    __shared__ typename scan::TempStorage scanning;
    __shared__ typename reduce::TempStorage reducing;
    __shared__ typename warp::TempStorage in_warp[2];
    uint key[1];
    VALUE value[1] = {values[threadIdx.x]};
    load().Load(keys, key);
    sort(sorting).Sort(key, value);
    scan(scanning).InclusiveSum(value, value);
    value[0] = reduce(reducing).Sum(warp(in_warp[threadIdx.x / 32]).Sum(value[0]));
    cub::StoreDirectBlocked(threadIdx.x, sums, value);
}
