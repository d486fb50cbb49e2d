// zlib undoes gzip, because libarchive ignores its checksum, and libarchive undoes the rest. It is
// `inflate` and not `gzread`, which ends quietly at a member whose first bytes are damaged.
#include "unpack.h"

#include "feed.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

enum {
    BLOCK_BYTES = 1 << 16,
    GZIP_WINDOW = MAX_WBITS + 16, // zlib's way to ask for gzip's header and trailer
};

struct unpacker {
    FILE *file;
    uint64_t fetched; // from the file
    z_stream stream;  // its input is the unused part of `packed`, whether or not this is gzip
    bool gzip;
    bool in_member;
    feed filters;
    uint64_t supplied;    // to the filters
    uint64_t content_end; // of those bytes, before the zeros that may pad them
    bool ended;
    unsigned char packed[BLOCK_BYTES];
    unsigned char inflated[BLOCK_BYTES];
};

// False at the end of the file.
static bool has_input(unpacker *self)
{
    if (self->stream.avail_in == 0) {
        self->stream.next_in = self->packed;
        self->stream.avail_in = (uInt)fread(self->packed, 1, BLOCK_BYTES, self->file);
        self->fetched += self->stream.avail_in;
        if (ferror(self->file)) {
            hx_reject("%s: %s", self->filters.path, strerror(errno));
        }
    }
    return self->stream.avail_in > 0;
}

// Zeros may pad a gzip file, but no member may follow them.
static bool start_member(unpacker *self)
{
    bool padded = false;
    for (; has_input(self) && *self->stream.next_in == 0; padded = true) {
        self->stream.next_in++;
        self->stream.avail_in--;
    }
    self->in_member = self->stream.avail_in > 0;
    if (self->in_member && padded) {
        feed_reject(&self->filters, "other bytes follow the packed data");
    }
    inflateReset(&self->stream);
    return self->in_member;
}

static size_t inflate_block(unpacker *self)
{
    z_stream *stream = &self->stream;
    stream->next_out = self->inflated;
    stream->avail_out = BLOCK_BYTES;
    while (stream->avail_out > 0 && (self->in_member || start_member(self))) {
        if (!has_input(self)) {
            feed_reject(&self->filters, "the gzip data ends early");
        }
        const int status = inflate(stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END) {
            const bool checksum = stream->msg && strcmp(stream->msg, "incorrect data check") == 0;
            feed_reject(&self->filters, checksum ? "its checksum is wrong" : stream->msg);
        }
        self->in_member = status == Z_OK;
    }
    return BLOCK_BYTES - stream->avail_out;
}

static size_t take_block(unpacker *self)
{
    const size_t bytes = has_input(self) ? self->stream.avail_in : 0;
    self->stream.avail_in = 0;
    return bytes;
}

static size_t supply(void *state, const void **block)
{
    unpacker *self = state;
    const unsigned char *start = self->gzip ? self->inflated : self->packed;
    const size_t bytes = self->gzip ? inflate_block(self) : take_block(self);
    size_t content = bytes;
    while (content > 0 && start[content - 1] == 0) {
        content--;
    }
    self->content_end = content > 0 ? self->supplied + content : self->content_end;
    self->supplied += bytes;
    *block = start;
    return bytes;
}

// libarchive ends quietly at a bzip2 stream whose first bytes are damaged.
static void check_rest(unpacker *self)
{
    const uint64_t used = (uint64_t)archive_filter_bytes(self->filters.archive, -1);
    const void *block = NULL;
    while (self->content_end <= used && supply(self, &block) > 0) {
    }
    if (self->content_end > used) {
        feed_reject(&self->filters, "other bytes follow the packed data");
    }
}

static void close_file(void *state)
{
    unpacker *self = state;
    inflateEnd(&self->stream);
    fclose(self->file);
}

static void open_filters(hx_arena *arena, unpacker *self)
{
    feed_start(arena, &self->filters);
    struct archive *archive = self->filters.archive;
    archive_read_support_filter_gzip(archive); // for a download that was packed once more
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    feed_open(&self->filters);
    struct archive_entry *entry = NULL;
    const int status = archive_read_next_header(archive, &entry);
    feed_check(&self->filters, status < ARCHIVE_OK);
    self->ended = status == ARCHIVE_EOF;
}

unpacker *unpacker_open(hx_arena *arena, const char *path)
{
    unpacker *self = hx_alloc(arena, 1, sizeof *self);
    self->filters = (feed){.path = path, .next = supply, .state = self};
    self->file = fopen(path, "re");
    if (!self->file) {
        hx_reject("%s: %s", path, strerror(errno));
    }
    hx_arena_defer(arena, close_file, self);
    self->gzip = has_input(self) && memcmp(self->packed, "\x1f\x8b", 2) == 0;
    if (self->gzip && inflateInit2(&self->stream, GZIP_WINDOW) != Z_OK) {
        hx_skip("ran out of host memory");
    }
    open_filters(arena, self);
    return self;
}

size_t unpacker_next(unpacker *self, const void **block)
{
    size_t bytes = 0;
    if (!self->ended) {
        la_int64_t offset = 0;
        const int status = archive_read_data_block(self->filters.archive, block, &bytes, &offset);
        feed_check(&self->filters, status < ARCHIVE_OK);
        self->ended = status == ARCHIVE_EOF;
    }
    if (self->ended) {
        check_rest(self);
    }
    return bytes;
}

packing unpacker_packing(const unpacker *self)
{
    const int filter = archive_filter_code(self->filters.archive, 0);
    if (filter == ARCHIVE_FILTER_BZIP2) {
        return PACKING_SLOW;
    }
    return self->gzip || filter != ARCHIVE_FILTER_NONE ? PACKING_QUICK : PACKING_NONE;
}

uint64_t unpacker_packed_bytes(const unpacker *self)
{
    return self->gzip ? self->fetched - self->stream.avail_in
                      : (uint64_t)archive_filter_bytes(self->filters.archive, -1);
}
