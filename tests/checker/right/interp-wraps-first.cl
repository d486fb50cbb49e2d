// Right, with the most roundings: the coordinate is wrapped into the box and divided by a spacing.

typedef struct {
    uint low, high;
    float t;
} axis;

axis find(float coordinate, uint size)
{
    const float spacing = 1.0f / size;
    float position = (REPEAT ? coordinate - floor(coordinate) : coordinate) / spacing - 0.5f;
    position = REPEAT ? position + (position < 0 ? size : 0) : clamp(position, 0.0f, size - 1.0f);
    const uint low = min((uint)position, size - 1);
    const axis found = {low, low + 1 < size ? low + 1 : (REPEAT ? 0 : low), position - low};
    return found;
}

TEXEL in_plane(global const TEXEL *plane, uint nx, axis x, axis y)
{
    return mix(mix(plane[y.low * nx + x.low], plane[y.low * nx + x.high], x.t),
               mix(plane[y.high * nx + x.low], plane[y.high * nx + x.high], x.t), y.t);
}

kernel void interp(global const TEXEL *field, global const POINT *points, global TEXEL *values,
                   uint n, uint nx, uint ny, uint nz)
{
    const uint i = get_global_id(0);
    if (i < n) {
        const axis x = find(points[i].x, nx);
        const axis y = find(points[i].y, ny);
#if DIMS == 3
        const axis z = find(points[i].z, nz);
        values[i] = mix(in_plane(field + z.low * ny * nx, nx, x, y),
                        in_plane(field + z.high * ny * nx, nx, x, y), z.t);
#else
        values[i] = in_plane(field, nx, x, y);
#endif
    }
}
