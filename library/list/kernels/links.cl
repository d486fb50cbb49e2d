// What the list kernels share. A link is a node's index in the pool.

#define END 0xffffffffu

// Reads a link that other work items may be changing. OpenCL 1.2 has no atomic load.
static inline uint load_link(volatile __global uint *link)
{
#ifdef HX_PTX
    return *link;
#else
    return atomic_or(link, 0u);
#endif
}
