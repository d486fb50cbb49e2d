// libarchive's read callback, with errors caught inside it and raised outside.
#include "feed.h"

typedef struct delivery {
    const feed *from;
    const void **block;
    size_t bytes;
} delivery;

static void deliver(void *argument)
{
    delivery *self = argument;
    self->bytes = self->from->next(self->from->state, self->block);
}

static la_ssize_t read_block(struct archive *archive, void *argument, const void **block)
{
    (void)archive;
    feed *self = argument;
    delivery asked = {.from = self, .block = block};
    const bool failed =
        self->raised.kind != ERROR_NONE || error_catch(deliver, &asked, &self->raised);
    return failed ? ARCHIVE_FATAL : (la_ssize_t)asked.bytes;
}

static void free_archive(void *archive)
{
    archive_read_free(archive);
}

void feed_start(hx_arena *arena, feed *self)
{
    self->archive = archive_read_new();
    if (!self->archive) {
        hx_skip("ran out of host memory");
    }
    hx_arena_defer(arena, free_archive, self->archive);
}

void feed_open(feed *self)
{
    feed_check(self, archive_read_open(self->archive, self, NULL, read_block, NULL) != ARCHIVE_OK);
}

void feed_check(const feed *self, const bool failed)
{
    if (self->raised.kind != ERROR_NONE) {
        error_raise(&self->raised);
    }
    if (failed) {
        feed_reject(self, archive_error_string(self->archive));
    }
}

void feed_reject(const feed *self, const char *cause)
{
    hx_reject("%s: cannot be unpacked, and may be damaged or cut off%s%s", self->path,
              cause ? ": " : "", cause ? cause : "");
}
