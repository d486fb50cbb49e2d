// Binds a vendor's library as the loader would have, had it been linked.
#include "vendor.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

// Returns NULL, or the loader's message.
static const char *bind_functions(const vendor_library *library)
{
    void *handle = NULL;
    if (library->folder && library->folder[0]) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", library->folder, library->file);
        handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    }
    handle = handle ? handle : dlopen(library->file, RTLD_NOW | RTLD_LOCAL);
    if (!handle) {
        return dlerror();
    }
    for (size_t i = 0; library->names[i]; i++) {
        // A preloaded library comes first, which is how Oclgrind takes over.
        void *address = dlsym(RTLD_DEFAULT, library->names[i]);
        address = address ? address : dlsym(handle, library->names[i]);
        if (!address) {
            return dlerror();
        }
        memcpy((void **)library->functions + i, &address, sizeof address);
    }
    return NULL;
}

void vendor_bind(vendor_library *library)
{
    pthread_mutex_lock(&lock);
    const char *problem = library->bound ? NULL : bind_functions(library);
    library->bound = !problem;
    pthread_mutex_unlock(&lock);
    if (problem) {
        hx_skip("%s does not load: %s", library->file, problem);
    }
}
