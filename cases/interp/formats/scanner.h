// A text file as a stream of words and numbers, however they are spread over lines.
#ifndef INTERP_SCANNER_H
#define INTERP_SCANNER_H

#include <harness.h>

// Start with {.file = file}. A word that begins with # starts a comment.
typedef struct interp_scanner {
    hx_file *file;
    char *cursor;     // the unread part of the line
    char *word;       // cut from the line, but not yet taken
    double repeated;  // the value of a Fortran repeat count, such as 4*0.0
    uint32_t repeats; // how often it is still to come
    const char *repeated_word;
    uint64_t numbers;     // as written, so far
    uint64_t all_repeats; // the sum of their repeat counts
} interp_scanner;

// The next word, which lasts until the scanner leaves its line, or NULL at the end of the file.
const char *interp_scan_peek(interp_scanner *scanner);
const char *interp_scan_word(interp_scanner *scanner);
// Takes the next word if it is `keyword`, in any letter case.
bool interp_scan_accept(interp_scanner *scanner, const char *keyword);
bool interp_scan_line_has_more(interp_scanner *scanner);
void interp_scan_skip_line(interp_scanner *scanner);
bool interp_scan_at_number(interp_scanner *scanner);

// These reject anything else, and `what` names the item in the message.
double interp_scan_real(interp_scanner *scanner, const char *what);
void interp_scan_vector(interp_scanner *scanner, const char *what, double vector[3]);
int64_t interp_scan_integer(interp_scanner *scanner, const char *what, int64_t min, int64_t max);

// Of each `period` values in a file, the `width` that start at `first`.
typedef struct interp_selection {
    uint32_t period;
    uint32_t first;
    uint32_t width;
} interp_selection;

// Reads exactly `periods` periods of finite values, and returns those selected. Memory grows with
// what is found, whatever the header promised.
double *interp_scan_values(interp_scanner *scanner, hx_arena *arena, uint64_t periods,
                           interp_selection selection);
// The same where other numbers may follow.
double *interp_scan_leading_values(interp_scanner *scanner, hx_arena *arena, uint64_t periods,
                                   interp_selection selection);
HX_NORETURN void interp_scan_reject_more(const interp_scanner *scanner, uint64_t total);

// The look of a line among the bytes of hx_file_peek.
typedef struct interp_top_line {
    const char *start; // after its indent
    bool exists;
    size_t words;
    size_t numbers;  // before any other word
    size_t integers; // of digits alone
} interp_top_line;

// Moves `*cursor` past the line.
interp_top_line interp_top_next(const char **cursor);

#endif
