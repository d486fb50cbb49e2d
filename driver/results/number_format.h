// Numbers as a spreadsheet saves them, such as 1,5E-05 or 67,108,864, spelled again as we do.
#ifndef DRIVER_NUMBER_FORMAT_H
#define DRIVER_NUMBER_FORMAT_H

#include <harness/core.h>

// What one file shows of its decimal mark. It starts with the separator alone.
typedef struct number_format {
    char separator;
    size_t points; // cells that are numbers only with a decimal point
    size_t commas; // or only with a decimal comma
} number_format;

void number_format_learn(number_format *file, const char *cell);
// After all cells were learned. Text, and numbers as we write them, come back as they are. NULL for
// a number such as 4.096, if the file does not settle which mark that is.
const char *number_format_restore(hx_arena *arena, const number_format *file, const char *cell);
// Whether the cell shows that a spreadsheet took our points for marks of thousands. It then keeps
// most numbers as text, but reads 1.872e-05 as 1872e-05, and saves 1,87E-02.
bool number_format_misread(const number_format *file, const char *cell);

// Whether a spreadsheet may have saved `exact` as `saved`.
bool number_format_rounds_to(double exact, double saved);

#endif
