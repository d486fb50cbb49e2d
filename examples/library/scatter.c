// Sums values by key, to the same bits on every run.
//     cc scatter.c $(pkg-config --cflags --libs harness-kernels OpenCL) && ./a.out
#include "example.h"

enum {
    ITEMS = 100000,
    BINS = 1000
};

int main(void)
{
    static uint32_t keys[ITEMS];
    static float values[ITEMS];
    static float sums[BINS];
    static double exact[BINS];
    for (uint32_t i = 0; i < ITEMS; i++) {
        keys[i] = i * 2654435761U % BINS;
        values[i] = (float)(i % 1009) / 7;
        exact[keys[i]] += values[i];
    }

    const example on = example_begin();
    const hk_scatter items = {
        .type = HK_F32,
        .count = ITEMS,
        .width = 1,
        .bins = BINS,
        .keys = upload(&on, keys, sizeof keys),
        .values = upload(&on, values, sizeof values),
        .sums = upload(&on, sums, sizeof sums),
    };
    check(hk_validate_scatter(on.handle, &items));
    check(hk_scatter_add(on.handle, HK_SCATTER_REPRODUCIBLE, &items));
    download(&on, sums, items.sums, sizeof sums);

    for (uint32_t bin = 0; bin < BINS; bin++) {
        require(sums[bin] == (float)exact[bin], "a sum is not the exact one, rounded once");
    }
    printf("%d values in %d bins: every sum is correctly rounded\n", ITEMS, BINS);
    clReleaseMemObject(items.keys.base);
    clReleaseMemObject(items.values.base);
    clReleaseMemObject(items.sums.base);
    example_end(&on);
    return EXIT_SUCCESS;
}
