// Catmull-Rom along x and y from an unfiltered texture, whose sampler applies the boundary.
//
//     ./harness interp --kernel examples/kernels/interp-texture.cl --set dims=2 --set grid=256

#define SUPPORTS "dims=2 boundary=repeat,clamp,border,mirror"
#define SCHEME "bicubic"
#define FILTER "nearest"

// Of the sample that is `distance` cells away.
float weight(float distance)
{
    const float d = fabs(distance);
    return d < 1 ? (1.5f * d - 2.5f) * d * d + 1 : -0.5f * (d - 1) * (d - 2) * (d - 2);
}

// The same place within a box or two, where a texture's coordinate still tells its sample.
float2 brought_near(float2 point)
{
    if (REPEAT || HX_MIRROR) {
        return point - 2 * rint(point / 2);
    }
    return clamp(point, -2.0f, 3.0f);
}

kernel void interp(read_only HX_IMAGE field, sampler_t sampler, global const POINT *points,
                   global TEXEL *values, uint n, uint nx, uint ny, uint nz)
{
    const size_t i = get_global_id(0);
    if (i >= n) {
        return;
    }
    const float2 size = (float2)(nx, ny);
    const float2 point = brought_near(points[i]);
    const float2 below = floor(fma(point, size, (float2)(-0.5f)));
    const float2 t = fma(point, size, -0.5f - below);
    float4 sum = 0;
    for (int y = -1; y <= 2; y++) {
        for (int x = -1; x <= 2; x++) {
            const float2 tap = (float2)(x, y);
            sum += weight(t.x - x) * weight(t.y - y) *
                   read_imagef(field, sampler, (below + tap + 0.5f) / size);
        }
    }
#if CHANNELS == 4
    values[i] = sum;
#else
    values[i] = sum.x;
#endif
}
