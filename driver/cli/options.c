// An option is one row here. Parsing, refusal, --help, the man page and the completion follow.
#include "options.h"

// clang-format off
#define INTO(member)                                                                               \
    offsetof(request, member),                                                                     \
    _Generic(((request *)NULL)->member,                                                            \
             bool: OPTION_SWITCH, const char *: OPTION_TEXT, strings: OPTION_LIST,                 \
             uint64_t: OPTION_COUNT, double: OPTION_POSITIVE, shard_choice: OPTION_SHARD,          \
             demands: OPTION_BOUND, uint32_t: OPTION_SAMPLES)
// clang-format on

enum {
    FOR_MEASURING = FOR_RUN | FOR_REPRODUCE,
};

const option_row option_table[] = {
    {"preset", "quick|full|survey", INTO(preset), FOR_MEASURING,
     .help = "the sizes and sweeps; survey draws them from --seed; default: full if every device "
             "is a GPU, else quick"},
    {"device", "SEL", INTO(devices), FOR_MEASURING,
     .help = "a backend, cuda or opencl, or one device, such as cuda:0; default: every GPU, else "
             "the first CPU device"},
    {"variant", "GLOB", INTO(variants), FOR_MEASURING, .help = "only the variants that match"},
    {"exclude", "GLOB", INTO(excluded), FOR_MEASURING, .help = "leave out the variants that match"},
    {"set", "NAME=V[,V...]", INTO(sets), FOR_MEASURING,
     .help = "override or sweep a parameter; 4096, 2^12 and 1e6 are numbers"},
    {"input", "FILE|DIR", INTO(inputs), FOR_MEASURING,
     .help = "your data in place of the built-in inputs; for reproduce, a folder with the files "
             "that the claims name"},
    {"points", "FILE", INTO(positions), FOR_RUN,
     .help =
         "interpolate at these positions: npy or CSV, a row for each, in the coordinates of the "
         "field's file"},
    {"kernel", "FILE", INTO(kernels), FOR_RUN | FOR_NEW,
     .help = "check your own kernel, and rank it among ours; a .cl file runs on both backends, and "
             "a .cu file on CUDA; for new, the file to write a study for"},
    {"define", "MACRO=V[,V...]", INTO(defines), FOR_RUN, .letter = 'D',
     .help = "define or sweep a macro of your kernel, such as GROUP_SIZE or GROUPS for the launch "
             "shape"},
    {"seed", "N", INTO(seed), FOR_MEASURING, .help = "of the generated inputs; default: 1"},
    {"samples", "N", INTO(samples), FOR_MEASURING,
     .help = "take exactly N samples in every row; default: as many as the preset has time for"},
    {"timeout", "SECONDS", INTO(timeout), FOR_MEASURING,
     .help = "for each variant, and for preparing each input and reference; default: 300"},
    {"out", "DIR", INTO(out), FOR_MEASURING | FOR_MERGE | FOR_NEW | FOR_PLOT | FOR_REPORT,
     .help = "an empty or new folder; default: a new one in results/, NAME for new, or the run's "
             "own for plot and report of one run"},
    {"shard", "I/N", INTO(shard), FOR_RUN, .help = "run only part I of N, counting from 1"},
    {"resume", NULL, INTO(resume), FOR_RUN,
     .help = "continue the run in --out DIR without repeating its finished rows, or start it"},
    {"require", "cuda|opencl|gpu", INTO(required), FOR_MEASURING,
     .help = "exit 3 if the run has no such device"},
    {"max-error", "[METRIC=]E", INTO(wanted), FOR_MEASURING | FOR_REPORT,
     .help = "recommend only variants whose METRIC is at most E; default METRIC: total_error, or "
             "max_error in a case without it"},
    {"reproducible", NULL, INTO(wanted.reproducible), FOR_MEASURING | FOR_REPORT,
     .help = "recommend only variants that repeat bit for bit"},
    {"cache", "warm|cold", INTO(cold_cache), FOR_MEASURING,
     .help = "cold flushes the cache before each sample; default: warm"},
    {"save", NULL, INTO(save), FOR_MEASURING,
     .help = "keep outputs, such as a sparse product, in the run's outputs folder"},
    {"no-plots", NULL, INTO(no_plots), FOR_MEASURING | FOR_MERGE, .help = "draw no figures"},
    {"load", "MODULE", INTO(loads), FOR_EVERY & ~(FOR_DEVICES | FOR_COMPARE),
     .help = "add the case, or the variants of a case, that a shared module exports"},
    {"as", "CASE", INTO(inspect_as), FOR_INSPECT,
     .help = "read the file as this case would, whatever its name and content suggest"},
    {"claims", "FILE", INTO(claims), FOR_REPRODUCE, .help = "your claims in place of ours"},
    {"recorded", "DIR", INTO(recorded), FOR_REPRODUCE,
     .help = "the run that stands in for a GPU; default: the one that comes with the program"},
    {"threshold", "FRACTION", INTO(threshold), FOR_COMPARE,
     .help = "the smallest change in time that counts; default: 0.1"},
    {"strict", NULL, INTO(strict), FOR_COMPARE, .help = "exit 5 if a row is inconclusive"},
    {"markdown", "FILE", INTO(markdown), FOR_COMPARE,
     .help = "also write the comparison as Markdown"},
    {"junit", "FILE", INTO(junit), FOR_COMPARE, .help = "also write the comparison as JUnit XML"},
    {"help", NULL, INTO(help), FOR_EVERY, .letter = 'h',
     .help = "print the commands and options, or those of one command"},
    {"version", NULL, INTO(version), FOR_EVERY, .help = "print the version and the commit"},
    {0},
};

const char *option_usage(hx_arena *arena, const option_row *option)
{
    const bool repeats = option->kind == OPTION_LIST || option->kind == OPTION_BOUND;
    return hx_format(arena, "%s--%s%s%s%s",
                     option->letter ? hx_format(arena, "-%c, ", option->letter) : "", option->name,
                     option->value ? " " : "", option->value ? option->value : "",
                     repeats ? " +" : "");
}

strings options_of(hx_arena *arena, const command_row *command)
{
    strings names = {0};
    for (const option_row *option = option_table; option->name; option++) {
        if (option->commands & command->bit && option->commands != FOR_EVERY) {
            strings_add(arena, &names, hx_format(arena, "--%s", option->name));
        }
    }
    return names;
}
