// Writes npy files for tests.
#include "npy_writer.h"

#include "support.h"

#include <string.h>

#define ALIGNMENT 64

const char *test_npy(const char *name, unsigned version, const char *dictionary, const void *data,
                     size_t bytes)
{
    static const unsigned char magic[] = {0x93, 'N', 'U', 'M', 'P', 'Y'};
    const size_t start = sizeof magic + 2 + (version == 1 ? 2 : 4);
    const size_t end = (start + strlen(dictionary) + ALIGNMENT) / ALIGNMENT * ALIGNMENT;
    unsigned char *file = hx_alloc(test_arena(), end + bytes + 1, 1);
    memcpy(file, magic, sizeof magic);
    file[sizeof magic] = (unsigned char)version;
    file[sizeof magic + 2] = (unsigned char)(end - start);
    file[sizeof magic + 3] = (unsigned char)((end - start) >> 8);
    snprintf((char *)file + start, end - start + 1, "%-*s\n", (int)(end - start - 1), dictionary);
    memcpy(file + end, data, bytes);
    return test_file_bytes(name, file, end + bytes);
}

const char *test_npy_dictionary(const char *type, const char *shape)
{
    return hx_format(test_arena(), "{'descr': '%s', 'fortran_order': False, 'shape': %s, }", type,
                     shape);
}

const char *test_npz(const char *first, ...)
{
    const char *members = "";
    va_list others;
    va_start(others, first);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it misses the va_start above
    for (const char *path = first; path; path = va_arg(others, const char *)) {
        members = hx_format(test_arena(), "%s '%s'", members, path);
    }
    va_end(others);
    const char *archive = test_path("arrays.npz");
    const test_run run = test_shell("zip -qj '%s'%s", archive, members);
    assert_status(&run, 0);
    return archive;
}
