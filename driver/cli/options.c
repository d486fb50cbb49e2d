// Parses the options into a request.
#include "cli.h"

#include "driver/cluster/shard.h"
#include "driver/plan/point.h"

#include <float.h>
#include <getopt.h>
#include <math.h>
#include <string.h>

enum option_code {
    OPTION_WORD = 1, // getopt's code for an argument that is no option
    OPTION_DEFINE = 'D',
    OPTION_HELP = 'h',
    OPTION_PRESET = 256,
    OPTION_DEVICE,
    OPTION_VARIANT,
    OPTION_SET,
    OPTION_INPUT,
    OPTION_SEED,
    OPTION_TIMEOUT,
    OPTION_OUT,
    OPTION_REQUIRE,
    OPTION_SAVE,
    OPTION_NO_PLOTS,
    OPTION_LOAD,
    OPTION_KERNEL,
    OPTION_SHARD,
    OPTION_RESUME,
    OPTION_CACHE,
    OPTION_MAX_ERROR,
    OPTION_REPRODUCIBLE,
    OPTION_CLAIMS,
    OPTION_RECORDED,
    OPTION_THRESHOLD,
    OPTION_STRICT,
    OPTION_MARKDOWN,
    OPTION_JUNIT,
    OPTION_VERSION,
};

static const struct option known_options[] = {
    {"preset", required_argument, NULL, OPTION_PRESET},
    {"device", required_argument, NULL, OPTION_DEVICE},
    {"variant", required_argument, NULL, OPTION_VARIANT},
    {"set", required_argument, NULL, OPTION_SET},
    {"input", required_argument, NULL, OPTION_INPUT},
    {"seed", required_argument, NULL, OPTION_SEED},
    {"timeout", required_argument, NULL, OPTION_TIMEOUT},
    {"out", required_argument, NULL, OPTION_OUT},
    {"require", required_argument, NULL, OPTION_REQUIRE},
    {"save", no_argument, NULL, OPTION_SAVE},
    {"no-plots", no_argument, NULL, OPTION_NO_PLOTS},
    {"load", required_argument, NULL, OPTION_LOAD},
    {"kernel", required_argument, NULL, OPTION_KERNEL},
    {"define", required_argument, NULL, OPTION_DEFINE},
    {"shard", required_argument, NULL, OPTION_SHARD},
    {"resume", no_argument, NULL, OPTION_RESUME},
    {"cache", required_argument, NULL, OPTION_CACHE},
    {"max-error", required_argument, NULL, OPTION_MAX_ERROR},
    {"reproducible", no_argument, NULL, OPTION_REPRODUCIBLE},
    {"claims", required_argument, NULL, OPTION_CLAIMS},
    {"recorded", required_argument, NULL, OPTION_RECORDED},
    {"threshold", required_argument, NULL, OPTION_THRESHOLD},
    {"strict", no_argument, NULL, OPTION_STRICT},
    {"markdown", required_argument, NULL, OPTION_MARKDOWN},
    {"junit", required_argument, NULL, OPTION_JUNIT},
    {"help", no_argument, NULL, OPTION_HELP},
    {"version", no_argument, NULL, OPTION_VERSION},
    {NULL, 0, NULL, 0},
};

static const char *one_of(hx_arena *arena, const char *option, const char *choices,
                          const char *value)
{
    return parameter_normalise(arena, &(hx_parameter){.name = option, .choices = choices}, value);
}

static double real_from(const char *option, const char *text, const double least, const char *needs)
{
    double value = 0;
    if (hx_text_real(text, &value) != HX_PARSED || !(value >= least)) {
        hx_reject("%s %s: needs %s", option, text, needs);
    }
    return value;
}

