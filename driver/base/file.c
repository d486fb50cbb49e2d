// Opens a user's file, or the member that an archive stands for, and reads it as lines or bytes.
#include "file.h"

#include "core/arena.h"
#include "core/list.h"
#include "map.h"
#include "members.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum {
    CHUNK_BYTES = 1 << 16,
    PEEK_BYTES = 4096,
    LOOK_AHEAD_BYTES = 4 << 20, // for damage, before a refusal
};

struct hx_file {
    hx_arena *arena;
    const char *path;  // as the user gave it
    const char *label; // for messages: the path, and the member if it was opened as one
    const char *name;
    const char *note;
    members *source; // NULL if there are no bytes, or no more
    strings listed;  // the members of a zip archive that stands for no one file
    bool regular;    // so it can be read again
    bool whole;      // its end is the time to test the rest of the archive
    bool scouted;
    char *buffer; // holds the unread bytes from `start` to `end`, then a NUL
    size_t capacity;
    size_t start;
    size_t end;
    uint64_t line;
};

// Whether a checksum of the file is untested since it was last opened. It outlives the hx_file,
// which a case frees when it likes.
static size_t *untested(const char *path)
{
    static map *paths;
    paths = paths ? paths : map_new(hx_arena_new(NULL));
    return map_at(paths, path);
}

