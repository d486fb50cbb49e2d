// Each input of the battery is there for a kind of mistake, which the line above it names.
#include "battery.h"

#include "shared/keys.h"

#include <inttypes.h>
#include <string.h>

#define SURVEY_POINTS 24U
#define CLUSTERS 97U
// One long list makes compare-and-swap quadratic.
#define ALL_BUT_CAS "variant=cub,sort,exchange,aggregated,pairwise,direct,skiplist"

void list_survey(hx_points *points)
{
    const bool gpu = hx_points_for_gpu(points);
    for (uint32_t i = 0; i < SURVEY_POINTS; i++) {
        const uint64_t n = hx_points_size(points, 10000, gpu ? 1U << 26 : 1U << 17);
        const uint64_t lists = hx_points_size(points, 1, gpu ? 1U << 24 : 1U << 16);
        const char *keys = hx_points_choice(points, SHARED_KEY_CHOICES);
        hx_points_add(points,
                      "n=%" PRIu64 " lists=%" PRIu64
                      " keys=%s study=build variant=exchange,aggregated,cub",
                      n, lists, keys);
    }
}

void list_battery(hx_points *points)
{
    static const struct {
        uint32_t n[2];
        uint32_t lists[2];
        const char *rest;
    } inputs[] = {
        // Fewer nodes than a group or a vector has.
        {{1, 1}, {1, 1}, "study=all"},
        {{3, 31}, {33, 99}, "study=all"},
        // Empty lists among few and among many; races in local memory, and in global memory.
        {{1101, 1399}, {5, 7}, "study=build hard=gaps races=1"},
        {{601, 899}, {66001, 69999}, "study=build hard=clusters races=1"},
        {{1101, 1399}, {2101, 2999}, "study=build hard=clusters races=1"},
        {{601, 899}, {33, 99}, "study=build hard=gaps keys=sorted races=1"},
        {{601, 899}, {1, 1}, "study=build races=1"},
        {{3001, 4999}, {257, 1023}, "study=all hard=gaps keys=zipf"},
        // Neighbours that share a list, in runs of any length.
        {{3001, 4999}, {9, 31}, "study=build hard=runs"},
        // A node, a key or a length of 16 bits.
        {{66001, 79999}, {4097, 19999}, "study=build keys=zipf,sorted"},
        {{66001, 79999}, {80001, 99999}, "study=build"},
        {{70001, 79999}, {33, 255}, "study=build hard=hot " ALL_BUT_CAS},
        {{20001, 29999}, {1100001, 1199999}, "study=build"},
        // One node more than fills the groups, whether they take 2^k nodes or 3, 5 or 1000 times
        // that.
        {{65537, 65537}, {1025, 3999}, "study=build"},
        {{384001, 384001}, {4001, 7999}, "study=build"},
    };
    for (size_t i = 0; i < HX_COUNT(inputs); i++) {
        const uint64_t n = hx_points_odd(points, inputs[i].n[0], inputs[i].n[1]);
        const uint64_t lists = hx_points_odd(points, inputs[i].lists[0], inputs[i].lists[1]);
        hx_points_add(points, "n=%" PRIu64 " lists=%" PRIu64 " %s", n, lists, inputs[i].rest);
    }
    // Groups that are full or two nodes short, and a table that the lists just fill or overflow.
    hx_points_add(points, "n=4096 lists=32,256,1024,4096,65536 study=build hard=clusters");
    hx_points_add(points, "n=4094 lists=33,257,1025,4097,65537 study=build hard=clusters");
}

// `clusters` uses the first list and the last, and `gaps` leaves both empty.
void list_harden(const hx_point *point, uint32_t *keys, const uint32_t nodes, const uint32_t lists)
{
    const char *hard = hx_point_hard(point);
    const uint64_t seed = hx_random(hx_point_seed(point), 2);
    for (uint32_t i = 0; hard && i < nodes; i++) {
        if (strcmp(hard, "clusters") == 0) {
            const uint64_t cluster = hx_random_below(seed, i, CLUSTERS);
            keys[i] = (uint32_t)(cluster * (lists - 1) / (CLUSTERS - 1));
        } else if (strcmp(hard, "gaps") == 0) {
            keys[i] = (keys[i] < lists - 1 ? keys[i] : lists - 2) | 1U;
        } else if (strcmp(hard, "hot") == 0 && hx_random_below(seed, i, 32) != 0) {
            keys[i] = lists - 1;
        } else if (strcmp(hard, "runs") == 0 && hx_random_below(seed, i, 1 + i / 32) != 0) {
            keys[i] = keys[i - 1];
        }
    }
}
