// C = A B by rows, where A is m by k and B is k by n.

kernel void matmul_plain(global const REAL *a, global const REAL *b, global REAL *c, uint m, uint n,
                         uint k)
{
    const size_t column = get_global_id(0);
    const size_t row = get_global_id(1);
    if (row < m && column < n) {
        REAL sum = 0;
        for (size_t i = 0; i < k; i++) {
            sum += a[row * k + i] * b[i * n + column];
        }
        c[row * n + column] = sum;
    }
}

// A group of TILE by TILE goes along its rows of A and its columns of B a tile at a time.
kernel void matmul_tiled(global const REAL *a, global const REAL *b, global REAL *c, uint m, uint n,
                         uint k)
{
    local REAL a_tile[TILE][TILE];
    local REAL b_tile[TILE][TILE];
    const size_t column = get_global_id(0);
    const size_t row = get_global_id(1);
    const size_t x = get_local_id(0);
    const size_t y = get_local_id(1);
    REAL sum = 0;
    for (size_t start = 0; start < k; start += TILE) {
        a_tile[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0;
        b_tile[y][x] = column < n && start + y < k ? b[(start + y) * n + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < TILE; i++) {
            sum += a_tile[y][i] * b_tile[i][x];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < m && column < n) {
        c[row * n + column] = sum;
    }
}
