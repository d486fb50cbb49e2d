// Builds each tier greedily, from the variants that have none yet.
#include "common_points.h"

#include <string.h>

typedef struct dealer {
    hx_arena *arena;
    const grouping *variants;
    const grouping *points;
    bool *common;    // by point: whether all of the tier at hand have it
    size_t *tier_of; // by variant, from 1
} dealer;

// Marks in `found` the common points that the variant has, and counts them.
static size_t overlap(const dealer *self, const size_t variant, bool *found)
{
    const item_group *rows = &self->variants->groups[variant];
    memset(found, 0, self->points->count * sizeof *found);
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const size_t point = self->points->group_of[rows->members[i]];
        count += self->common[point] && !found[point];
        found[point] = self->common[point];
    }
    return count;
}

// Returns how many points the tier has, or 0 if no variant was left.
static size_t fill_tier(const dealer *self, const size_t number, bool *found)
{
    memset(self->common, true, self->points->count * sizeof *self->common);
    for (size_t first = 0, left = 0;;) {
        size_t best = 0;
        size_t most = 0;
        for (size_t v = 0; v < self->variants->count; v++) {
            const size_t count = self->tier_of[v] ? 0 : overlap(self, v, found);
            best = count > most ? v : best;
            most = count > most ? count : most;
        }
        first = first ? first : most;
        if (most == 0 || 10 * most < 9 * first) {
            return left;
        }
        left = overlap(self, best, found);
        memcpy(self->common, found, self->points->count * sizeof *found);
        self->tier_of[best] = number;
    }
}

static item_group rows_of(const dealer *self, const size_t number, const bool own,
                          const size_t point_count, bool *found)
{
    size_t *members = hx_alloc(self->arena, self->variants->in_order.count, sizeof *members);
    size_t count = 0;
    for (size_t v = 0; v < self->variants->count; v++) {
        const item_group *rows = &self->variants->groups[v];
        if ((self->tier_of[v] == number) == own && overlap(self, v, found) == point_count) {
            for (size_t i = 0; i < rows->count; i++) {
                members[count] = rows->members[i];
                count += self->common[self->points->group_of[rows->members[i]]];
            }
        }
    }
    return (item_group){members, count};
}

const tier *common_points(hx_arena *arena, const grouping *variants, const grouping *points)
{
    const dealer self = {arena, variants, points, hx_alloc(arena, points->count, sizeof(bool)),
                         hx_alloc(arena, variants->count, sizeof(size_t))};
    bool *found = hx_alloc(arena, points->count, sizeof *found);
    tier *tiers = hx_alloc(arena, variants->count + 1, sizeof *tiers);
    for (size_t t = 1, count; (count = fill_tier(&self, t, found)); t++) {
        tiers[t - 1] =
            (tier){rows_of(&self, t, true, count, found), rows_of(&self, t, false, count, found)};
    }
    return tiers;
}
