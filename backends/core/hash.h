// A 64-bit hash, for names of files and for noticing damage. It resists no attacker.
#ifndef BACKENDS_HASH_H
#define BACKENDS_HASH_H

#include <harness/core.h>

#include <string.h>

static inline uint64_t hash_bytes(const void *data, const size_t bytes)
{
    uint64_t hash = hx_mix(bytes);
    for (size_t at = 0; at < bytes; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)data + at, bytes - at < sizeof word ? bytes - at : sizeof word);
        hash = hx_random(hash, word);
    }
    return hash;
}

static inline uint64_t hash_text(const char *text)
{
    return hash_bytes(text, strlen(text));
}

#endif