static HX_NORETURN void reject(const hx_file *file, const uint64_t line, const char *cause)
{
    // Damage garbles the bytes before a checksum shows it, and is then the cause to name.
    if (file->source && members_are_packed(file->source)) {
        members_discard(file->source, LOOK_AHEAD_BYTES);
    }
    if (line == 0) {
        hx_reject("%s: %s", file->label, cause);
    }
    hx_reject("%s:%" PRIu64 ": %s", file->label, line, cause);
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

void hx_file_note(hx_file *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    file->note = arena_vformat(file->arena, format, arguments);
    va_end(arguments);
}

const char *file_take_note(hx_file *file)
{
    const char *note = file->note;
    file->note = NULL;
    return note;
}

static bool ends_with(const char *text, const char *suffix)
{
    const size_t length = strlen(text);
    return length > strlen(suffix) && strcasecmp(text + length - strlen(suffix), suffix) == 0;
}

static const char *const packed_suffixes[] = {".gz", ".bz2", ".xz", ".zst"};

bool file_name_says_packed(const char *path)
{
    for (size_t i = 0; i < HX_COUNT(packed_suffixes); i++) {
        if (ends_with(path, packed_suffixes[i])) {
            return true;
        }
    }
    return ends_with(path, ".zip") || ends_with(path, ".npz");
}

static const char *plain_name(hx_arena *arena, const char *path)
{
    char *name = hx_format(arena, "%s", basename(path));
    for (size_t i = 0; i < HX_COUNT(packed_suffixes); i++) {
        if (ends_with(name, packed_suffixes[i])) {
            name[strlen(name) - strlen(packed_suffixes[i])] = '\0';
        }
    }
    return name;
}

hx_file *file_from_name(hx_arena *arena, const char *path)
{
    hx_file *file = hx_alloc(arena, 1, sizeof *file);
    file->arena = arena;
    file->label = file->path = hx_format(arena, "%s", path);
    file->capacity = (size_t)CHUNK_BYTES * 2;
    file->buffer = hx_alloc(arena, file->capacity, 1);
    file->name = plain_name(arena, path);
    return file;
}

static bool named_after_its_folder(hx_arena *arena, const char *member)
{
    const char *name = basename(member);
    const char *dot = strrchr(name, '.');
    if (name == member || !dot) {
        return false;
    }
    const char *folder = basename(hx_format(arena, "%.*s", (int)(name - member - 1), member));
    return strlen(folder) == (size_t)(dot - name) && strncmp(folder, name, strlen(folder)) == 0;
}

bool file_is_about_others(const char *name)
{
    return fnmatch("@(@(readme|licen[cs]e)?(.*)|.*|thumbs.db|desktop.ini)", name,
                   FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static bool is_data(const char *name)
{
    return !file_is_about_others(name);
}

static bool is_konect_graph(const char *name)
{
    return fnmatch("out.*", name, 0) == 0;
}

static bool is_konect_description(const char *name)
{
    return fnmatch("meta.*", name, 0) == 0;
}

// The count of the list if there is not exactly one.
static size_t only_one(const strings *listed, bool (*fits)(const char *name))
{
    size_t found = 0;
    size_t count = 0;
    for (size_t i = 0; i < listed->count; i++) {
        if (listed->count == 1 || fits(basename(listed->items[i]))) {
            found = i;
            count++;
        }
    }
    return count == 1 ? found : listed->count;
}

// The only member beside a README or LICENSE, or the graph in an archive of the KONECT collection.
static size_t only_member(const strings *listed)
{
    const bool konect = only_one(listed, is_konect_description) < listed->count;
    return only_one(listed, konect ? is_konect_graph : is_data);
}

static HX_NORETURN void reject_choice(const hx_file *file)
{
    hx_file_reject(file,
                   "the archive holds %zu files, and none is NAME/NAME.EXT: unpack the one that "
                   "you want",
                   file->listed.count);
}

void file_require_bytes(const hx_file *file)
{
    if (file->listed.count > 0 && hx_file_has_extension(file, ".zip")) {
        reject_choice(file);
    }
    if (file->listed.count > 0) {
        hx_file_reject(file,
                       "this is a zip archive, with %s in it, and no chosen case reads its kind; "
                       "a spreadsheet must be saved as CSV",
                       file->listed.items[0]);
    }
}

// Reads the archive again, up to its member number `index`.
static members *open_at(hx_arena *arena, const hx_file *archive, const size_t index)
{
    if (!archive->regular) {
        hx_file_reject(archive, "this archive is read twice, so it must be a regular file");
    }
    members *source = members_open(arena, hx_format(arena, "%s", archive->path));
    for (size_t i = 0; i <= index; i++) {
        if (!members_next(source)) {
            hx_file_reject(archive, "the archive changed while it was read");
        }
    }
    return source;
}

// Leaves the file at the member that its archive stands for, or else with the list of them all.
static void enter_archive(hx_file *file, const char *member, const container kind)
{
    // Under another name, such as npz, a zip archive is a format of its own.
    const bool wraps = kind == CONTAINER_TAR || hx_file_has_extension(file, ".zip");
    strings listed = {0};
    for (; member; member = members_next(file->source)) {
        if (wraps && named_after_its_folder(file->arena, member)) {
            file->name = plain_name(file->arena, member);
            return;
        }
        strings_add(file->arena, &listed, hx_format(file->arena, "%s", member));
    }
    const size_t only = only_member(&listed);
    if (wraps && only < listed.count) {
        file->source = open_at(file->arena, file, only);
        file->name = plain_name(file->arena, listed.items[only]);
        return;
    }
    file->source = NULL;
    file->listed = listed;
    if (kind == CONTAINER_TAR || listed.count == 0) {
        reject_choice(file);
    }
}

hx_file *hx_file_open(hx_arena *arena, const char *path)
{
    hx_file *file = file_from_name(arena, path);
    struct stat status;
    file->regular = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    file->whole = true;
    file->source = members_open(arena, file->path);
    const char *first = members_next(file->source);
    if (file->regular && members_are_packed(file->source)) {
        *untested(path) = true;
    }
    const container kind = members_container(file->source);
    if (kind != CONTAINER_NONE) {
        enter_archive(file, first, kind);
    }
    return file;
}

size_t hx_file_members(const hx_file *file)
{
    return file->listed.count;
}

const char *hx_file_member_path(const hx_file *file, const size_t index)
{
    if (index >= file->listed.count) {
        hx_fail("%s has no member number %zu", file->label, index);
    }
    return file->listed.items[index];
}

hx_file *hx_file_open_member(hx_arena *arena, const hx_file *archive, const size_t index)
{
    const char *member = hx_file_member_path(archive, index);
    hx_file *file = file_from_name(arena, archive->path);
    file->label = hx_format(arena, "%s: %s", archive->path, member);
    file->name = hx_format(arena, "%s", basename(member));
    file->source = open_at(arena, archive, index);
    file->regular = true;
    return file;
}

static void unpack_into_nothing(hx_arena *arena, const char *path)
{
    hx_arena *scratch = hx_arena_new(arena);
    members_finish(members_open(scratch, path));
    hx_arena_free(scratch);
    *untested(path) = false;
}

void file_check_whole(hx_arena *arena, const char *path)
{
    if (*untested(path)) {
        unpack_into_nothing(arena, path);
    }
}

hx_arena *hx_file_arena(const hx_file *file)
{
    return file->arena;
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
    if (file->regular && !file->scouted && members_swell(file->source)) {
        file->scouted = true;
        unpack_into_nothing(file->arena, file->path);
    }
}

static void reach_end(hx_file *file)
{
    members *source = file->source;
    file->source = NULL;
    if (file->whole && members_are_packed(source) && members_finish(source)) {
        *untested(file->path) = false;
    }
}

// Adds to the unread bytes, which move to the front of the buffer. False at the end of the file.
static bool refill(hx_file *file)
{
    if (!file->source) {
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
    scout(file);
    const size_t got = members_read(file->source, file->buffer + file->end, CHUNK_BYTES);
    file->end += got;
    file->buffer[file->end] = '\0';
    if (got == 0) {
        reach_end(file);
    }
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
    file_require_bytes(file);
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
    file_require_bytes(file);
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
