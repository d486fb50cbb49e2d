// The advice across points that differ only in their resolution, such as a grid's size.
#ifndef DRIVER_REPORT_RESOLUTIONS_H
#define DRIVER_REPORT_RESOLUTIONS_H

#include "qualify.h"

// Under a budget, says which resolution each scheme needs, and its time and memory there.
void resolutions_compare(strings *sentences, const assessment *all);

#endif
