// Exact counts on a device, by trying every word.
#include "exact.h"

// Values counted in one pass over the words: 1 GiB of counters, where the device has the room.
#define WINDOW (UINT64_C(1) << 27)
#define THREADS (1U << 20)
#define LEAST_STEPS 16U
#define TALLIES 65536U
#define GROUP_SIZE 128U

// As in exact.cl.
typedef struct walk {
    uint32_t threads;
    uint32_t thread_step;
    uint32_t word_step;
    uint32_t steps;
} walk;

static uint64_t smaller(const uint64_t a, const uint64_t b)
{
    return a < b ? a : b;
}

static uint32_t divide_up(const uint64_t a, const uint64_t b)
{
    return (uint32_t)((a + b - 1) / b);
}

// Equal values come from consecutive words, except under modulo, where they are a range apart.
static walk walk_for(const rng_mapping mapping, const uint64_t size, const uint64_t words)
{
    uint32_t threads = (uint32_t)smaller(THREADS, divide_up(words, LEAST_STEPS));
    if (mapping != RNG_MODULO) {
        const uint32_t steps = divide_up(words, threads);
        return (walk){threads, steps, 1, steps};
    }
    if (size < threads) {
        threads = divide_up(threads, size) * (uint32_t)size;
    }
    return (walk){threads, 1, threads, divide_up(words, threads)};
}

rng_exact rng_exact_count(hx_arena *arena, hx_device *device, const rng_mapping mapping,
                          const rng_range range, const uint32_t first_word)
{
    const uint64_t size = rng_range_size(range);
    const size_t room = smaller(hx_device_describe(device)->max_buffer_bytes,
                                hx_device_available_bytes(device) / 2);
    const uint64_t window = smaller(size, smaller(WINDOW, room / sizeof(uint64_t)));
    const walk order = walk_for(mapping, size, RNG_WORDS - first_word);
    const hx_shape tally_shape = hx_shape_cover(smaller(window, TALLIES), GROUP_SIZE);
    const size_t tally_count = tally_shape.groups * GROUP_SIZE;

    rng_exact exact = {.range = range};
    hx_program *program = hx_program_load(device, "cases/rng/kernels/exact.cl", "");
    hx_buffer *counts = hx_buffer_new(device, window * sizeof(uint64_t));
    hx_buffer *losses = hx_buffer_from(device, exact.losses, sizeof exact.losses);
    hx_buffer *tallies = hx_buffer_new(device, tally_count * sizeof(rng_tally));
    hx_buffer_clear(tallies);
    for (uint64_t start = 0; start < size; start += window) {
        const hx_arg values = hx_arg_u32((uint32_t)smaller(window, size - start));
        hx_buffer_clear(counts);
        HX_LAUNCH(hx_program_kernel(program, "rng_count"),
                  hx_shape_cover(order.threads, GROUP_SIZE), hx_arg_buffer(counts),
                  hx_arg_u32((uint32_t)start), values, hx_arg_buffer(losses), hx_arg_u32(mapping),
                  hx_arg_value(&range, sizeof range), hx_arg_u32(first_word),
                  hx_arg_value(&order, sizeof order));
        HX_LAUNCH(hx_program_kernel(program, "rng_summarise"), tally_shape, hx_arg_buffer(tallies),
                  hx_arg_buffer(counts), values);
    }

    const rng_tally *parts = hx_buffer_fetch(tallies);
    for (size_t i = 0; i < tally_count; i++) {
        rng_tally_merge(&exact.tally, parts[i]);
    }
    hx_buffer_read(losses, 0, exact.losses, sizeof exact.losses);
    if (size <= RNG_LISTED_VALUES) {
        exact.counts = hx_alloc(arena, size, sizeof *exact.counts);
        hx_buffer_read(counts, 0, exact.counts, size * sizeof *exact.counts);
    }
    hx_buffer_release(counts);
    hx_buffer_release(losses);
    hx_buffer_release(tallies);
    return exact;
}
