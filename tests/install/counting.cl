// The kernel of counting.cc.
__kernel void count_up(__global uint *out, const uint n, const uint first)
{
    const uint i = (uint)get_global_id(0);
    if (i < n) {
        out[i] = first + i;
    }
}
