// Arenas: a list of allocations and clean-ups with one lifetime.
#include "arena.h"

#include "error.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#define HUGE_PAGE ((size_t)2 << 20)

// Heads each allocation, in a ring through its arena.
typedef struct block {
    _Alignas(max_align_t) struct block *older;
    struct block *newer;
    void (*release)(void *); // called before the block is freed, if set
    void *object;
} block;

struct hx_arena {
    block ring;
    bool orphan;
};

// Holds the arenas without a parent, so that those which last until exit are not reported as leaks.
static hx_arena orphans = {.ring = {.older = &orphans.ring, .newer = &orphans.ring}};
static pthread_mutex_t orphans_lock = PTHREAD_MUTEX_INITIALIZER;

static void link_block(block *added)
{
    added->older->newer = added;
    added->newer->older = added;
}

static void *adopt(hx_arena *arena, block *added)
{
    *added = (block){.older = arena->ring.older, .newer = &arena->ring};
    link_block(added);
    return added + 1;
}

static void unlink_block(const block *gone)
{
    gone->older->newer = gone->newer;
    gone->newer->older = gone->older;
}

static void destroy(block *doomed)
{
    unlink_block(doomed);
    if (doomed->release) {
        doomed->release(doomed->object);
    }
    free(doomed);
}

static size_t block_bytes(const size_t count, const size_t size)
{
    if (size && count > (PTRDIFF_MAX - sizeof(block)) / size) {
        error_no_memory("needs %zu times %zu bytes of host memory", count, size);
    }
    return sizeof(block) + count * size;
}

static block *require(block *allocated, const size_t bytes)
{
    if (!allocated) {
        error_no_memory("needs %zu more bytes of host memory than it could get", bytes);
    }
    // Huge pages, where the system gives them on request, speed up the large references.
    if (bytes > 2 * HUGE_PAGE) {
        const size_t lead = HUGE_PAGE - (uintptr_t)allocated % HUGE_PAGE;
        madvise((char *)allocated + lead, (bytes - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    }
    return allocated;
}

void *hx_alloc(hx_arena *arena, const size_t count, const size_t size)
{
    const size_t bytes = block_bytes(count, size);
    return adopt(arena, require(calloc(1, bytes), bytes));
}

void *hx_resize(hx_arena *arena, void *memory, const size_t count, const size_t size)
{
    const size_t bytes = block_bytes(count, size);
    if (!memory) {
        return adopt(arena, require(malloc(bytes), bytes));
    }
    block *moved = require(realloc((block *)memory - 1, bytes), bytes);
    link_block(moved);
    return moved + 1;
}

void *arena_grow(hx_arena *arena, void *array, const size_t count, const size_t size)
{
    const bool full = (count & (count - 1)) == 0; // capacities are powers of two
    return full ? hx_resize(arena, array, count ? count * 2 : 1, size) : array;
}

void hx_arena_defer(hx_arena *arena, void (*release)(void *), void *object)
{
    block *added = malloc(sizeof *added);
    if (!added) {
        release(object);
    }
    adopt(arena, require(added, sizeof *added));
    added->release = release;
    added->object = object;
}

static void empty(void *object)
{
    hx_arena *arena = object;
    while (arena->ring.older != &arena->ring) {
        destroy(arena->ring.older); // NOLINT(clang-analyzer-unix.Malloc): destroy unlinks it
    }
}

void arena_empty(hx_arena *arena)
{
    empty(arena);
}

hx_arena *hx_arena_new(hx_arena *parent)
{
    const size_t bytes = block_bytes(1, sizeof(hx_arena));
    block *head = require(malloc(bytes), bytes);
    if (!parent) {
        pthread_mutex_lock(&orphans_lock);
    }
    hx_arena *arena = adopt(parent ? parent : &orphans, head);
    if (!parent) {
        pthread_mutex_unlock(&orphans_lock);
    }
    *arena = (hx_arena){.ring = {.older = &arena->ring, .newer = &arena->ring}, .orphan = !parent};
    head->release = empty;
    head->object = arena;
    return arena;
}

void hx_arena_free(hx_arena *arena)
{
    block *head = (block *)arena - 1;
    if (arena->orphan) {
        pthread_mutex_lock(&orphans_lock);
        unlink_block(head);
        pthread_mutex_unlock(&orphans_lock);
        head->older = head->newer = head;
    }
    destroy(head);
}

char *arena_vformat(hx_arena *arena, const char *format, va_list arguments)
{
    char *text = NULL;
    if (vasprintf(&text, format, arguments) < 0) {
        error_no_memory("ran out of host memory");
    }
    hx_arena_defer(arena, free, text);
    return text;
}

char *hx_format(hx_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}
