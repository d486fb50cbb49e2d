// Each input of the battery is there for a kind of mistake, which the line above it names.
#include "battery.h"

#include "shared/keys.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define SURVEY_POINTS 40U
#define SURVEY_ROW_POINTS 24U
#define CLUSTERS 97U
#define TYPES "type=f32,f64,u32"
// One bin makes compare-and-swap quadratic, and nothing in `cas` counts items.
#define ALL_BUT_CAS "variant=atomic,subgroup,private,cached,partition,sort,fixed,auto,cub"

static void survey_rows(hx_points *points, const bool gpu, const bool aligned)
{
    const uint64_t width =
        aligned ? 8 * hx_points_size(points, 1, 64) : hx_points_size(points, 2, 511);
    const uint64_t columns = width + (!aligned && width % 8 == 0);
    const uint64_t values = gpu ? hx_points_size(points, 1U << 22, 1U << 28)
                                : hx_points_size(points, 1U << 13, 1U << 17);
    const uint64_t room = (gpu ? SCATTER_MAX_BINS : 1U << 17) / columns;
    const uint64_t bins = hx_points_size(points, 1U << 6, room < 1U << 20 ? room : 1U << 20);
    const char *keys = hx_points_choice(points, SHARED_KEY_CHOICES);
    const char *type = hx_points_choice(points, "f32,f16,bf16");
    hx_points_add(points,
                  "n=%" PRIu64 " bins=%" PRIu64 " keys=%s type=%s width=%" PRIu64
                  " variant=atomic,sort,fixed,auto,cub",
                  values / columns, bins, keys, type, columns);
}

void scatter_survey(hx_points *points)
{
    const bool gpu = hx_points_for_gpu(points);
    for (uint32_t i = 0; i < SURVEY_POINTS; i++) {
        const uint64_t n = hx_points_size(points, 10000, gpu ? 1U << 26 : 1U << 17);
        const uint64_t bins = hx_points_size(points, 1, gpu ? 1U << 24 : 1U << 16);
        const char *keys = hx_points_choice(points, SHARED_KEY_CHOICES);
        const char *type = hx_points_choice(points, "f32,f64,u32");
        hx_points_add(
            points, "n=%" PRIu64 " bins=%" PRIu64 " keys=%s type=%s variant=atomic,fixed,auto,cub",
            n, bins, keys, type);
    }
    for (uint32_t i = 0; i < SURVEY_ROW_POINTS; i++) {
        survey_rows(points, gpu, i % 2 == 0);
    }
}

void scatter_battery(hx_points *points)
{
    static const struct {
        uint32_t n[2];
        uint32_t bins[2];
        const char *rest;
    } inputs[] = {
        // Fewer items than a group or a vector has.
        {{1, 1}, {1, 1}, "hard=signs " TYPES},
        {{3, 31}, {33, 99}, "hard=signs " TYPES},
        // Races in local memory, and in global memory.
        {{601, 899}, {3, 31}, "hard=signs races=1 " TYPES},
        {{601, 899}, {66001, 69999}, "hard=clusters races=1 " TYPES},
        {{1101, 1399}, {2101, 2999}, "hard=clusters races=1"},
        {{601, 899}, {33, 99}, "hard=signs keys=sorted races=1"},
        // A threshold, a shared scale or a narrower type.
        {{3001, 4999}, {257, 1023}, "hard=decades keys=zipf " TYPES},
        {{3001, 4999}, {1025, 3999}, "hard=mixed " TYPES},
        // An index, a key or a count of 16 bits.
        {{66001, 79999}, {4097, 19999}, "hard=decades keys=zipf,sorted"},
        {{66001, 79999}, {80001, 99999}, "hard=decades " TYPES},
        {{70001, 79999}, {33, 255}, "hard=hot " ALL_BUT_CAS " " TYPES},
        {{20001, 29999}, {1100001, 1199999}, "hard=signs"},
        // Padding that is added, or that ends a run; and a count without values.
        {{601, 899}, {33, 99}, "hard=signs padding=30 races=1"},
        {{5001, 6999}, {4097, 9999}, "hard=signs keys=zipf padding=10 values=none type=u32"},
        // Rows that no vector is aligned to, rows longer than a group, and their races.
        {{301, 499}, {3, 31}, "hard=signs width=3 races=1 type=f32,f16,bf16"},
        {{33, 99}, {3, 31}, "hard=mixed width=1028"},
        {{5001, 6999}, {257, 1023}, "hard=decades keys=zipf width=6 padding=10 type=f64,u32"},
        {{9001, 9999}, {3, 31}, "hard=hot width=12 " ALL_BUT_CAS},
        // Halves that share a word, and more of them than items.
        {{1101, 1399}, {33, 99}, "hard=signs keys=sorted races=1 type=f16,bf16"},
        {{1101, 1399}, {4097, 4999}, "hard=decades keys=zipf width=40 padding=10 type=f16"},
        // Wide halves in bins of a few items, and one bin with most of them.
        {{301, 499}, {101, 199}, "hard=hot width=133 padding=10 type=bf16 variant=auto"},
    };
    for (size_t i = 0; i < HX_COUNT(inputs); i++) {
        const uint64_t n = hx_points_odd(points, inputs[i].n[0], inputs[i].n[1]);
        const uint64_t bins = hx_points_odd(points, inputs[i].bins[0], inputs[i].bins[1]);
        hx_points_add(points, "n=%" PRIu64 " bins=%" PRIu64 " %s", n, bins, inputs[i].rest);
    }
    // Groups that are all full, and as many items as bins.
    hx_points_add(points, "n=4096 bins=4096 hard=signs");
}

