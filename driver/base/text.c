// Words and numbers in text. The program never calls setlocale, so the C locale holds.
#include <harness/file.h>

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *hx_text_word(char **cursor)
{
    char *word = *cursor;
    while (isspace((unsigned char)*word)) {
        word++;
    }
    char *end = word;
    while (*end && !isspace((unsigned char)*end)) {
        end++;
    }
    *cursor = *end ? end + 1 : end;
    *end = '\0';
    return end > word ? word : NULL;
}

char *hx_text_lower(char *text)
{
    for (char *c = text; *c; c++) {
        *c = (char)tolower((unsigned char)*c);
    }
    return text;
}

hx_parsed hx_text_integer(const char *word, int64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoll(word, &end, 10);
    if (end == word || *end) {
        return HX_NOT_A_NUMBER;
    }
    return errno == ERANGE ? HX_OUT_OF_RANGE : HX_PARSED;
}

static hx_parsed parse_c_real(const char *word, double *value, char **end)
{
    errno = 0;
    *value = strtod(word, end);
    if (*end == word || **end || strpbrk(word, "xX")) { // strtod would take hexadecimal
        return HX_NOT_A_NUMBER;
    }
    return errno == ERANGE && isinf(*value) ? HX_OUT_OF_RANGE : HX_PARSED;
}

hx_parsed hx_text_real(const char *word, double *value)
{
    char *end = NULL;
    const hx_parsed parsed = parse_c_real(word, value, &end);
    if (parsed != HX_NOT_A_NUMBER || end == word) {
        return parsed;
    }
    // Fortran drops the letter only to fit three digits after a decimal fraction, which keeps
    // text such as 2024-01 from passing as a number.
    const int mantissa = (int)(end - word);
    const bool lettered = *end == 'D' || *end == 'd';
    const bool bare =
        (*end == '+' || *end == '-') && strlen(end) == 4 && memchr(word, '.', (size_t)mantissa);
    char respelled[128];
    if (!(lettered || bare) || snprintf(respelled, sizeof respelled, "%.*se%s", mantissa, word,
                                        lettered ? end + 1 : end) >= (int)sizeof respelled) {
        return HX_NOT_A_NUMBER;
    }
    return parse_c_real(respelled, value, &end);
}

hx_number_text hx_text_from_number(const double value)
{
    hx_number_text number;
    if (fabs(value) < 0x1p53 && value == floor(value)) {
        snprintf(number.text, sizeof number.text, "%lld", (long long)value);
        return number;
    }
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if (strtod(number.text, NULL) == value) {
            break;
        }
    }
    return number;
}
