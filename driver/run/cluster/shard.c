// Deals out whole points, so that a row is measured beside its baseline and an input is read once.
// The deal depends on the plan and the sizes of its files alone, so all shards make the same.
#include "shard.h"

#include "driver/base/count.h"
#include "driver/base/host.h"

#include <stdio.h>
#include <stdlib.h>

// What timing a point's variants costs, in bytes of input that take about as long.
static const uint64_t point_cost = UINT64_C(4) << 20;

typedef struct share {
    uint64_t cost;
    size_t study;
    size_t point;
} share;

// Two whole numbers with a separator between them.
static bool parse_pair(hx_arena *arena, const char *text, const char separator, uint64_t pair[2])
{
    const strings parts = strings_split(arena, text, separator);
    return parts.count == 2 && parse_count(parts.items[0], &pair[0]) &&
           parse_count(parts.items[1], &pair[1]);
}

bool shard_parse(hx_arena *arena, const char *text, shard_choice *choice)
{
    uint64_t pair[2] = {0};
    const bool parsed = parse_pair(arena, text, '/', pair);
    *choice = (shard_choice){(uint32_t)pair[0], (uint32_t)pair[1]};
    return parsed && pair[0] >= 1 && pair[0] <= pair[1] && pair[1] <= MAX_SHARDS;
}

static int order_of(const uint64_t a, const uint64_t b)
{
    return (a > b) - (a < b);
}

// Points of one cost are shuffled, or one shard could get every large value of a sweep.
static int costliest_first(const void *left, const void *right)
{
    const share *a = left;
    const share *b = right;
    if (a->cost != b->cost) {
        return order_of(b->cost, a->cost);
    }
    return a->study != b->study ? order_of(a->study, b->study)
                                : order_of(hx_mix(a->point), hx_mix(b->point));
}

static share *list_shares(hx_arena *arena, const plan *run, size_t *count)
{
    share *shares = hx_alloc(arena, plan_job_count(run), sizeof *shares);
    for (size_t c = 0; c < run->case_count; c++) {
        const case_plan *part = &run->cases[c];
        for (size_t first = 0; first < part->job_count; first = plan_point_end(part, first)) {
            const hx_point *point = part->jobs[first].point;
            share added = {point_cost, c, point->index};
            for (size_t i = 0; i < point->files.count; i++) {
                added.cost += host_file_bytes(point->files.items[i]);
            }
            shares[(*count)++] = added;
        }
    }
    qsort(shares, *count, sizeof *shares, costliest_first);
    return shares;
}

// Each point goes to the shard with the least so far. Returns, by case and point, which are ours.
static bool **deal(hx_arena *arena, const plan *run, const shard_choice choice)
{
    bool **ours = hx_alloc(arena, run->case_count, sizeof *ours);
    for (size_t c = 0; c < run->case_count; c++) {
        ours[c] = hx_alloc(arena, run->cases[c].points.count, sizeof **ours);
    }
    size_t count = 0;
    const share *shares = list_shares(arena, run, &count);
    uint64_t *loads = hx_alloc(arena, choice.count, sizeof *loads);
    for (size_t i = 0; i < count; i++) {
        size_t least = 0;
        for (size_t k = 1; k < choice.count && loads[least]; k++) {
            least = loads[k] < loads[least] ? k : least;
        }
        loads[least] += shares[i].cost;
        ours[shares[i].study][shares[i].point] = least + 1 == choice.index;
    }
    return ours;
}

static const char *rows_key(hx_arena *arena, const char *study)
{
    return hx_format(arena, "%s.shard_rows", study);
}

// Such as "1-8 25-32".
static const char *number_ranges(hx_arena *arena, const case_plan *part)
{
    strings ranges = {0};
    for (size_t first = 0, last; first < part->job_count; first = last + 1) {
        last = first;
        while (last + 1 < part->job_count &&
               part->jobs[last + 1].number == part->jobs[last].number + 1) {
            last++;
        }
        strings_add(arena, &ranges,
                    hx_format(arena, "%zu-%zu", part->jobs[first].number, part->jobs[last].number));
    }
    return strings_join(arena, &ranges, " ");
}

void shard_select(hx_arena *arena, plan *run, fact_list *facts)
{
    const shard_choice choice = run->asked->shard;
    if (choice.count == 0) {
        return;
    }
    const size_t whole = plan_job_count(run);
    bool **ours = deal(arena, run, choice);
    facts_add(facts, "shard", hx_format(arena, "%u/%u", choice.index, choice.count));
    for (size_t c = 0; c < run->case_count; c++) {
        case_plan *part = &run->cases[c];
        size_t kept = 0;
        for (size_t i = 0; i < part->job_count; i++) {
            if (ours[c][part->jobs[i].point->index]) {
                part->jobs[kept++] = part->jobs[i];
            }
        }
        part->job_count = kept;
        facts_add(facts, rows_key(arena, part->study->name), number_ranges(arena, part));
    }
    fprintf(stderr, "harness: shard %u/%u has %zu of the %zu rows\n", choice.index, choice.count,
            plan_job_count(run), whole);
}

const size_t *shard_row_numbers(hx_arena *arena, const fact_list *facts, const char *study,
                                const size_t count)
{
    const char *text = facts_get(facts, rows_key(arena, study));
    const strings ranges = strings_split(arena, text[0] ? text : NULL, ' ');
    size_t *numbers = hx_alloc(arena, count, sizeof *numbers);
    size_t found = 0;
    for (size_t i = 0; i < ranges.count; i++) {
        uint64_t ends[2];
        if (!parse_pair(arena, ranges.items[i], '-', ends) || ends[1] - ends[0] >= count - found) {
            return NULL;
        }
        for (uint64_t k = 0; k <= ends[1] - ends[0]; k++) {
            numbers[found++] = ends[0] + k;
        }
    }
    return found == count ? numbers : NULL;
}