static uint32_t hard_key(const char *hard, const uint64_t seed, const uint32_t item,
                         const uint32_t bins, const uint32_t ordinary)
{
    if (strcmp(hard, "clusters") == 0) {
        const uint64_t cluster = hx_random_below(seed, item, CLUSTERS);
        return (uint32_t)(cluster * (bins - 1) / (CLUSTERS - 1));
    }
    return strcmp(hard, "hot") == 0 && hx_random_below(seed, item, 32) != 0 ? bins - 1 : ordinary;
}

// `signs` spans few octaves, so that one wrong item shows in a full bin. In `decades` each bin has
// a magnitude of its own, and in `mixed` each item.
static double hard_real(const char *hard, const scatter_type *type, const uint64_t seed,
                        const uint32_t item, const uint32_t key)
{
    const uint32_t reach = type->kind == SCATTER_F64   ? 960
                           : type->kind == SCATTER_F16 ? 6
                                                       : 96; // octaves
    if (strcmp(hard, "mixed") == 0) {
        return hx_random_hard(seed, item, reach);
    }
    const int own = (int)hx_random_below(~seed, key, 2 * reach) - (int)reach;
    return ldexp(hx_random_hard(seed, item, strcmp(hard, "clusters") == 0 ? 12 : 2),
                 strcmp(hard, "decades") == 0 ? own : 0);
}

void scatter_harden(const hx_point *point, const scatter_problem *problem, uint32_t *keys,
                    void *values)
{
    const char *hard = hx_point_hard(point);
    const uint64_t key_seed = hx_random(hx_point_seed(point), 2);
    const uint64_t value_seed = hx_random(hx_point_seed(point), 3);
    uint32_t *items = hx_alloc(hx_point_arena(point), problem->bins, sizeof *items);
    for (uint32_t i = 0; i < problem->count; i++) {
        keys[i] = hard_key(hard, key_seed, i, problem->bins, keys[i]);
        items[keys[i]]++;
    }
    for (uint32_t i = 0; i < problem->count * problem->width && !problem->keys_alone; i++) {
        const uint32_t key = keys[i / problem->width];
        // Integers of every length, up to the largest with which no sum wraps.
        const uint64_t bits = hx_random(value_seed, i);
        const uint32_t whole = (uint32_t)bits / items[key] >> (bits >> 63 ? bits >> 58 & 31 : 0);
        scatter_store(problem->type, values, i,
                      problem->type->kind == SCATTER_U32
                          ? whole
                          : hard_real(hard, problem->type, value_seed, i, key));
    }
}
