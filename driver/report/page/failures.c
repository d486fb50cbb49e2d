// The section on rows without a time, by cause.
#include "driver/report/causes.h"
#include "parts.h"

static const char *counted(hx_arena *arena, const size_t count, const char *noun)
{
    return hx_format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static const char *who_of(hx_arena *arena, const stored_case *stored, const cause *found)
{
    strings devices = {0};
    for (size_t i = 0; i < found->rows.count; i++) {
        strings_intern(arena, &devices, device_title(arena, stored->table, found->rows.members[i]));
    }
    return hx_format(arena, "%s on %s", strings_join(arena, &found->variants, ", "),
                     strings_join(arena, &devices, "; "));
}

// A bad file fails every variant with the same words, and gets one line.
static void add_each_point(builder *page, const stored_case *stored, const cause *found)
{
    hx_arena *arena = page->arena;
    strings keys = {0};
    for (size_t i = 0; i < found->rows.count; i++) {
        const stored_row *row = &stored->rows[found->rows.members[i]];
        strings_add(arena, &keys,
                    hx_format(arena, "%s\n%s", row->point, stored_text(row, "detail")));
    }
    const grouping lines = group_keys(arena, &keys);
    if (lines.count == 1) {
        return;
    }
    builder_add(page, "<details>");
    html_element(page, "summary", NULL,
                 hx_format(arena, "All %s, at %s", counted(arena, found->rows.count, "row"),
                           counted(arena, found->points, "point")));
    const strings heading = strings_split(arena, "point,rows,detail", ',');
    html_table_begin(page, &heading);
    for (const item_group *line = lines.groups; line < lines.groups + lines.count; line++) {
        const stored_row *row = &stored->rows[found->rows.members[line->members[0]]];
        builder_add(page, "<tr>");
        html_element(page, "td", "key", row->point);
        html_element(page, "td", NULL,
                     line->count > 1 ? counted(arena, line->count, "row")
                                     : hx_format(arena, "%s, %s", stored_text(row, "variant"),
                                                 stored_text(row, "backend")));
        html_element(page, "td", "prose", stored_text(row, "detail"));
        builder_add(page, "</tr>\n");
    }
    html_table_end(page);
    builder_add(page, "</details>");
}

static const char *where_of(hx_arena *arena, const stored_case *stored, const cause *found)
{
    const char *point = stored->rows[found->rows.members[0]].point;
    return found->points > 1 ? hx_format(arena, "%zu points, such as %s", found->points, point)
                             : point;
}

static void add_failure(builder *page, const stored_case *stored, const cause *found)
{
    hx_arena *arena = page->arena;
    const stored_row *first = &stored->rows[found->rows.members[0]];
    builder_add(page, "<div class=\"card failure\">");
    html_element(page, "h3", NULL,
                 hx_format(arena, "%s: %s at %s", stored_text(first, "status"), stored->name,
                           where_of(arena, stored, found)));
    html_element(page, "small", NULL, who_of(arena, stored, found));
    html_element(page, "p", NULL, stored_text(first, "detail"));
    add_each_point(page, stored, found);
    builder_add(page, "</div>\n");
}

static void add_skip(builder *list, const stored_case *stored, const cause *found)
{
    hx_arena *arena = list->arena;
    builder_add(list, "<li>");
    html_element(list, "span", NULL,
                 hx_format(arena, "%s: %s (%zu)", stored->name,
                           stored_text(&stored->rows[found->rows.members[0]], "detail"),
                           found->rows.count));
    html_element(list, "small", NULL,
                 hx_format(arena, "%s, at %s", who_of(arena, stored, found),
                           where_of(arena, stored, found)));
    builder_add(list, "</li>\n");
}

void page_add_failures(builder *page, const stored_run *run)
{
    hx_arena *arena = page->arena;
    const size_t length = page->length;
    builder skips = {.arena = arena};
    size_t skipped = 0;
    for (const stored_case *each = run->cases; each < run->cases + run->case_count; each++) {
        const item_group rows = group_rows(arena, each->table, &each->parameters).in_order;
        const cause_list causes = causes_find(arena, each->table, &rows);
        for (const cause *found = causes.items; found < causes.items + causes.count; found++) {
            if (found->skipped) {
                add_skip(&skips, each, found);
                skipped += found->rows.count;
            } else {
                add_failure(page, each, found);
            }
        }
    }
    if (page->length == length) {
        builder_add(page, "<p>No row failed, crashed or timed out.</p>\n");
    }
    if (skipped) {
        document_add(page,
                     "<details><summary>Skipped rows (%zu)</summary><ul>\n%s</ul></details>\n",
                     skipped, skips.text);
    }
}
