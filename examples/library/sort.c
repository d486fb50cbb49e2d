// Sorts keys in place, keeping where each came from, and scans them.
//     cc sort.c $(pkg-config --cflags --libs harness-kernels OpenCL) && ./a.out
#include "example.h"

enum {
    ITEMS = 100000,
    KEY_BITS = 12
};

int main(void)
{
    static uint32_t keys[ITEMS];
    static uint32_t order[ITEMS];
    static uint32_t sums[ITEMS + 1];
    for (uint32_t i = 0; i < ITEMS; i++) {
        keys[i] = i * 2654435761U >> (32 - KEY_BITS);
    }

    const example on = example_begin();
    const hk_memory device_keys = upload(&on, keys, sizeof keys);
    const hk_memory device_order = upload(&on, NULL, sizeof order);
    const hk_memory device_sums = upload(&on, NULL, sizeof sums);
    const hk_sort_format format = {.key_bytes = 4, .value_bytes = 4, .bits = KEY_BITS};
    check(
        hk_sort(on.handle, format, device_keys, (hk_memory){0}, ITEMS, device_keys, device_order));
    check(hk_scan(on.handle, device_keys, ITEMS, device_sums));
    download(&on, order, device_order, sizeof order);
    download(&on, sums, device_sums, sizeof sums);

    for (uint32_t i = 0; i < ITEMS; i++) {
        require(order[i] < ITEMS && sums[i + 1] - sums[i] == keys[order[i]], "a sum is wrong");
        require(i == 0 || keys[order[i - 1]] < keys[order[i]] ||
                    (keys[order[i - 1]] == keys[order[i]] && order[i - 1] < order[i]),
                "the sort is not ascending and stable");
    }
    printf("%d keys are sorted, and their total is %u\n", ITEMS, sums[ITEMS]);
    clReleaseMemObject(device_keys.base);
    clReleaseMemObject(device_order.base);
    clReleaseMemObject(device_sums.base);
    example_end(&on);
    return EXIT_SUCCESS;
}
