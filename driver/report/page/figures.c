// The figures, each as an image of its own, so that its ids and scripts cannot reach the page.
#include "driver/base/host.h"
#include "driver/report/plot.h"
#include "parts.h"

#include <harness/file.h>

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// None if the folder is absent.
static strings list_figures(hx_arena *arena, const char *folder)
{
    const strings files = access(folder, F_OK) == 0 ? host_list(arena, folder) : (strings){0};
    strings names = {0};
    for (size_t i = 0; i < files.count; i++) {
        if (fnmatch("*.svg", files.items[i], 0) == 0) {
            strings_add(arena, &names, files.items[i]);
        }
    }
    return names;
}

static void add_base64(builder *page, const char *path)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    hx_arena *arena = hx_arena_new(page->arena);
    hx_file *file = hx_file_open(arena, path);
    unsigned char bytes[3] = {0};
    for (size_t count; (count = hx_file_read(file, bytes, sizeof bytes));) {
        const uint32_t bits = (uint32_t)bytes[0] << 16 | (uint32_t)bytes[1] << 8 | bytes[2];
        char group[] = "====";
        for (size_t i = 0; i <= count; i++) {
            group[i] = digits[bits >> (18 - 6 * i) & 63];
        }
        builder_add(page, group);
        memset(bytes, 0, sizeof bytes);
    }
    hx_arena_free(arena);
}

// Each figure keeps its own width, so that the text of all has one size.
static long natural_width(hx_arena *parent, const char *path)
{
    static const char box[] = "viewBox=\"0 0 ";
    hx_arena *arena = hx_arena_new(parent);
    size_t bytes = 0;
    const char *found = strstr(hx_file_peek(hx_file_open(arena, path), &bytes), box);
    const long width = found ? strtol(found + strlen(box), NULL, 10) : 0;
    hx_arena_free(arena);
    return width > 0 ? width : 480;
}

static size_t add_folder(builder *page, const char *folder, const char *remark)
{
    hx_arena *arena = page->arena;
    const strings names = list_figures(arena, folder);
    for (size_t i = 0; i < names.count; i++) {
        const char *file = names.items[i];
        const char *name =
            escape_xml(arena, hx_format(arena, "%.*s", (int)(strlen(file) - strlen(".svg")), file));
        const char *path = hx_format(arena, "%s/%s", folder, file);
        document_add(page, "<figure style=\"width: %ldpx\">", natural_width(arena, path));
        document_add(page, "<img alt=\"%s\" src=\"data:image/svg+xml;base64,", name);
        add_base64(page, path);
        document_add(page, "\"><figcaption>%s%s</figcaption></figure>\n", name, remark);
    }
    return names.count;
}

bool page_draw_figures(hx_arena *arena, const char *folder)
{
    return list_figures(arena, hx_format(arena, "%s/plots", folder)).count == 0 &&
           plot_folder(folder).no_gnuplot;
}

void page_add_figures(builder *page, const char *folder, const bool no_gnuplot)
{
    const char *plots = hx_format(page->arena, "%s/plots", folder);
    builder_add(page, "<div class=\"columns\">\n");
    size_t count = add_folder(page, plots, "");
    count += add_folder(page, hx_format(page->arena, "%s/recorded", plots),
                        " <b class=\"warning\">recorded, not measured in this run</b>");
    builder_add(page, "</div>\n");
    if (no_gnuplot) {
        builder_add(page, "<p>This run's figures were not drawn: gnuplot was not found.</p>\n");
    } else if (count == 0) {
        builder_add(page, "<p>No figure shows this run's rows.</p>\n");
    }
}
