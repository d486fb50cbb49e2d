// The patterns of smoothed aggregation: a matrix's prolongator, and its coarse operator.
#include "generate.h"
#include "problem.h"
#include "recipe.h"

// Numbers the aggregates from 1, and returns how many. A row whose neighbours are all free founds
// one with them. Each other row then joins the first that was founded among its neighbours.
static uint32_t aggregate(hx_arena *arena, const host_csr *a, uint32_t *member_of)
{
    uint32_t *founded = hx_alloc(arena, a->rows, sizeof *founded);
    uint32_t count = 0;
    for (uint32_t row = 0; row < a->rows; row++) {
        bool all_free = founded[row] == 0;
        for (uint32_t k = a->starts[row]; all_free && k < a->starts[row + 1]; k++) {
            all_free = founded[a->columns[k]] == 0;
        }
        if (all_free) {
            founded[row] = ++count;
            for (uint32_t k = a->starts[row]; k < a->starts[row + 1]; k++) {
                founded[a->columns[k]] = count;
            }
        }
    }
    for (uint32_t row = 0; row < a->rows; row++) {
        member_of[row] = founded[row];
        for (uint32_t k = a->starts[row]; member_of[row] == 0; k++) {
            member_of[row] = founded[a->columns[k]];
        }
    }
    return count;
}

// One step of smoothing gives a row the aggregates of its neighbours, beside its own.
host_csr spgemm_prolongator(hx_arena *arena, const host_csr *a, const uint64_t seed)
{
    entry_list list = {.arena = hx_arena_new(arena), .rows = a->rows};
    uint32_t *member_of = hx_alloc(list.arena, a->rows, sizeof *member_of);
    list.cols = aggregate(list.arena, a, member_of);
    for (uint32_t row = 0; row < a->rows; row++) {
        const size_t first = list.count;
        spgemm_entries_add(&list, row, member_of[row] - 1, 1);
        for (uint32_t k = a->starts[row]; k < a->starts[row + 1]; k++) {
            if (member_of[a->columns[k]] != member_of[row]) {
                spgemm_entries_add(&list, row, member_of[a->columns[k]] - 1, 1);
            }
        }
        spgemm_entries_sort_row(list.entries + first, list.count - first);
    }
    spgemm_entries_randomise(&list, hx_random(seed, STREAM_PROLONGATOR));
    const host_csr p = spgemm_csr_from_entries(arena, &list);
    hx_arena_free(list.arena);
    return p;
}

void spgemm_coarsen(entry_list *list)
{
    hx_arena *scratch = hx_arena_new(list->arena);
    const host_csr a = spgemm_csr_from_entries(scratch, list);
    const host_csr p = spgemm_prolongator(scratch, &a, 0);
    const host_csr r = spgemm_csr_transpose(scratch, &p);
    const host_csr ap = spgemm_reference_product(scratch, "A * P", &a, &p).c;
    const host_csr c = spgemm_reference_product(scratch, "the coarse operator", &r, &ap).c;
    list->rows = list->cols = c.rows;
    list->count = 0;
    for (uint32_t row = 0; row < c.rows; row++) {
        for (uint32_t k = c.starts[row]; k < c.starts[row + 1]; k++) {
            spgemm_entries_add(list, row, c.columns[k], 1);
        }
    }
    hx_arena_free(scratch);
}
