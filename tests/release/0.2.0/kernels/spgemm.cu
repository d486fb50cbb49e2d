// A warp for each row of C merges the rows of B that it selects, a column at a time. The scratch
// holds, for each entry of A, how far its row of B has been read.
//
//     ./harness spgemm --kernel examples/kernels/spgemm.cu -D GROUP_SIZE=64,256

#define GROUP_SIZE 128
#define GROUPS ((32 * rows + GROUP_SIZE - 1) / GROUP_SIZE)
#define SCRATCH_BYTES (nnz_a * sizeof(uint))

constexpr uint none = 0xffffffffu;
constexpr uint all_lanes = 0xffffffffu;

// For each column of the row in turn, calls take(k, at) for the products that fall in it, which
// are those of A's entry k and B's entry `at`, and then finish(column).
template <typename Take, typename Finish>
__device__ void merge(const uint *a_starts, const uint *a_columns, const uint *b_starts,
                      const uint *b_columns, uint *cursors, size_t row, Take take, Finish finish)
{
    const uint first = a_starts[row] + threadIdx.x % 32;
    const uint end = a_starts[row + 1];
    for (uint k = first; k < end; k += 32) {
        cursors[k] = b_starts[a_columns[k]];
    }
    uint column = none; // the first round only finds the least column
    do {
        uint least = none;
        for (uint k = first; k < end; k += 32) {
            const uint stop = b_starts[a_columns[k] + 1];
            uint at = cursors[k];
            if (at < stop && b_columns[at] == column) {
                take(k, at);
                cursors[k] = ++at;
            }
            least = min(least, at < stop ? b_columns[at] : none);
        }
        if (column != none) {
            finish(column);
        }
        for (int distance = 16; distance > 0; distance /= 2) {
            least = min(least, __shfl_xor_sync(all_lanes, least, distance));
        }
        column = least;
    } while (column != none);
}

__device__ size_t own_row()
{
    return ((size_t)blockIdx.x * blockDim.x + threadIdx.x) / 32;
}

__global__ void spgemm_count(const uint *a_starts, const uint *a_columns, const uint *b_starts,
                             const uint *b_columns, uint *counts, uint rows, uint cols, uint nnz_a,
                             uint *cursors)
{
    if (own_row() >= rows) {
        return;
    }
    uint count = 0;
    merge(
        a_starts, a_columns, b_starts, b_columns, cursors, own_row(), [](uint, uint) {},
        [&](uint) { count++; });
    if (threadIdx.x % 32 == 0) {
        counts[own_row()] = count;
    }
}

__global__ void spgemm_fill(const uint *a_starts, const uint *a_columns, const VALUE *a_values,
                            const uint *b_starts, const uint *b_columns, const VALUE *b_values,
                            const uint *c_starts, uint *c_columns, VALUE *c_values, uint rows,
                            uint cols, uint nnz_a, uint nnz_c, uint *cursors)
{
    if (own_row() >= rows) {
        return;
    }
    uint entry = c_starts[own_row()];
    VALUE sum = 0;
    const auto take = [&](uint k, uint at) { sum += a_values[k] * b_values[at]; };
    const auto finish = [&](uint column) {
        for (int distance = 16; distance > 0; distance /= 2) {
            sum += __shfl_xor_sync(all_lanes, sum, distance);
        }
        if (threadIdx.x % 32 == 0) {
            c_columns[entry] = column;
            c_values[entry] = sum;
        }
        entry++;
        sum = 0;
    };
    merge(a_starts, a_columns, b_starts, b_columns, cursors, own_row(), take, finish);
}
