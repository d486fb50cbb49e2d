// Escapes, and writing a finished document.
#include "document.h"

#include "core/arena.h"
#include "host.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <string.h>
#include <unistd.h>

// The bytes of the character at `text`, or 0 if it is not UTF-8 or XML forbids it. File names can
// be in any encoding, and one such byte makes a parser refuse the whole document.
static size_t character_bytes(const char *text)
{
    if (isascii(*text)) {
        return iscntrl(*text) ? 0 : 1;
    }
    static iconv_t decoder;
    decoder = decoder ? decoder : iconv_open("WCHAR_T", "UTF-8");
    wchar_t code = 0;
    char bytes[4];
    size_t count = strnlen(text, sizeof bytes);
    char *from = memcpy(bytes, text, count);
    char *to = (char *)&code;
    iconv(decoder, &from, &count, &to, &(size_t){sizeof code});
    return code == 0xfffe || code == 0xffff || code > 0x10ffff ? 0 : (size_t)(from - bytes);
}

static const char *escape_or(hx_arena *arena, const char *text, const char *invalid,
                             const char *special, void (*add_special)(builder *to, char character))
{
    builder escaped = {.arena = arena};
    builder_add(&escaped, "");
    while (*text) {
        const size_t bytes = character_bytes(text);
        if (bytes == 0) {
            builder_add(&escaped, invalid);
        } else if (strchr(special, *text)) {
            add_special(&escaped, *text);
        } else {
            builder_add_bytes(&escaped, text, bytes);
        }
        text += bytes ? bytes : 1;
    }
    return escaped.text;
}

static const char *escape(hx_arena *arena, const char *text, const char *special,
                          void (*add_special)(builder *to, char character))
{
    return escape_or(arena, text, "\uFFFD", special, add_special);
}

// Braces keep [ and * from being read as part of the \\ before a row.
static void add_latex(builder *to, const char character)
{
    static const char *const commands[] = {['\\'] = "\\textbackslash{}",
                                           ['^'] = "\\textasciicircum{}",
                                           ['~'] = "\\textasciitilde{}",
                                           ['<'] = "\\textless{}",
                                           ['>'] = "\\textgreater{}",
                                           ['|'] = "\\textbar{}",
                                           ['"'] = "\\texttt{\\char34}",
                                           ['\''] = "\\textquotesingle{}",
                                           ['`'] = "\\textasciigrave{}",
                                           ['['] = "{[}",
                                           ['*'] = "{*}",
                                           ['-'] = "-{}"};
    const char *command = commands[(unsigned char)character];
    if (command) {
        builder_add(to, command);
    } else {
        document_add(to, "\\%c", character);
    }
}

static void add_reference(builder *to, const char character)
{
    document_add(to, "&#%d;", character);
}

static void add_backslashed(builder *to, const char character)
{
    document_add(to, "\\%c", character);
}

static void add_lookalike(builder *to, const char character)
{
    builder_add(to, character == ','    ? "\u201A"
                    : character == '"'  ? "\u201D"
                    : character == '\'' ? "\u2019"
                                        : "\u00A0");
}

const char *escape_xml(hx_arena *arena, const char *text)
{
    return escape(arena, text, "&<>\"'", add_reference);
}

const char *escape_json(hx_arena *arena, const char *text)
{
    return escape(arena, text, "\"\\", add_backslashed);
}

const char *escape_markdown(hx_arena *arena, const char *text)
{
    return escape(arena, text, "\\`*_[]<>|&~#$@", add_backslashed);
}

// pdfLaTeX stops at the usual replacement character. A hyphen needs guarding only before another.
const char *escape_latex(hx_arena *arena, const char *text)
{
    const char *special = "\\^~<>|\"'`[*{}$&#_%";
    return escape_or(arena, text, "?",
                     strstr(text, "--") ? hx_format(arena, "%s-", special) : special, add_latex);
}

// gnuplot cuts a quoted cell at a comma or quotation mark, and after both it loses count of the
// columns.
const char *escape_gnuplot_cell(hx_arena *arena, const char *text)
{
    return escape(arena, text, ",\"", add_lookalike);
}

const char *escape_gnuplot_word(hx_arena *arena, const char *text)
{
    return escape(arena, text, ",\"' ", add_lookalike);
}

const char *text_seconds(hx_arena *arena, double seconds)
{
    static const char *const units[] = {"s", "ms", "us", "ns"};
    size_t step = 0;
    for (; seconds < 0.9995 && step + 1 < HX_COUNT(units); step++) {
        seconds *= 1000;
    }
    const int decimals = seconds < 9.995 ? 2 : seconds < 99.95 ? 1 : 0;
    return hx_format(arena, "%.*f %s", decimals, seconds, units[step]);
}

void document_add(builder *to, const char *format, ...)
{
    hx_arena *scratch = hx_arena_new(to->arena);
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(scratch, format, arguments);
    va_end(arguments);
    builder_add(to, text);
    hx_arena_free(scratch);
}

static void write_to(const builder *document, const char *path, const int flags)
{
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);
    if (descriptor < 0) {
        hx_reject("cannot create %s: %s", path, strerror(errno));
    }
    const bool written = host_write(descriptor, document->text, document->length);
    if (close(descriptor) != 0 || !written) {
        hx_skip("cannot write %s: %s", path, strerror(errno));
    }
}

void document_save(const builder *document, const char *path)
{
    write_to(document, path, O_TRUNC);
}

void document_append(const builder *document, const char *path)
{
    write_to(document, path, O_APPEND);
}
