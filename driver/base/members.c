// libarchive's formats, above the unpacker and apart from it: tar stops reading at its own end
// mark, and the compression's checksum comes after that.
#include "members.h"

#include "feed.h"
#include "unpack.h"

#include <archive_entry.h>
#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum {
    BLOCK_BYTES = 1 << 16,
    MAX_MEMBERS = 1 << 16,
    MAX_RATIO = 200 // of unpacked to packed bytes, beyond the allowance
};

#define MIB (UINT64_C(1) << 20)
#define MAX_UNPACKED_BYTES (UINT64_C(256) << 30)

struct members {
    feed formats;
    unpacker *source; // NULL for a zip archive that is read in place, through its directory
    uint64_t unpacked;
    uint64_t member_end; // in unpacked bytes, as the member's header has it
    bool in_member;      // with bytes, or only its checksum, still to come
    bool jumped;
    bool ended;
    char discarded[BLOCK_BYTES];
};

static void check_size(const members *self, const uint64_t bytes)
{
    if (bytes > MAX_UNPACKED_BYTES) {
        hx_reject("%s: the file is larger than the limit of %" PRIu64 " GiB unpacked",
                  self->formats.path, MAX_UNPACKED_BYTES >> 30);
    }
}

static bool swells_beyond(const members *self, const uint64_t allowance)
{
    const uint64_t packed = self->source
                                ? unpacker_packed_bytes(self->source)
                                : (uint64_t)archive_filter_bytes(self->formats.archive, -1);
    return self->unpacked > allowance + MAX_RATIO * packed;
}

static void count_unpacked(members *self, const size_t bytes)
{
    self->unpacked += bytes;
    check_size(self, self->unpacked);
    // For the constant stretches of real fields: what each method unpacks well within a second.
    const bool slow = self->source && unpacker_packing(self->source) == PACKING_SLOW;
    const uint64_t allowance = slow ? 32 * MIB : 128 * MIB;
    if (swells_beyond(self, allowance)) {
        hx_reject("%s: the file unpacks to more than the limit of %" PRIu64
                  " MiB plus %d times its packed size; if it is real data, unpack it first",
                  self->formats.path, allowance / MIB, MAX_RATIO);
    }
}

static bool starts_as_zip(const char *path)
{
    char start[4] = "";
    FILE *file = fopen(path, "re");
    if (!file) {
        return false;
    }
    const bool whole = fread(start, sizeof start, 1, file) == 1;
    fclose(file);
    return whole && memcmp(start, "PK\3\4", sizeof start) == 0;
}

static size_t next_block(void *source, const void **block)
{
    return unpacker_next(source, block);
}

static void open_in_place(const members *self)
{
    struct archive *archive = self->formats.archive;
    archive_read_support_format_zip_seekable(archive);
    if (archive_read_open_filename(archive, self->formats.path, BLOCK_BYTES) != ARCHIVE_OK) {
        feed_reject(&self->formats, "the zip archive has no directory at its end");
    }
}

