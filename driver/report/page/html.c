// What the sections of the page share.
#include "parts.h"

void html_element(builder *page, const char *tag, const char *style, const char *text)
{
    document_add(page, "<%s", tag);
    if (style) {
        document_add(page, " class=\"%s\"", escape_xml(page->arena, style));
    }
    document_add(page, ">%s</%s>", escape_xml(page->arena, text), tag);
}

void html_table_begin(builder *page, const strings *heading)
{
    builder_add(page, "<div class=\"scroll\"><table>\n<tr>");
    for (size_t i = 0; i < heading->count; i++) {
        html_element(page, "th", NULL, heading->items[i]);
    }
    builder_add(page, "</tr>\n");
}

void html_table_end(builder *page)
{
    builder_add(page, "</table></div>\n");
}
