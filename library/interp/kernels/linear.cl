// Linear interpolation in each layout.
// Example defines: DIMS=3 CHANNELS=4 GROUP=128

#include "faces.cl"
#include "plain.cl"
#if DIMS == 3
#include "tiles.cl"
#endif
