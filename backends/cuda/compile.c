// Run-time compilation with NVRTC.
#include "compile.h"

#include "core/vendor.h"
#include "host_headers.h"

#include <dlfcn.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
#define NVRTC_FUNCTIONS(X) \
    X(nvrtcAddNameExpression) \
    X(nvrtcCompileProgram) \
    X(nvrtcCreateProgram) \
    X(nvrtcDestroyProgram) \
    X(nvrtcGetCUBIN) \
    X(nvrtcGetCUBINSize) \
    X(nvrtcGetErrorString) \
    X(nvrtcGetLoweredName) \
    X(nvrtcGetNumSupportedArchs) \
    X(nvrtcGetPTX) \
    X(nvrtcGetPTXSize) \
    X(nvrtcGetProgramLog) \
    X(nvrtcGetProgramLogSize) \
    X(nvrtcGetSupportedArchs) \
    X(nvrtcVersion)
// clang-format on

static struct {
    NVRTC_FUNCTIONS(VENDOR_FIELD)
} nvrtc;

static void bind_compiler(void)
{
    static const char *const names[] = {NVRTC_FUNCTIONS(VENDOR_NAME) NULL};
    static vendor_library library = {NVRTC_FILE, NVRTC_FOLDER, names, &nvrtc, false};
    vendor_bind(&library);
}

// With the C++ runtime, which only users' kernels need. NULL if `symbol` is no mangled name.
static char *demangle(const char *symbol)
{
    static char *(*function)(const char *symbol, char *buffer, size_t *length, int *status);
    static const char *const names[] = {"__cxa_demangle", NULL};
    static vendor_library runtime = {"libstdc++.so.6", NULL, names, (void *)&function, false};
    vendor_bind(&runtime);
    return function(symbol, NULL, NULL, &(int){0});
}

static void check(const nvrtcResult status)
{
    if (status != NVRTC_SUCCESS) {
        hx_fail("NVRTC: %s", nvrtc.nvrtcGetErrorString(status));
    }
}

int cuda_compiler_target(const int sm)
{
    bind_compiler();
    int supported[128];
    int count = 0;
    check(nvrtc.nvrtcGetNumSupportedArchs(&count));
    if (count > (int)HX_COUNT(supported)) {
        hx_fail("NVRTC lists %d architectures", count);
    }
    check(nvrtc.nvrtcGetSupportedArchs(supported));
    int target = 0;
    for (int i = 0; i < count; i++) {
        target = supported[i] <= sm && supported[i] > target ? supported[i] : target;
    }
    return target >= 70 ? target : 0; // the prelude's match.any needs Volta
}

// From FILE(LINE): to FILE:LINE:, as the other compilers write and editors read.
static const char *with_colons(char *log)
{
    char *to = log;
    for (const char *from = log; *from;) {
        const size_t digits = *from == '(' ? strspn(from + 1, "0123456789") : 0;
        if (digits && strncmp(from + 1 + digits, "): ", strlen("): ")) == 0) {
            *to++ = ':';
            memmove(to, from + 1, digits);
            to += digits;
            from += digits + strlen("()");
        } else {
            *to++ = *from++;
        }
    }
    *to = '\0';
    return log;
}

// NVRTC tells only names, so a kernel's type is made part of one. `::name` finds the stand-in in
// hx_absent only if the source declares no such name. A qualified name or a template must exist.
static const char *with_inspection(hx_arena *arena, const char *source, const char *const *names)
{
    const char *stand_ins = "";
    for (; *names; names++) {
        if (!strpbrk(*names, ":<")) {
            stand_ins = hx_format(arena, "%s__global__ void %s(hx_none) {}\n", stand_ins, *names);
        }
    }
    return hx_format(arena,
                     "%s#line 1 \"the search for the kernels\"\n"
                     "namespace hx_absent {\nstruct hx_none {};\n%s}\nusing namespace hx_absent;\n"
                     "template <typename> __global__ void hx_signature() {}\n",
                     source, stand_ins);
}

static const char *symbol_query(hx_arena *arena, const char *name)
{
    return hx_format(arena, "::%s", name);
}

static const char *type_query(hx_arena *arena, const char *name)
{
    return hx_format(arena, "hx_signature<decltype(::%s)>", name);
}

