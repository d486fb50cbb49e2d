// Links particles into the lists of their cells, and walks them.
//     cc list.c $(pkg-config --cflags --libs harness-kernels OpenCL) && ./a.out
#include "example.h"

enum {
    PARTICLES = 100000,
    CELLS = 4096
};

int main(void)
{
    static uint32_t cells[PARTICLES];
    static uint32_t next[PARTICLES];
    static uint32_t heads[CELLS];
    for (uint32_t i = 0; i < PARTICLES; i++) {
        cells[i] = (i * 2654435761U >> 8) % CELLS;
    }

    const example on = example_begin();
    const hk_memory device_cells = upload(&on, cells, sizeof cells);
    const hk_memory device_heads = upload(&on, NULL, sizeof heads);
    const hk_memory device_next = upload(&on, NULL, sizeof next);
    check(hk_validate_keys(on.handle, device_cells, PARTICLES, CELLS));
    check(hk_list_clear(on.handle, device_heads, CELLS));
    check(hk_list_build(on.handle, device_cells, PARTICLES, device_heads, CELLS, device_next));
    download(&on, heads, device_heads, sizeof heads);
    download(&on, next, device_next, sizeof next);

    uint32_t found = 0;
    for (uint32_t cell = 0; cell < CELLS; cell++) {
        for (uint32_t i = heads[cell]; i != HK_LIST_END; i = next[i]) {
            require(i < PARTICLES && cells[i] == cell, "a link leaves its cell");
            require(found++ < PARTICLES, "a list has a cycle");
        }
    }
    require(found == PARTICLES, "a particle is in no list");
    printf("%d particles in %d cells: each is once in the list of its own\n", PARTICLES, CELLS);
    clReleaseMemObject(device_cells.base);
    clReleaseMemObject(device_heads.base);
    clReleaseMemObject(device_next.base);
    example_end(&on);
    return EXIT_SUCCESS;
}
