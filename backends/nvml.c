// NVML comes with the driver, not the toolkit, so it is loaded by name and may be absent.
#include "nvml.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

// Power cap, hardware slowdown, software and hardware thermal slowdown, and power brake.
#define SLOWDOWN_REASONS (0x04ULL | 0x08ULL | 0x20ULL | 0x40ULL | 0x80ULL)

// Each returns 0 on success.
static struct {
    int (*initialise)(void);
    int (*find)(const char *uuid, void **gpu);
    int (*card_of)(void *instance, void **gpu);
    int (*reasons)(void *gpu, unsigned long long *mask);
} nvml;

static bool bind(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

static void *find_named(const char *prefix, const unsigned char uuid[16])
{
    char name[48];
    snprintf(name, sizeof name, "%s", prefix);
    for (size_t i = 0; i < 16; i++) {
        const bool dash = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
        snprintf(name + strlen(name), sizeof "-ff", "%s%02x", dash ? "-" : "", uuid[i]);
    }
    void *found = NULL;
    return nvml.find(name, &found) == 0 ? found : NULL;
}

void *nvml_find(const unsigned char uuid[16])
{
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    if (!library || !bind(library, "nvmlInit_v2", &nvml.initialise) ||
        !bind(library, "nvmlDeviceGetHandleByUUID", &nvml.find) ||
        !bind(library, "nvmlDeviceGetCurrentClocksThrottleReasons", &nvml.reasons) ||
        nvml.initialise() != 0) {
        return NULL;
    }
    void *gpu = find_named("GPU", uuid);
    // The clocks of a MIG instance are its card's.
    void *instance = gpu ? NULL : find_named("MIG", uuid);
    if (instance &&
        (!bind(library, "nvmlDeviceGetDeviceHandleFromMigDeviceHandle", &nvml.card_of) ||
         nvml.card_of(instance, &gpu) != 0)) {
        return NULL;
    }
    return gpu && nvml.reasons(gpu, &(unsigned long long){0}) == 0 ? gpu : NULL;
}

bool nvml_throttled(void *gpu)
{
    unsigned long long mask = 0;
    return gpu && nvml.reasons(gpu, &mask) == 0 && (mask & SLOWDOWN_REASONS);
}
