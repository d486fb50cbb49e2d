// All the kernels as one program, so that the routes share a compile.
// Example defines: F32 GROUP=256 SPLIT_GROUP=256 TILE=4096 DECLARED_BYTES=32768
#include "cached.cl"
#include "gather.cl"
#include "merged.cl"
#include "private.cl"
#include "reduced.cl"
#include "route.cl"
#include "runs.cl"
#include "split.cl"
#include "subgroup.cl"

#ifdef FIXED
#include "fixed.cl"
#endif
