// Building HTML, XML, JSON, Markdown, LaTeX and gnuplot's data in which a user's text stays text.
#ifndef DRIVER_DOCUMENT_H
#define DRIVER_DOCUMENT_H

#include "core/list.h"

// These give valid UTF-8 without control characters, whatever they are given.
// For the content and the quoted attributes of XML and HTML.
const char *escape_xml(hx_arena *arena, const char *text);
// For the inside of a string.
const char *escape_json(hx_arena *arena, const char *text);
// For a paragraph or a table's cell.
const char *escape_markdown(hx_arena *arena, const char *text);
// For running text or a table's cell, with no package. Characters outside ASCII stay as they are.
const char *escape_latex(hx_arena *arena, const char *text);
// For a CSV cell without quotes, and for one that `word` must also keep whole. What gnuplot would
// misread becomes a character that looks like it.
const char *escape_gnuplot_cell(hx_arena *arena, const char *text);
const char *escape_gnuplot_word(hx_arena *arena, const char *text);

// Three digits and a unit, such as "12.3 us".
const char *text_seconds(hx_arena *arena, double seconds);

HX_PRINTF(2) void document_add(builder *to, const char *format, ...);
// Creates or replaces the file.
void document_save(const builder *document, const char *path);
void document_append(const builder *document, const char *path);

#endif
