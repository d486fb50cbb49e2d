// Each scratch file has a folder of its own, but a study finds its files beside it.
#ifndef TESTS_STUDY_TOGETHER_H
#define TESTS_STUDY_TOGETHER_H

#include "support.h"

#include <string.h>

// Moves the scratch file to the one folder of this program, and returns its path there.
static inline const char *together(const char *path)
{
    static const char *folder;
    folder = folder ? folder : test_path("");
    const char *moved = hx_format(test_arena(), "%s%s", folder, strrchr(path, '/') + 1);
    assert_int_equal(rename(path, moved), 0);
    return moved;
}

#endif
