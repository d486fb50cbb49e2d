// Users' files, plain, compressed or archived, as lines or bytes.
#ifndef HARNESS_FILE_H
#define HARNESS_FILE_H

#include <harness/core.h>

#define HX_MAX_LINE_BYTES ((size_t)16 << 20)

typedef struct hx_file hx_file;

// Unpacks gzip, bzip2, xz and zstd. From a tar archive or a .zip it takes the member NAME/NAME.EXT,
// or else the only file. The arena closes it. Like the functions below, it rejects what it cannot
// read. A reader may stop anywhere: the checksums that it left are tested after `prepare`.
HX_API hx_file *hx_file_open(hx_arena *arena, const char *path);
// Any other zip archive, such as an npz file, has members in place of bytes. 0 for all other files.
HX_API size_t hx_file_members(const hx_file *file);
HX_API const char *hx_file_member_path(const hx_file *file, size_t index);
// Several may be open at once. Messages name the archive and the member.
HX_API hx_file *hx_file_open_member(hx_arena *arena, const hx_file *archive, size_t index);
// The arena that it was opened in, for what `recognises` allocates.
HX_API hx_arena *hx_file_arena(const hx_file *file);
// The name of the file or member, without folders and without a compression suffix.
HX_API const char *hx_file_name(const hx_file *file);
// Whether hx_file_name ends in `extension` (such as ".mtx"), in any letter case.
HX_API bool hx_file_has_extension(const hx_file *file, const char *extension);
// The unread bytes, at least 4096 unless the file ends first, followed by a NUL. Consumes nothing.
HX_API const char *hx_file_peek(hx_file *file, size_t *bytes);
// The next line, or NULL at the end. The caller may change it, and it lasts until the next read.
// LF, CRLF and CR end a line, and a leading UTF-8 byte-order mark is dropped.
HX_API char *hx_file_line(hx_file *file);
// The number of the line last read, from 1.
HX_API uint64_t hx_file_line_number(const hx_file *file);
// Returns fewer than `bytes` only at the end.
HX_API size_t hx_file_read(hx_file *file, void *data, size_t bytes);
// hx_reject, with "PATH:LINE: " in front. There is no line before the first has been read.
HX_API HX_NORETURN HX_PRINTF(2) void hx_file_reject(const hx_file *file, const char *format, ...);
HX_API HX_NORETURN HX_PRINTF(3) void hx_file_reject_at(const hx_file *file, uint64_t line,
                                                       const char *format, ...);
// In `recognises`: says what a file that could be other data was taken for, or why it was declined.
// The user sees it after the path, unless the command itself names the case.
HX_API HX_PRINTF(2) void hx_file_note(hx_file *file, const char *format, ...);

// Cuts the next word, bounded by white space, out of `*cursor`. NULL when none is left.
HX_API char *hx_text_word(char **cursor);
// Turns ASCII letters to lower case, in place.
HX_API char *hx_text_lower(char *text);

typedef enum hx_parsed {
    HX_PARSED,
    HX_NOT_A_NUMBER,
    HX_OUT_OF_RANGE,
} hx_parsed;

// Both take the whole of `word`, in the C locale.
HX_API hx_parsed hx_text_integer(const char *word, int64_t *value);
// Also takes nan, inf and Fortran's exponents (1.5D+03, 1.5-103). Underflow is no error.
HX_API hx_parsed hx_text_real(const char *word, double *value);

// The shortest text that reads back as `value`; whole numbers below 2^53 are plain integers.
typedef struct hx_number_text {
    char text[32];
} hx_number_text;
HX_API hx_number_text hx_text_from_number(double value);

#endif
