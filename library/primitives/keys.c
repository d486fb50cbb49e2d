// Validates the keys and heads that a scatter-add or a list building trusts.
#include "call/call.h"

#define GROUP_SIZE 64U
#define GROUPS_PER_UNIT 32U

typedef struct keys_call {
    hk_memory keys;
    size_t count;
    size_t limit;
} keys_call;

static void *set_up(hx_arena *arena, hx_device *device, const uint64_t unused)
{
    (void)arena, (void)unused;
    return hx_program_kernel(hx_program_load(device, "library/primitives/keys.cl", ""),
                             "find_bad_key");
}

// The first of the words that is not below `limit` once `shift` is added, or UINT32_MAX.
static uint32_t find_bad(hx_device *device, const hx_buffer *words, const uint32_t count,
                         const uint32_t shift, const size_t limit)
{
    uint32_t first = UINT32_MAX;
    hx_buffer *found = hx_buffer_scratch(device, sizeof first);
    const uint64_t groups = (uint64_t)hx_device_describe(device)->compute_units * GROUPS_PER_UNIT;
    hx_buffer_fill(found, 0, first, sizeof first);
    HX_LAUNCH(call_state(device, set_up, 0), hx_shape_groups(groups, GROUP_SIZE),
              hx_arg_buffer(words), hx_arg_u32(count), hx_arg_u32(shift), hx_arg_u64(limit),
              hx_arg_buffer(found));
    hx_buffer_read(found, 0, &first, sizeof first);
    return first;
}

static void validate_keys(hx_device *device, const void *arguments)
{
    const keys_call *call = arguments;
    const uint32_t count = call_count(call->count, UINT32_MAX, "keys");
    const hx_buffer *keys = call_input(device, "keys", call->keys, count, sizeof count);
    const uint32_t first = find_bad(device, keys, count, 0, call->limit);
    if (first < count) {
        uint32_t key = 0;
        hx_buffer_read(keys, first * sizeof key, &key, sizeof key);
        hx_reject("item %u has the key %u, which is not below %zu", first, key, call->limit);
    }
}

hk_status hk_validate_keys(hk_handle *handle, const hk_memory keys, const size_t count,
                           const size_t limit)
{
    return call_run(handle, validate_keys, &(keys_call){keys, count, limit});
}

static void validate_heads(hx_device *device, const void *arguments)
{
    const keys_call *call = arguments;
    const uint32_t lists = call_count(call->count, UINT32_MAX, "lists");
    const hx_buffer *heads = call_input(device, "heads", call->keys, lists, sizeof lists);
    const uint32_t first = find_bad(device, heads, lists, 0U - HK_LIST_END, 1);
    if (first < lists) {
        hx_reject("the head of list %u is not HK_LIST_END", first);
    }
}

hk_status hk_validate_heads(hk_handle *handle, const hk_memory heads, const size_t lists)
{
    return call_run(handle, validate_heads, &(keys_call){.keys = heads, .count = lists});
}
