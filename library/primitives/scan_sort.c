// The scan and the sort of backends/primitives/, on the caller's arrays.
#include "call/call.h"

#include <harness/primitives.h>

typedef struct scan_call {
    hk_memory from;
    size_t count;
    hk_memory to;
} scan_call;

typedef struct sort_call {
    hk_sort_format format;
    hk_memory keys;
    hk_memory values;
    size_t count;
    hk_memory sorted_keys;
    hk_memory sorted_values;
} sort_call;

static bool same(const hk_memory a, const hk_memory b)
{
    return a.base == b.base && a.offset == b.offset;
}

static void *set_up_scan(hx_arena *arena, hx_device *device, const uint64_t unused)
{
    (void)unused;
    return hx_scan_new(arena, device);
}

static void scan(hx_device *device, const void *arguments)
{
    const scan_call *call = arguments;
    const uint32_t count = call_count(call->count, INT32_MAX, "words");
    hx_buffer *to = call_output(device, "to", call->to, (size_t)count + 1, sizeof count);
    const hx_buffer *from = same(call->from, call->to)
                                ? to
                                : call_input(device, "from", call->from, count, sizeof count);
    hx_scan_run(call_state(device, set_up_scan, 0), to, from, count);
}

hk_status hk_scan(hk_handle *handle, const hk_memory from, const size_t count, const hk_memory to)
{
    return call_run(handle, scan, &(scan_call){from, count, to});
}

static void *set_up_sort(hx_arena *arena, hx_device *device, const uint64_t sizes)
{
    return hx_sort_new(arena, device, sizes >> 32, (uint32_t)sizes);
}

static void check_format(const hk_sort_format *format)
{
    if ((format->key_bytes != 4 && format->key_bytes != 8) || format->value_bytes % 4 != 0 ||
        format->value_bytes > 8) {
        hx_reject("the sort takes keys of 4 or 8 bytes and values of 0, 4 or 8, not %u and %u",
                  format->key_bytes, format->value_bytes);
    }
    if ((uint64_t)format->first_bit + (format->bits ? format->bits : 1) >
        8ULL * format->key_bytes) {
        hx_reject("%u bits from bit %u do not fit a key of %u bytes", format->bits,
                  format->first_bit, format->key_bytes);
    }
}

static void sort(hx_device *device, const void *arguments)
{
    const sort_call *call = arguments;
    const hk_sort_format *format = &call->format;
    check_format(format);
    const uint32_t count = call_count(call->count, HX_SORT_MAX_COUNT - 1, "items");
    hx_sort_job job = {
        .count = count,
        .first_bit = format->first_bit,
        .bits = format->bits ? format->bits : 8 * format->key_bytes - format->first_bit,
        .keep_input = true,
    };
    hx_pairs output = {
        .keys = call_output(device, "sorted_keys", call->sorted_keys, count, format->key_bytes)};
    job.input.keys = same(call->keys, call->sorted_keys)
                         ? output.keys
                         : call_input(device, "keys", call->keys, count, format->key_bytes);
    if (format->value_bytes > 0) {
        output.values =
            call_output(device, "sorted_values", call->sorted_values, count, format->value_bytes);
    }
    if (format->value_bytes == 8 || (format->value_bytes == 4 && call->values.base)) {
        job.input.values =
            same(call->values, call->sorted_values)
                ? output.values
                : call_input(device, "values", call->values, count, format->value_bytes);
    }
    if (count > 0) {
        const uint64_t sizes = (uint64_t)format->key_bytes << 32 | format->value_bytes;
        hx_sort_into(call_state(device, set_up_sort, sizes), &job, output);
    }
}

hk_status hk_sort(hk_handle *handle, const hk_sort_format format, const hk_memory keys,
                  const hk_memory values, const size_t count, const hk_memory sorted_keys,
                  const hk_memory sorted_values)
{
    return call_run(handle, sort,
                    &(sort_call){format, keys, values, count, sorted_keys, sorted_values});
}
