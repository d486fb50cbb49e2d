// Chooses the fastest route for rows, from their sizes alone.
#include "rows.h"

// Bringing an item together with its bin's others takes as long as clearing and delivering so many
// sums in float32, or as the atomics of so many values that miss the cache,
#define SUMS_AN_ITEM 20U
#define UNCACHED_VALUES_AN_ITEM 24U
// or as what those of so many lose against plain loads where they hit it.
#define CACHED_VALUES_AN_ITEM 200U
// For each multiprocessor. With fewer, long lists leave most of it idle.
#define LEAST_LISTED_SUMS 5000U
// The sort's launches pay from values of so many times the cache's bytes.
#define SORTED_CACHES 10U
#define SORTED_WIDTH 32U
#define SORTED_ITEMS_A_BIN 4U

// Halves have no atomics that round once, so `tiles` needs a copy of their sums in float32.
static bool halves_suit_tiles(const scatter_rows *rows)
{
    const double count = rows->keys.count;
    const double sums = (double)rows->keys.bins * rows->width;
    const double units = hx_device_describe(rows->keys.device)->compute_units;
    const double saved_a_value = !scatter_rows_are_cached(rows)      ? 1.0 / UNCACHED_VALUES_AN_ITEM
                                 : sums >= units * LEAST_LISTED_SUMS ? 1.0 / CACHED_VALUES_AN_ITEM
                                                                     : 0;
    return sums / SUMS_AN_ITEM + count * rows->width * saved_a_value < count;
}

static bool suit_sorting(const scatter_rows *rows)
{
    const size_t cache_bytes = 2 * scatter_cached_bytes(rows->keys.device);
    return !scatter_rows_are_cached(rows) && rows->width >= SORTED_WIDTH &&
           hx_buffer_bytes(rows->values) / SORTED_CACHES >= cache_bytes &&
           rows->keys.count / SORTED_ITEMS_A_BIN >= rows->keys.bins;
}

const char *scatter_add_rows_fastest(const scatter_rows *rows)
{
    const bool halves = rows->value_bytes == sizeof(uint16_t);
    const bool tiles = halves ? halves_suit_tiles(rows) : !suit_sorting(rows);
    if (!tiles && halves && scatter_lists_fit(&rows->keys)) {
        scatter_add_listed(rows);
        return "listed";
    }
    if (tiles || (halves && scatter_rows_are_cached(rows))) {
        scatter_add_tiles(rows);
        return "tiles";
    }
    scatter_add_grouped(rows, false);
    return "grouped";
}
