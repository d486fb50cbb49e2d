// Reads users' files through libarchive, as lines or bytes.
#include "file.h"

#include "arena.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CHUNK_BYTES = 1 << 16,
    PEEK_BYTES = 4096,
    MAX_MEMBERS = 1 << 16,
    MAX_RATIO = 200 // of unpacked to packed bytes, beyond the allowance
};

#define MIB (UINT64_C(1) << 20)
#define MAX_UNPACKED_BYTES (UINT64_C(256) << 30)

struct hx_file {
    hx_arena *arena;
    const char *path; // as the user gave it
    const char *name;
    struct archive *archive;
    char *buffer; // holds the unread bytes from `start` to `end`, then a NUL
    size_t capacity;
    size_t start;
    size_t end;
    bool exhausted; // the archive has no more to give
    bool may_scout; // it can be read twice, and has not been yet
    uint64_t unpacked;
    uint64_t line;
};

static HX_NORETURN void reject(const hx_file *file, const uint64_t line, const char *cause)
{
    if (line == 0) {
        hx_reject("%s: %s", file->path, cause);
    }
    hx_reject("%s:%" PRIu64 ": %s", file->path, line, cause);
}

void hx_file_reject(const hx_file *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_vformat(file->arena, format, arguments);
    va_end(arguments);
    reject(file, file->line, cause);
}

void hx_file_reject_at(const hx_file *file, const uint64_t line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_vformat(file->arena, format, arguments);
    va_end(arguments);
    reject(file, line, cause);
}

static HX_NORETURN void reject_damage(const hx_file *file)
{
    const char *cause = archive_error_string(file->archive);
    hx_file_reject(file, "cannot be unpacked: %s", cause ? cause : "it is damaged or cut off");
}

static void check_size(const hx_file *file, const uint64_t bytes)
{
    if (bytes > MAX_UNPACKED_BYTES) {
        hx_file_reject_at(file, 0, "the file is larger than the limit of %" PRIu64 " GiB unpacked",
                          MAX_UNPACKED_BYTES >> 30);
    }
}

static bool swells_beyond(const hx_file *file, const uint64_t allowance)
{
    const uint64_t packed = (uint64_t)archive_filter_bytes(file->archive, -1);
    return file->unpacked > allowance + MAX_RATIO * packed;
}

// Unpacks the member's next bytes to the end of the buffer, and returns their number.
static size_t unpack(hx_file *file)
{
    const la_ssize_t got = archive_read_data(file->archive, file->buffer + file->end, CHUNK_BYTES);
    if (got < 0) {
        reject_damage(file);
    }
    file->unpacked += (uint64_t)got;
    check_size(file, file->unpacked);
    // For the constant stretches of real fields: what each method unpacks well within a second.
    const bool slow = archive_filter_code(file->archive, 0) == ARCHIVE_FILTER_BZIP2;
    const uint64_t allowance = slow ? 32 * MIB : 128 * MIB;
    if (swells_beyond(file, allowance)) {
        hx_file_reject_at(file, 0,
                          "the file unpacks to more than the limit of %" PRIu64
                          " MiB plus %d times its packed size; if it is real data, unpack it first",
                          allowance / MIB, MAX_RATIO);
    }
    return (size_t)got;
}

static void skip_member(hx_file *file)
{
    while (unpack(file) > 0) {
    }
}

static void close_archive(void *archive)
{
    archive_read_free(archive);
}

static void open_archive(hx_file *file)
{
    file->unpacked = 0;
    file->archive = archive_read_new();
    hx_arena_defer(file->arena, close_archive, file->archive);
    archive_read_support_filter_gzip(file->archive);
    archive_read_support_filter_bzip2(file->archive);
    archive_read_support_filter_xz(file->archive);
    archive_read_support_filter_zstd(file->archive);
    archive_read_support_format_tar(file->archive);
    archive_read_support_format_raw(file->archive);
    archive_read_support_format_empty(file->archive);
    if (archive_read_open_filename(file->archive, file->path, CHUNK_BYTES) != ARCHIVE_OK) {
        reject_damage(file);
    }
}

