// Writes the means as sides.csv, and has plots/sides/ draw each case's.
#include "driver/base/document.h"
#include "driver/results/table.h"
#include "sides.h"

#include <string.h>

#define HEADING                                                                                    \
    "case,backend,device,variant,side,points,time_s,rate,rate_unit,against,ratio,least,greatest,"  \
    "inexact"

static void add_case(const side_by_side *all, const sided_case *study, hx_table *to)
{
    hx_arena *arena = all->arena;
    for (size_t v = 0; v < study->variants.count; v++) {
        for (size_t s = 0; s < all->side_count; s++) {
            const sided_mean *mean = &study->means[v][s];
            const report_side *side = &all->sides[s];
            const char *cells[] = {study->name,
                                   side->backend,
                                   side->device,
                                   sides_variant(study, v),
                                   side->label,
                                   record_number(arena, (double)mean->points),
                                   record_number(arena, mean->seconds),
                                   record_number(arena, mean->rate),
                                   study->unit,
                                   study->against[s] == s ? ""
                                                          : all->sides[study->against[s]].label,
                                   record_number(arena, mean->ratio),
                                   record_number(arena, mean->least),
                                   record_number(arena, mean->greatest),
                                   sides_inexact(all, study, v) ? "1" : "0"};
            if (mean->points) {
                const char **kept = hx_alloc(arena, HX_COUNT(cells), sizeof *kept);
                table_add_row(to, &(table_row){.cells = memcpy(kept, cells, sizeof cells)});
            }
        }
    }
}

plot_tally sides_draw(const side_by_side *all, const char *folder)
{
    hx_arena *arena = all->arena;
    hx_table table = {.arena = arena, .columns = strings_split(arena, HEADING, ',')};
    for (const sided_case *study = all->cases; study < all->cases + all->case_count; study++) {
        add_case(all, study, &table);
    }
    builder records = {.arena = arena};
    record_add(&records, &table.columns);
    for (size_t row = 0; row < table.count; row++) {
        record_add(&records, &(strings){table.rows[row].cells, table.columns.count});
    }
    document_save(&records, hx_format(arena, "%s/sides.csv", folder));
    return plot_sides(folder, &table);
}
