// Squares a sparse matrix, in CSR: the second difference, whose square is the fourth.
//     cc spgemm.c $(pkg-config --cflags --libs harness-kernels OpenCL) && ./a.out
#include "example.h"

enum {
    ROWS = 10000
};

int main(void)
{
    static uint32_t starts[ROWS + 1];
    static uint32_t columns[5 * ROWS];
    static float values[5 * ROWS];
    uint32_t entries = 0;
    for (uint32_t row = 0; row < ROWS; row++) {
        for (uint32_t col = row > 0 ? row - 1 : 0; col <= row + 1 && col < ROWS; col++) {
            columns[entries] = col;
            values[entries++] = col == row ? -2 : 1;
        }
        starts[row + 1] = entries;
    }

    const example on = example_begin();
    const hk_sparse a = {
        .rows = ROWS,
        .cols = ROWS,
        .entries = entries,
        .starts = upload(&on, starts, sizeof starts),
        .columns = upload(&on, columns, entries * sizeof *columns),
        .values = upload(&on, values, entries * sizeof *values),
    };
    hk_sparse c;
    check(hk_validate_sparse(on.handle, &a));
    check(hk_spgemm_csr(on.handle, HK_F32, &a, &a, &c));
    require(c.entries == 5 * ROWS - 6, "the square has other entries than five diagonals");
    download(&on, starts, c.starts, sizeof starts);
    download(&on, columns, c.columns, c.entries * sizeof *columns);
    download(&on, values, c.values, c.entries * sizeof *values);

    const float fourth[] = {1, -4, 6, -4, 1};
    for (uint32_t row = 2; row < ROWS - 2; row++) {
        for (uint32_t i = 0; i < 5; i++) {
            require(columns[starts[row] + i] == row - 2 + i && values[starts[row] + i] == fourth[i],
                    "a row is not 1, -4, 6, -4, 1");
        }
    }
    printf("the square of a matrix with %zu entries has %zu, as it should\n", a.entries, c.entries);
    check(hk_release_sparse(on.handle, &c));
    clReleaseMemObject(a.starts.base);
    clReleaseMemObject(a.columns.base);
    clReleaseMemObject(a.values.base);
    example_end(&on);
    return EXIT_SUCCESS;
}
