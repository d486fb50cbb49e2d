// Each cell is tried with either mark as the decimal one, and the other as that of thousands.
#include "number_format.h"

#include <harness/file.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

static char other_mark(const char mark)
{
    return mark == '.' ? ',' : '.';
}

// An exponent needs its sign, which keeps names and hashes such as 12E4 from passing.
static bool is_number(const char *text, const char decimal)
{
    text += *text == '-';
    const size_t lead = strspn(text, DIGITS);
    const char *at = text + lead;
    while (lead <= 3 && *text != '0' && *at == other_mark(decimal) && strspn(at + 1, DIGITS) == 3) {
        at += 4;
    }
    const bool grouped = at > text + lead;
    if (*at == decimal && strspn(at + 1, DIGITS) > 0) {
        at += 1 + strspn(at + 1, DIGITS);
    }
    if (!grouped && (*at == 'E' || *at == 'e') && (at[1] == '+' || at[1] == '-') &&
        strspn(at + 2, DIGITS) > 0) {
        at += 2 + strspn(at + 2, DIGITS);
    }
    return lead > 0 && *at == '\0';
}

void number_format_learn(number_format *file, const char *cell)
{
    const bool point = is_number(cell, '.');
    const bool comma = is_number(cell, ',');
    file->points += point && !comma;
    // Between our own separators, a short cell such as 1,5 is rather the name of an input.
    file->commas += comma && !point && (file->separator != ',' || strlen(cell) > strlen("0,001"));
}

// NUL if the file does not tell. One with our own separator and mark is taken to be ours.
static char decimal_mark(const number_format *file)
{
    if (file->separator == ',' && file->points >= file->commas) {
        return '.';
    }
    if ((file->points == 0) == (file->commas == 0)) {
        return '\0';
    }
    return file->points ? '.' : ',';
}

static const char *respell(hx_arena *arena, const char *cell, const char decimal)
{
    if (!strpbrk(cell, decimal == '.' ? ",E" : ",.E")) {
        return cell;
    }
    char *plain = hx_alloc(arena, strlen(cell) + 1, 1);
    for (char *to = plain; *cell; cell++) {
        if (*cell != other_mark(decimal)) {
            *to++ = (char)(*cell == decimal ? '.' : *cell);
        }
    }
    double value = 0;
    // A long integer has more digits than a double.
    if (!strpbrk(plain, ".Ee") || hx_text_real(plain, &value) != HX_PARSED) {
        return plain;
    }
    return hx_format(arena, "%s", hx_text_from_number(value).text);
}

const char *number_format_restore(hx_arena *arena, const number_format *file, const char *cell)
{
    const char mark = decimal_mark(file);
    const bool ours = file->separator == ',' && mark == '.';
    const bool point = is_number(cell, '.');
    const bool comma = !ours && is_number(cell, ',');
    if (point && comma && strpbrk(cell, ".,")) {
        return mark ? respell(arena, cell, mark) : NULL;
    }
    return point || comma ? respell(arena, cell, point ? '.' : ',') : cell;
}

bool number_format_misread(const number_format *file, const char *cell)
{
    return file->points > file->commas && strchr(cell, 'E') && is_number(cell, ',') &&
           !is_number(cell, '.');
}

bool number_format_rounds_to(const double exact, const double saved)
{
    if (!isfinite(saved) || !isfinite(exact) || saved == 0) {
        return saved == exact;
    }
    // The fewest digits that spell `saved`, but no fewer than the shortest format has: 1.68E+07.
    int decimals = 1;
    char text[32];
    do {
        snprintf(text, sizeof text, "%.*e", ++decimals, saved);
    } while (strtod(text, NULL) != saved);
    const double unit = pow(10, (double)(strtol(strchr(text, 'e') + 1, NULL, 10) - decimals));
    // Programs differ in how they round a tie, and keep no more than 15 digits.
    return fabs(saved - exact) <= unit / 2 + 1e-14 * fabs(exact);
}
