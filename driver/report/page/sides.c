// The page that sets several runs side by side.
#include "driver/report/advice/finding.h"
#include "page.h"
#include "parts.h"

static void add_recommendations(builder *page, const catalog *known, const side_by_side *all,
                                const demands *wanted, const char *name)
{
    builder_add(page, "<div class=\"card\">");
    html_element(page, "h3", NULL, name);
    for (size_t r = 0; r < all->run_names.count; r++) {
        const stored_case *stored = stored_find(&all->runs[r], name);
        if (stored) {
            builder_add(page, "<p>");
            html_element(page, "small", NULL,
                         hx_format(page->arena, "%s. %s", all->run_names.items[r],
                                   demands_describe(page->arena, &wanted[r])));
            html_element(page, "span", NULL,
                         finding_of(page->arena, catalog_lookup(known, name), &all->runs[r], stored,
                                    &wanted[r]));
            builder_add(page, "</p>");
        }
    }
    builder_add(page, "</div>\n");
}

void page_write_sides(const catalog *known, const side_by_side *all, const demands *wanted,
                      const char *folder)
{
    hx_arena *arena = all->arena;
    const char *names = strings_join(arena, &all->run_names, ", ");
    builder page = html_begin(arena, hx_format(arena, "harness report: %s", names));
    for (size_t r = 0; r < all->run_names.count; r++) {
        const char *caveat = page_caveat(arena, &all->runs[r]);
        if (caveat) {
            html_element(&page, "p", "card failure failed",
                         hx_format(arena, "%s: %s", all->run_names.items[r], caveat));
        }
    }
    builder_add(&page, "<h1>harness report</h1>\n");
    html_element(&page, "small", NULL, hx_format(arena, "Side by side: %s", names));
    const sided_case *const end = all->cases + all->case_count;
    for (const sided_case *each = all->cases; each < end; each++) {
        const hx_case *study = catalog_lookup(known, each->name);
        html_finding(&page, each->name, study ? study->question : NULL, sides_finding(all, each));
    }
    html_navigation(&page, "Runs,Recommendations,Figures,Tables");

    html_section(&page, "Runs");
    titled_tables origins = {.arena = arena};
    sides_add_origins(all, &origins);
    html_tables(&page, &origins);
    html_section(&page, "Recommendations");
    titled_tables tables = {.arena = arena};
    for (const sided_case *each = all->cases; each < end; each++) {
        add_recommendations(&page, known, all, wanted, each->name);
        sides_add_summary(all, each, &tables);
        sides_add_rows(all, each, &tables);
    }
    html_section(&page, "Figures");
    page_add_figures(&page, folder, sides_draw(all, folder).no_gnuplot);
    html_section(&page, "Tables");
    html_tables(&page, &tables);
    html_save(&page, folder);
    titled_save(&origins, folder);
    titled_save(&tables, folder);
}
