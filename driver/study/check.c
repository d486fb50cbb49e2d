// NaN matches only NaN, an infinity only itself, and poison nothing that is not finite.
#include "check.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

static const setting *find_line(const settings *lines, const char *output)
{
    for (size_t i = 0; i < lines->count; i++) {
        if (strcmp(lines->items[i].key, output) == 0) {
            return &lines->items[i];
        }
    }
    return NULL;
}

// Beside outputs with fractions, a tolerance for all is not meant for integers.
static bool takes_general(const layout *names, const array_slot *output)
{
    bool any_real = false;
    for (size_t i = 0; i < names->study->array_count; i++) {
        const array_line *truth = names->slots[i].shared->truth;
        any_real =
            any_real || (truth && truth->kind != ARRAY_ANY && type_is_real(names->slots[i].type));
    }
    return type_is_real(output->type) || !any_real;
}

static const setting *line_for(const layout *names, const recipe *from, const array_slot *output)
{
    const settings *places[] = {&from->tolerances, &names->study->tolerances};
    const setting *line = NULL;
    for (size_t i = 0; i < HX_COUNT(places) && !line; i++) {
        line = find_line(places[i], output->shared->name);
        line = line || !takes_general(names, output) ? line : find_line(places[i], "");
    }
    return line;
}

// Cuts the unit off the term's end or start, and returns the member that it names.
static double *take_unit(tolerance *made, char **term)
{
    const struct {
        const char *pattern;
        double *member;
    } units[] = {{"abs?(olute)", &made->absolute},
                 {"rel?(ative)", &made->relative},
                 {"ulp?(s)", &made->ulps}};
    char *last = strrchr(*term, ' ');
    char *first = strchr(*term, ' ');
    for (size_t i = 0; last && first && i < HX_COUNT(units); i++) {
        if (fnmatch(units[i].pattern, last + 1, FNM_EXTMATCH | FNM_CASEFOLD) == 0) {
            *last = '\0';
            return units[i].member;
        }
        *first = '\0';
        if (fnmatch(units[i].pattern, *term, FNM_EXTMATCH | FNM_CASEFOLD) == 0) {
            *term = first + 1;
            return units[i].member;
        }
        *first = ' ';
    }
    return &made->of_largest;
}

tolerance check_tolerance(hx_arena *arena, const layout *names, const recipe *from,
                          const array_slot *output)
{
    tolerance made = {0};
    const setting *line = line_for(names, from, output);
    const strings terms = line ? expression_list(arena, line->value) : (strings){0};
    const variable *scope = names->scope;
    const double epsilon = type_is_real(output->type) ? type_ulp(output->type, 1) : 0;
    scope_add_number(arena, &scope, "EPSILON", (quantity){.value = epsilon});
    for (size_t i = 0; i < terms.count; i++) {
        char *term = hx_format(arena, "%s", terms.items[i]);
        double *member = take_unit(&made, &term);
        const quantity value = expression_value(line->where, term, scope);
        if (value.value < 0 || *member != 0) {
            setting_reject(line, "a tolerance is not negative, and has at most one term of each "
                                 "kind: bare, absolute, relative and ulps");
        }
        *member = (double)value.value;
    }
    return made;
}

static double largest_magnitude(const numbers *truth)
{
    double largest = 0;
#pragma omp parallel for reduction(max : largest) if (truth->count > NUMBERS_FOR_THREADS)
    for (size_t i = 0; i < truth->count; i++) {
        const double magnitude = fabs((double)number_get(truth->type, truth->data, i));
        largest = isfinite(magnitude) && magnitude > largest ? magnitude : largest;
    }
    return largest;
}

// NaN when the two cannot be compared.
static double difference(const long double expected, const numbers *actual, const size_t index)
{
    const long double found = number_get(actual->type, actual->data, index);
    if (isfinite(expected)) {
        return (double)fabsl(found - expected);
    }
    const bool same =
        isnan(expected) ? isnan(found) && !number_is_poison(actual, index) : found == expected;
    return same ? 0 : (double)NAN;
}

static double bound_at(const tolerance *allowed, const double scale, const double expected,
                       const double ulp)
{
    return allowed->absolute + allowed->relative * fabs(expected) + allowed->of_largest * scale +
           allowed->ulps * ulp;
}

static double finite_or_zero(const long double value)
{
    return isfinite(value) ? (double)value : 0;
}

static const char *shown(hx_arena *arena, const numbers *array, const size_t index)
{
    const int digits = !type_is_real(array->type) ? 20 : array->type.bytes == 8 ? 17 : 9;
    return hx_format(arena, "%.*Lg", digits, number_get(array->type, array->data, index));
}

void check_output(hx_arena *arena, const array_slot *output, const numbers *truth,
                  const void *actual, const tolerance *allowed, output_errors *worst)
{
    const size_t count = truth->count;
    const numbers found = {output->type, count, actual};
    const double scale = largest_magnitude(truth);
    const double unit = scale > 0 ? scale : 1;
    size_t first = count;
    size_t wrong = 0;
    double largest = 0;
    double ulps = 0;
    double squares = 0;
#pragma omp parallel for reduction(min : first) reduction(max : largest, ulps) reduction(+ : squares, wrong) if (count > NUMBERS_FOR_THREADS)
    for (size_t i = 0; i < count; i++) {
        const long double expected = number_get(truth->type, truth->data, i);
        const double error = difference(expected, &found, i);
        const double ulp = type_ulp(found.type, finite_or_zero(expected));
        if (!(error <= bound_at(allowed, scale, finite_or_zero(expected), ulp))) {
            first = i < first ? i : first;
            wrong++;
        }
        largest = error > largest ? error : largest;
        ulps = error / ulp > ulps ? error / ulp : ulps;
        squares += error / unit * (error / unit);
    }
    if (wrong) {
        const double expected = finite_or_zero(number_get(truth->type, truth->data, first));
        hx_fail("%s: expected %s, actual %s%s, tolerance %.3g; %zu of %zu are wrong",
                layout_element(arena, output, first), shown(arena, truth, first),
                shown(arena, &found, first),
                number_is_poison(&found, first) ? " (never written)" : "",
                bound_at(allowed, scale, expected, type_ulp(found.type, expected)), wrong, count);
    }
    *worst = (output_errors){fmax(worst->largest, largest / unit),
                             fmax(worst->rms, sqrt(squares / (double)count)),
                             fmax(worst->absolute, largest), fmax(worst->ulps, ulps)};
}