static void inspect(hx_arena *arena, nvrtcProgram program, const char *name, cuda_code *code)
{
    const char *symbol = NULL;
    const char *type = NULL;
    check(nvrtc.nvrtcGetLoweredName(program, symbol_query(arena, name), &symbol));
    check(nvrtc.nvrtcGetLoweredName(program, type_query(arena, name), &type));
    if (strstr(symbol, "hx_absent")) {
        return;
    }
    // It reads "void hx_signature<void (TYPE, TYPE)>()".
    char *text = demangle(type);
    if (!text) {
        hx_fail("cannot read the parameters of %s from %s", name, type);
    }
    hx_arena_defer(arena, free, text);
    *strrchr(text, '>') = '\0';
    *strrchr(text, ')') = '\0';
    code->kernels = hx_resize(arena, code->kernels, code->kernel_count + 1, sizeof *code->kernels);
    code->kernels[code->kernel_count++] = (cuda_kernel){
        hx_format(arena, "%s", name), hx_format(arena, "%s", symbol), strchr(text, '(') + 1};
}

const cuda_kernel *cuda_find_kernel(const cuda_code *code, const char *name)
{
    for (size_t i = 0; i < code->kernel_count; i++) {
        if (strcmp(code->kernels[i].name, name) == 0) {
            return &code->kernels[i];
        }
    }
    return NULL;
}

static void destroy_program(void *object)
{
    nvrtcProgram program = object;
    nvrtc.nvrtcDestroyProgram(&program);
}

cuda_code cuda_compile(hx_arena *arena, const char *source, const char *const *inspected,
                       const int sm)
{
    const int target = cuda_compiler_target(sm);
    if (!target) {
        hx_skip("this GPU (sm_%d) is too old: the kernels need sm_70 with CUDA 11 or 12, and sm_75 "
                "with CUDA 13",
                sm);
    }
    // Some releases look for this part of theirs only where the loader does.
    dlopen(NVRTC_FOLDER "/" NVRTC_BUILTINS, RTLD_LAZY);

    const bool native = target == sm;
    static const char *const includes[] = {NVRTC_INCLUDES NULL};
    const char *options[HX_COUNT(includes) + 16] = {0};
    int count = 0;
    for (; includes[count]; count++) {
        options[count] = includes[count];
    }
    char *words = hx_format(arena, CUDA_COMPILER_OPTIONS " -arch=%s_%d -DHX_SM=%d",
                            native ? "sm" : "compute", target, target);
    for (const char *word; (word = strtok_r(words, " ", &words));) {
        options[count++] = word;
    }

    // Warnings would push a user's first error out of the row's detail.
    if (inspected) {
        options[count++] = "-w";
    }

    nvrtcProgram program = NULL;
    size_t bytes = 0;
    const char *text = inspected ? with_inspection(arena, source, inspected) : source;
    hx_arena *compiling = hx_arena_new(arena);
    const cuda_headers headers = inspected ? cuda_host_headers(compiling) : (cuda_headers){0};
    check(nvrtc.nvrtcCreateProgram(&program, text, "kernel.cu", headers.count, headers.texts,
                                   headers.names));
    hx_arena_defer(compiling, destroy_program, program);
    for (const char *const *name = inspected; name && *name; name++) {
        check(nvrtc.nvrtcAddNameExpression(program, symbol_query(arena, *name)));
        check(nvrtc.nvrtcAddNameExpression(program, type_query(arena, *name)));
    }
    if (nvrtc.nvrtcCompileProgram(program, count, options) != NVRTC_SUCCESS) {
        check(nvrtc.nvrtcGetProgramLogSize(program, &bytes));
        char *log = hx_alloc(arena, bytes + 1, 1);
        check(nvrtc.nvrtcGetProgramLog(program, log));
        hx_arena_free(compiling);
        hx_fail("the kernel does not compile with NVRTC:\n%s", with_colons(log));
    }
    check((native ? nvrtc.nvrtcGetCUBINSize : nvrtc.nvrtcGetPTXSize)(program, &bytes));
    char *image = hx_alloc(arena, bytes, 1);
    check((native ? nvrtc.nvrtcGetCUBIN : nvrtc.nvrtcGetPTX)(program, image));
    cuda_code code = {.image = image, .bytes = bytes};
    for (const char *const *name = inspected; name && *name; name++) {
        inspect(arena, program, *name, &code);
    }
    hx_arena_free(compiling);
    return code;
}

cuda_version cuda_compiler_version(void)
{
    bind_compiler();
    int major = 0;
    int minor = 0;
    check(nvrtc.nvrtcVersion(&major, &minor));
    cuda_version version;
    snprintf(version.text, sizeof version.text, "%d.%d", major, minor);
    return version;
}
