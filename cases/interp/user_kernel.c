// A user's kernel as one more way to interpolate.
#include "measure.h"
#include "problem.h"

static interp_scheme declared_scheme(const hx_trial *trial)
{
    static const interp_scheme schemes[] = {INTERP_LINEAR,  INTERP_LINEAR,  INTERP_LINEAR,
                                            INTERP_SIMPLEX, INTERP_SIMPLEX, INTERP_CUBIC,
                                            INTERP_CUBIC,   INTERP_CUBIC,   INTERP_BSPLINE};
    return schemes[hx_user_declared(
        trial, "SCHEME",
        "linear,bilinear,trilinear,triangular,tetrahedral,cubic,bicubic,tricubic,bspline")];
}

static void run(hx_trial *trial, const void *prepared)
{
    static const char *const points[] = {"float", "float2", "float4"};
    const interp_form form = ((const interp_problem *)prepared)->field.form;
    interp_method method = {.storage = INTERP_USERS, .scheme = declared_scheme(trial)};
    const bool filtered = hx_user_declared(trial, "FILTER", "linear,nearest") == 0;
    hx_user *user = hx_user_load(
        trial,
        "DIMS=%u CHANNELS=%u REPEAT=%d POINT=%s TEXEL=%s HX_IMAGE=%s HX_BORDER=%d HX_MIRROR=%d",
        form.dims, form.channels, form.boundary == HK_BOUNDARY_REPEAT, points[form.dims - 1],
        form.channels == 4 ? "float4" : "float", form.dims == 3 ? "image3d_t" : "image2d_t",
        form.boundary == HK_BOUNDARY_BORDER, form.boundary == HK_BOUNDARY_MIRROR);
    method.coarse = filtered && hx_user_takes_texture(user, "interp");
    interp_measure_method(trial, prepared, &method, user);
}

static const hx_entry entries[] = {
    {.name = "interp",
     .summary =
         "Writes the field's interpolation at each of the n points: linear, unless the file "
         "defines SCHEME as \"tetrahedral\", \"tricubic\" or \"bspline\". Sample (x, y, z) "
         "is field[(z * ny + y) * nx + x] and lies at ((x + 0.5) / nx, (y + 0.5) / ny, "
         "(z + 0.5) / nz). Points may lie outside 0 to 1. For a texture, the first parameter is "
         "`read_only HX_IMAGE field, sampler_t sampler`, or a cudaTextureObject_t; it filters "
         "unless the file defines FILTER as \"nearest\".",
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
    {"DIMS", "1, 2 or 3; the other sizes are 1"},
    {"POINT", "float, float2, or float4 with w unused"},
    {"CHANNELS", "1 or 4"},
    {"TEXEL", "float or float4"},
    {"HX_IMAGE", "image3d_t, or image2d_t for a plane or a line"},
    {"REPEAT", "1 if the field repeats"},
    {"HX_BORDER", "1 if it is 0 beyond its edge"},
    {"HX_MIRROR", "1 if it is reflected there; with none of the three, clamp to the edge"},
    {0},
};

extern const hx_case interp_case;

const hx_contract interp_contract = {&interp_case, entries, macros, "packed", run};
