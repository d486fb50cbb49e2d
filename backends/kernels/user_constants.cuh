// The constants of <float.h> and <math.h>, which both languages have and NVRTC lacks.

#define MAXFLOAT 0x1.fffffep127f
#define FLT_MAX MAXFLOAT
#define FLT_MIN 0x1p-126f
#define FLT_EPSILON 0x1p-23f
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1p-1022
#define DBL_EPSILON 0x1p-52
#define M_PI 3.14159265358979323846
#define M_PI_F 3.14159265358979323846f
#define M_E 2.71828182845904523536
#define M_E_F 2.71828182845904523536f
