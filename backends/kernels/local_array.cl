// Compiled to learn whether a kernel may declare this much local memory. It is never launched.
// Example defines: BYTES=1024

__kernel void local_array(__global uint *words)
{
    __local uint array[BYTES / 4];
    const size_t id = get_local_id(0);
    array[words[id]] = (uint)id;
    barrier(CLK_LOCAL_MEM_FENCE);
    words[id] = array[id];
}
