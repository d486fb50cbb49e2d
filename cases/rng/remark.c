// Says whether the published table came out, where mappings break, and what the samples reject.
#include "measure.h"

#include "published.h"

#include <string.h>

// Low enough that a run of a thousand sound rows is accused about once in 500 runs.
#define SUSPICIOUS_P 1e-6

static void remark_on_table(const hx_table *rows)
{
    for (size_t row = 0; row < hx_table_rows(rows); row++) {
        if (strstr(hx_table_text(rows, row, "detail"), RNG_PUBLISHED_NOTE)) {
            printf("  The published counts for 2..7 are reproduced: chi-square %.3f, p = %.3f.\n",
                   hx_table_number(rows, row, "chi_square"), hx_table_number(rows, row, "p_value"));
            return;
        }
    }
}

static bool leaves_range(const hx_table *rows, const size_t row)
{
    return hx_table_number(rows, row, "words_out_of_range") > 0;
}

static bool misses_values(const hx_table *rows, const size_t row)
{
    return hx_table_number(rows, row, "never_drawn") > 0;
}

static bool looks_uneven(const hx_table *rows, const size_t row)
{
    return hx_table_number(rows, row, "p_value") < SUSPICIOUS_P;
}

static bool looks_correlated(const hx_table *rows, const size_t row)
{
    return hx_table_number(rows, row, "correlation_p_value") < SUSPICIOUS_P;
}

typedef struct finding {
    const char *heading;
    bool (*holds)(const hx_table *rows, size_t row);
} finding;

static bool is_first_of_its_variant(const hx_table *rows, const size_t row)
{
    const char *variant = hx_table_text(rows, row, "variant");
    size_t earlier = row;
    while (earlier > 0 && !hx_table_is(rows, earlier - 1, "variant", variant)) {
        earlier--;
    }
    return earlier == 0;
}

// One line: each variant of which it holds, with the first range in which it does.
static void remark_on(const hx_table *rows, const finding *fact)
{
    bool any = false;
    for (size_t first = 0; first < hx_table_rows(rows); first++) {
        if (!is_first_of_its_variant(rows, first)) {
            continue;
        }
        const char *variant = hx_table_text(rows, first, "variant");
        const hx_table *own = hx_table_where(rows, "variant", variant);
        size_t row = 0;
        while (row < hx_table_rows(own) && !fact->holds(own, row)) {
            row++;
        }
        if (row < hx_table_rows(own)) {
            printf("%s %s in %s", any ? "," : fact->heading, variant,
                   hx_table_text(own, row, "range"));
            any = true;
        }
    }
    if (any) {
        printf(".\n");
    }
}

void rng_remark(const hx_table *rows)
{
    static const finding findings[] = {
        {"  Some words leave the range:", leaves_range},
        {"  Some values are never drawn:", misses_values},
        {"  Chi-square rejects the sample:", looks_uneven},
        {"  Neighbouring threads are correlated:", looks_correlated},
    };
    remark_on_table(rows);
    for (size_t i = 0; i < HX_COUNT(findings); i++) {
        remark_on(rows, &findings[i]);
    }
}
