// A user's kernel as one more way to interpolate linearly.
#include "measure.h"

static void run(hx_trial *trial, const void *prepared)
{
    static const interp_method method = {INTERP_USER_BUFFER, INTERP_LINEAR, false};
    interp_measure_method(trial, prepared, &method);
}

static const hx_entry entries[] = {
    {.name = "interp",
     .summary = "Writes the field's linear interpolation at each of the n points. Sample (x, y, z) "
                "is field[(z * ny + y) * nx + x] and lies at ((x + 0.5) / nx, (y + 0.5) / ny, "
                "(z + 0.5) / nz). Points may lie outside 0 to 1.",
     .parameters = "global const TEXEL *field, global const POINT *points, global TEXEL *values, "
                   "uint n, uint nx, uint ny, uint nz",
     .items = "n"},
    {.name = "interp_pack",
     .summary = "Runs once, in the set-up, and fills PACKED_BYTES, a macro like those of the "
                "launch shape. interp then gets that copy as its field.",
     .parameters = "global const TEXEL *field, global TEXEL *packed, uint nx, uint ny, uint nz",
     .items = "nx * ny * nz",
     .setting = "PACKED_BYTES",
     .optional = true},
    {0},
};

static const hx_macro macros[] = {
    {"DIMS", "2 or 3; with 2, nz is 1"},
    {"POINT", "float2, or float4 with w unused"},
    {"CHANNELS", "1 or 4"},
    {"TEXEL", "float or float4"},
    {"REPEAT", "1 if the field repeats, 0 to clamp to its edge"},
    {0},
};

extern const hx_case interp_case;

const hx_contract interp_contract = {&interp_case, entries, macros, "packed", run};
