// The header that users get, with its PTX where the compiler takes that.

#ifdef HX_PTX
#define HK_PTX
#endif
#include "library/include/harness/rng.h"
