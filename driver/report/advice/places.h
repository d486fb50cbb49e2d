// Names some of a device's points in a few words, however many there are.
#ifndef DRIVER_REPORT_PLACES_H
#define DRIVER_REPORT_PLACES_H

#include "qualify.h"

// "bins=16 keys=zipf", with the parameters that tell its point from the others.
const char *place_of_row(const assessment *all, size_t row);
// For the points that `among` marks, one at least: "bins=16", "3 points (bins=16,256 keys=zipf)" or
// "40 points, such as bins=16".
const char *place_of_points(const assessment *all, const bool *among);

#endif