static const char *last_component(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// Moves to the next regular member and returns its path, or NULL at the end.
static const char *next_member(hx_file *file)
{
    for (;;) {
        struct archive_entry *entry = NULL;
        const int status = archive_read_next_header(file->archive, &entry);
        if (status == ARCHIVE_EOF) {
            return NULL;
        }
        if (status < ARCHIVE_WARN) {
            reject_damage(file);
        }
        if (archive_file_count(file->archive) > MAX_MEMBERS) {
            hx_file_reject(file, "the archive holds more than the limit of %d files", MAX_MEMBERS);
        }
        check_size(file, (uint64_t)archive_entry_size(entry));
        const char *path = archive_entry_pathname(entry);
        // macOS adds a ._NAME file of attributes beside each member.
        if (archive_entry_filetype(entry) == AE_IFREG && path &&
            strncmp(last_component(path), "._", 2) != 0) {
            return path;
        }
        skip_member(file);
    }
}

static bool named_after_its_folder(hx_arena *arena, const char *member)
{
    const char *name = last_component(member);
    const char *dot = strrchr(name, '.');
    if (name == member || !dot) {
        return false;
    }
    const char *folder = last_component(hx_format(arena, "%.*s", (int)(name - member - 1), member));
    return strlen(folder) == (size_t)(dot - name) && strncmp(folder, name, strlen(folder)) == 0;
}

static const char *choose_member(hx_file *file, const char *member)
{
    size_t count = 0;
    for (; member; member = next_member(file), count++) {
        if (named_after_its_folder(file->arena, member)) {
            return member;
        }
        skip_member(file);
    }
    if (count != 1) {
        hx_file_reject(file,
                       "the archive holds %zu files, and none is NAME/NAME.EXT: unpack the "
                       "one that you want",
                       count);
    }
    open_archive(file);
    member = next_member(file);
    if (!member) {
        reject_damage(file);
    }
    return member;
}

static bool ends_with(const char *text, const char *suffix)
{
    const size_t length = strlen(text);
    return length > strlen(suffix) && strcasecmp(text + length - strlen(suffix), suffix) == 0;
}

static const char *plain_name(hx_arena *arena, const char *path)
{
    static const char *const suffixes[] = {".gz", ".bz2", ".xz", ".zst"};
    char *name = hx_format(arena, "%s", last_component(path));
    for (size_t i = 0; i < HX_COUNT(suffixes); i++) {
        if (ends_with(name, suffixes[i])) {
            name[strlen(name) - strlen(suffixes[i])] = '\0';
        }
    }
    return name;
}

hx_file *file_from_name(hx_arena *arena, const char *path)
{
    hx_file *file = hx_alloc(arena, 1, sizeof *file);
    file->arena = arena;
    file->path = hx_format(arena, "%s", path);
    file->capacity = (size_t)CHUNK_BYTES * 2;
    file->buffer = hx_alloc(arena, file->capacity, 1);
    file->name = plain_name(arena, path);
    file->exhausted = true;
    return file;
}

hx_file *hx_file_open(hx_arena *arena, const char *path)
{
    hx_file *file = file_from_name(arena, path);
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0) {
        hx_file_reject(file, "%s", strerror(errno));
    }
    if (S_ISDIR(status.st_mode)) {
        hx_file_reject(file, "is a folder, not a file");
    }
    check_size(file, (uint64_t)status.st_size);
    file->may_scout = S_ISREG(status.st_mode);
    open_archive(file);
    const char *member = next_member(file);
    const bool tar =
        (archive_format(file->archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR;
    if (tar) {
        file->name = plain_name(arena, choose_member(file, member));
    }
    file->exhausted = !member;
    return file;
}

const char *hx_file_name(const hx_file *file)
{
    return file->name;
}

bool hx_file_has_extension(const hx_file *file, const char *extension)
{
    return ends_with(file->name, extension);
}

uint64_t hx_file_line_number(const hx_file *file)
{
    return file->line;
}

// Parsing is far slower than unpacking, and takes memory. So a file that looks like passing the
// limit is first unpacked into nothing.
static void scout(hx_file *file)
{
    file->may_scout = false;
    hx_arena *scratch = hx_arena_new(file->arena);
    skip_member(hx_file_open(scratch, file->path));
    hx_arena_free(scratch);
}

// Adds to the unread bytes, which move to the front of the buffer. False at the end of the file.
static bool refill(hx_file *file)
{
    if (file->exhausted) {
        return false;
    }
    if (file->start > 0) {
        file->end -= file->start;
        memmove(file->buffer, file->buffer + file->start, file->end);
        file->start = 0;
    }
    if (file->end + CHUNK_BYTES >= file->capacity) {
        file->capacity *= 2;
        file->buffer = hx_resize(file->arena, file->buffer, file->capacity, 1);
    }
    if (file->may_scout && swells_beyond(file, MIB)) {
        scout(file);
    }
    const size_t got = unpack(file);
    file->end += got;
    file->buffer[file->end] = '\0';
    file->exhausted = got == 0;
    return got > 0;
}

const char *hx_file_peek(hx_file *file, size_t *bytes)
{
    while (file->end - file->start < PEEK_BYTES && refill(file)) {
    }
    *bytes = file->end - file->start;
    return file->buffer + file->start;
}

// The length of the next line, once it and the byte after its end are in the buffer.
static size_t buffer_line(hx_file *file)
{
    size_t length = 0;
    do {
        length += strcspn(file->buffer + file->start + length, "\r\n");
        if (length > HX_MAX_LINE_BYTES) {
            hx_file_reject_at(file, file->line + 1,
                              "the line is longer than the limit of %zu bytes", HX_MAX_LINE_BYTES);
        }
    } while (file->start + length + 1 >= file->end && refill(file));
    return length;
}

char *hx_file_line(hx_file *file)
{
    const size_t length = buffer_line(file);
    if (file->start == file->end) {
        return NULL;
    }
    char *line = file->buffer + file->start;
    file->line++;
    file->start += length;
    if (file->start < file->end) {
        if (line[length] == '\0') {
            hx_file_reject(file, "a zero byte: this is binary data or UTF-16, not UTF-8 text");
        }
        file->start += line[length] == '\r' && line[length + 1] == '\n' ? 2 : 1;
        line[length] = '\0';
    }
    return file->line == 1 && strncmp(line, "\xef\xbb\xbf", 3) == 0 ? line + 3 : line;
}

size_t hx_file_read(hx_file *file, void *data, const size_t bytes)
{
    size_t done = 0;
    while (done < bytes && (file->start < file->end || refill(file))) {
        const size_t unread = file->end - file->start;
        const size_t step = unread < bytes - done ? unread : bytes - done;
        memcpy((char *)data + done, file->buffer + file->start, step);
        file->start += step;
        done += step;
    }
    return done;
}