static void open_as_stream(members *self)
{
    struct archive *archive = self->formats.archive;
    archive_read_support_format_tar(archive);
    archive_read_support_format_zip_streamable(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    feed_open(&self->formats);
}

members *members_open(hx_arena *arena, const char *path)
{
    members *self = hx_alloc(arena, 1, sizeof *self);
    self->formats = (feed){.path = path, .next = next_block};
    struct stat status;
    if (stat(path, &status) != 0) {
        hx_reject("%s: %s", path, strerror(errno));
    }
    if (S_ISDIR(status.st_mode)) {
        hx_reject("%s: is a folder, not a file", path);
    }
    check_size(self, (uint64_t)status.st_size);
    feed_start(arena, &self->formats);
    if (S_ISREG(status.st_mode) && starts_as_zip(path)) {
        open_in_place(self);
    } else {
        self->formats.state = self->source = unpacker_open(arena, path);
        open_as_stream(self);
    }
    return self;
}

size_t members_read(members *self, void *data, const size_t bytes)
{
    if (!self->in_member) {
        return 0;
    }
    const la_ssize_t got = archive_read_data(self->formats.archive, data, bytes);
    feed_check(&self->formats, got < 0);
    count_unpacked(self, (size_t)got);
    self->in_member = got > 0;
    // libarchive gives no bytes of a zip member whose type is damaged.
    if (got == 0 && self->unpacked < self->member_end) {
        feed_reject(&self->formats, "a member is shorter than its header says");
    }
    return (size_t)got;
}

void members_discard(members *self, const uint64_t bytes)
{
    const uint64_t start = self->unpacked;
    while (self->unpacked - start < bytes && members_read(self, self->discarded, BLOCK_BYTES) > 0) {
    }
}

// libarchive drops a name that the locale cannot spell, and the C locale has only ASCII.
static int read_header(struct archive *archive, struct archive_entry **entry, const char **path)
{
    static locale_t unicode;
    unicode = unicode ? unicode : newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(unicode);
    const int status = archive_read_next_header(archive, entry);
    *path = status == ARCHIVE_OK || status == ARCHIVE_WARN ? archive_entry_pathname(*entry) : NULL;
    uselocale(before);
    return status;
}

// A zip archive has no checksum on a member's type, and damage there must not hide the member.
static bool is_file(const members *self, struct archive_entry *entry)
{
    if (members_container(self) == CONTAINER_ZIP) {
        return archive_entry_filetype(entry) != AE_IFDIR || archive_entry_size(entry) > 0;
    }
    return archive_entry_filetype(entry) == AE_IFREG;
}

// Moves to the next entry of any kind. Returns its path if it is one of the user's files.
static const char *next_entry(members *self)
{
    if (self->source) {
        members_discard(self, UINT64_MAX); // libarchive's own skip would pass the limits by
    }
    self->jumped = self->jumped || self->in_member;
    struct archive_entry *entry = NULL;
    const char *path = NULL;
    const int status = read_header(self->formats.archive, &entry, &path);
    // Of a zip member that has its name, a warning says that the directory and the member disagree.
    const bool harmless =
        status == ARCHIVE_WARN && (!path || members_container(self) != CONTAINER_ZIP);
    feed_check(&self->formats, status < ARCHIVE_OK && !harmless);
    self->ended = status == ARCHIVE_EOF;
    self->in_member = !self->ended && is_file(self, entry);
    if (archive_file_count(self->formats.archive) > MAX_MEMBERS) {
        hx_reject("%s: the archive holds more than the limit of %d files", self->formats.path,
                  MAX_MEMBERS);
    }
    self->member_end = self->in_member ? self->unpacked + (uint64_t)archive_entry_size(entry) : 0;
    if (!self->in_member || !path) {
        return NULL;
    }
    if (archive_entry_is_encrypted(entry)) {
        hx_reject("%s: the archive is encrypted; unpack it first", self->formats.path);
    }
    check_size(self, (uint64_t)archive_entry_size(entry));
    // macOS adds a ._NAME file of attributes for each member.
    return strncmp(basename(path), "._", 2) != 0 ? path : NULL;
}

const char *members_next(members *self)
{
    const char *path = NULL;
    while (!path && !self->ended) {
        path = next_entry(self);
    }
    return path;
}

bool members_finish(members *self)
{
    while (!self->ended) {
        members_discard(self, UINT64_MAX);
        next_entry(self);
    }
    const void *block = NULL;
    for (size_t bytes; self->source && (bytes = unpacker_next(self->source, &block)) > 0;) {
        count_unpacked(self, bytes);
    }
    return !self->jumped;
}

container members_container(const members *self)
{
    const int format = archive_format(self->formats.archive) & ARCHIVE_FORMAT_BASE_MASK;
    if (format == ARCHIVE_FORMAT_ZIP) {
        return CONTAINER_ZIP;
    }
    return format == ARCHIVE_FORMAT_TAR ? CONTAINER_TAR : CONTAINER_NONE;
}

bool members_are_packed(const members *self)
{
    return members_container(self) == CONTAINER_ZIP ||
           (self->source && unpacker_packing(self->source) != PACKING_NONE);
}

bool members_swell(const members *self)
{
    return swells_beyond(self, MIB);
}