static void apply(hx_arena *arena, request *asked, const enum option_code code, const char *value)
{
    switch (code) {
    case OPTION_WORD:
        strings_add(arena, &asked->words, value);
        break;
    case OPTION_PRESET:
        asked->preset = one_of(arena, "--preset", "quick,full", value);
        break;
    case OPTION_DEVICE:
        strings_add(arena, &asked->devices, value);
        break;
    case OPTION_VARIANT:
        strings_add(arena, &asked->variants, value);
        break;
    case OPTION_SET:
        strings_add(arena, &asked->sets, value);
        break;
    case OPTION_INPUT:
        strings_add(arena, &asked->inputs, value);
        break;
    case OPTION_SEED:
        if (!parse_count(value, &asked->seed)) {
            hx_reject("--seed %s: needs a whole number from 0 to 2^64 - 1", value);
        }
        break;
    case OPTION_TIMEOUT:
        asked->timeout = real_from("--timeout", value, DBL_MIN, "a number of seconds above 0");
        break;
    case OPTION_OUT:
        asked->out = value;
        break;
    case OPTION_REQUIRE:
        strings_add(arena, &asked->required, one_of(arena, "--require", "cuda,opencl,gpu", value));
        break;
    case OPTION_SAVE:
        asked->save = true;
        break;
    case OPTION_NO_PLOTS:
        asked->no_plots = true;
        break;
    case OPTION_LOAD:
        strings_add(arena, &asked->loads, value);
        break;
    case OPTION_KERNEL:
        strings_add(arena, &asked->kernels, value);
        break;
    case OPTION_DEFINE:
        strings_add(arena, &asked->defines, value);
        break;
    case OPTION_SHARD:
        if (!shard_parse(arena, value, &asked->shard)) {
            hx_reject("--shard %s: needs I/N, such as 3/8, with I from 1 to N and N at most %d",
                      value, MAX_SHARDS);
        }
        break;
    case OPTION_RESUME:
        asked->resume = true;
        break;
    case OPTION_CACHE:
        asked->cold_cache = strcmp(one_of(arena, "--cache", "cold,warm", value), "cold") == 0;
        break;
    case OPTION_MAX_ERROR:
        asked->max_error = real_from("--max-error", value, 0, "a number from 0, such as 1e-6");
        break;
    case OPTION_REPRODUCIBLE:
        asked->reproducible = true;
        break;
    case OPTION_CLAIMS:
        strings_add(arena, &asked->claims, value);
        break;
    case OPTION_RECORDED:
        asked->recorded = value;
        break;
    case OPTION_THRESHOLD:
        asked->threshold =
            real_from("--threshold", value, DBL_MIN, "a fraction above 0, such as 0.1");
        break;
    case OPTION_STRICT:
        asked->strict = true;
        break;
    case OPTION_MARKDOWN:
        asked->markdown = value;
        break;
    case OPTION_JUNIT:
        asked->junit = value;
        break;
    case OPTION_HELP:
        asked->help = true;
        break;
    case OPTION_VERSION:
        asked->version = true;
        break;
    }
}

// getopt takes any unique prefix, which a later option could make ambiguous and so break a script.
static bool abbreviated(const char *word, const int index)
{
    return index >= 0 && strcspn(word + 2, "=") != strlen(known_options[index].name);
}

static void check_parts(const request *asked)
{
    const char *command = asked->words.count ? asked->words.items[0] : "";
    const bool reproduces = strcmp(command, "reproduce") == 0;
    if (reproduces && (asked->shard.count || asked->resume)) {
        hx_reject("reproduce judges one whole run, so it takes neither --shard nor --resume");
    }
    if (reproduces && (asked->kernels.count || asked->defines.count)) {
        hx_reject("reproduce runs the cases' own variants, so it takes neither --kernel nor -D");
    }
    if (strcmp(command, "merge") == 0 && (!isnan(asked->max_error) || asked->reproducible)) {
        hx_reject(
            "merge keeps the shards' --max-error and --reproducible: give them to the shards");
    }
    if (asked->resume && !asked->out) {
        hx_reject("--resume needs --out DIR, the folder of the run to continue");
    }
}

request options_parse(hx_arena *arena, const int argc, char **argv)
{
    request asked = {.seed = DEFAULT_SEED,
                     .timeout = DEFAULT_TIMEOUT_SECONDS,
                     .max_error = (double)NAN,
                     .threshold = DEFAULT_THRESHOLD};
    for (int i = 1; i < argc; i++) {
        strings_add(arena, &asked.arguments, argv[i]);
    }
    for (;;) {
        const char *word = argv[optind];
        int index = -1;
        const int code = getopt_long(argc, argv, "-:hD:", known_options, &index);
        if (code == -1) {
            break;
        }
        if (code == '?' || abbreviated(word, index)) {
            hx_reject("unknown option '%s'; see --help", word);
        }
        if (code == ':' || (code != OPTION_WORD && optarg && !optarg[0])) {
            hx_reject("%s needs a value; see --help", word);
        }
        apply(arena, &asked, (enum option_code)code, optarg);
    }
    for (int i = optind; i < argc; i++) {
        strings_add(arena, &asked.words, argv[i]);
    }
    check_parts(&asked);
    return asked;
}
