// Evaluates as it parses. A division by zero gives NaN, which only `or`, `and` and ?: can drop.
#include "expression.h"

#include "core/error.h"

#include <harness/file.h>

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_NESTING = 64
};

typedef struct parser {
    const char *where;
    const char *text;
    const char *at;
    const variable *scope;
    int depth;
    bool exact; // within a function that rounds, where / keeps the fraction
} parser;

typedef struct infix {
    const char *mark;
    int level;
    char code;
} infix;

// A longer mark stands before its first character.
static const infix infixes[] = {
    {"||", 1, 'o'}, {"or", 1, 'o'}, {"&&", 2, 'a'}, {"and", 2, 'a'}, {"|", 3, '|'},
    {"&", 4, '&'},  {"==", 5, '='}, {"!=", 5, '!'}, {"<<", 7, 'l'},  {">>", 7, 'r'},
    {"<=", 6, '['}, {">=", 6, ']'}, {"<", 6, '<'},  {">", 6, '>'},   {"+", 8, '+'},
    {"-", 8, '-'},  {"*", 9, '*'},  {"/", 9, '/'},  {"%", 9, '%'},
};

void scope_add(hx_arena *arena, const variable **scope, const variable added)
{
    variable *latest = hx_alloc(arena, 1, sizeof *latest);
    *latest = added;
    latest->earlier = *scope;
    *scope = latest;
}

void scope_add_number(hx_arena *arena, const variable **scope, const char *name,
                      const quantity number)
{
    scope_add(arena, scope, (variable){.name = name, .lanes = {number}, .lane_count = 1});
}

static const variable *find(const variable *scope, const char *name, const size_t length)
{
    while (scope && (strncmp(scope->name, name, length) != 0 || scope->name[length])) {
        scope = scope->earlier;
    }
    return scope;
}

const variable *scope_find(const variable *scope, const char *name)
{
    return find(scope, name, strlen(name));
}

size_t expression_name_length(const char *text)
{
    size_t length = 0;
    while (isalpha((unsigned char)text[length]) || text[length] == '_' ||
           (length && isdigit((unsigned char)text[length]))) {
        length++;
    }
    return length;
}

static bool accept(parser *in, const char wanted)
{
    in->at += strspn(in->at, " \t");
    const bool found = *in->at == wanted;
    in->at += found && wanted;
    return found;
}

static HX_NORETURN void reject_here(const parser *in, const char *expected)
{
    hx_reject("%s: in '%.200s', expected %s at %s%.40s%s", in->where, in->text, expected,
              *in->at ? "'" : "the end", in->at, *in->at ? "'" : "");
}

static void expect(parser *in, const char wanted)
{
    if (!accept(in, wanted)) {
        reject_here(in, wanted ? (char[]){'\'', wanted, '\'', '\0'} : "an operator");
    }
}

static quantity derived(const quantity a, const quantity b, const long double value)
{
    return (quantity){value, a.whole && b.whole, a.truncated || b.truncated, a.varies || b.varies};
}

static quantity divide(const parser *in, const quantity a, const quantity b)
{
    quantity result = derived(a, b, b.value != 0 ? a.value / b.value : (long double)NAN);
    const long double rest = fmodl(a.value, b.value);
    result.whole = result.whole && !in->exact;
    if (result.whole) {
        result.value = (a.value - rest) / b.value;
        result.truncated = result.truncated || rest != 0;
    }
    return result;
}

static long double combine_bits(const char code, const long double a, const long double b)
{
    if (!(a >= 0 && a < 0x1p64L && b >= 0 && b < 0x1p64L)) {
        return (long double)NAN;
    }
    return code == '&' ? (uint64_t)a & (uint64_t)b : (uint64_t)a | (uint64_t)b;
}

static long double judge(const char code, const long double a, const long double b)
{
    if ((code == 'o' && a != 0 && !isnan(a)) || (code == 'a' && a == 0)) {
        return a != 0;
    }
    if (isnan(a) || isnan(b)) {
        return (long double)NAN;
    }
    const char *holding = a < b ? "<[!" : a > b ? ">]!" : "=[]";
    return strchr("oa", code) ? b != 0 : strchr(holding, code) != NULL;
}

static quantity apply(const parser *in, const char code, const quantity a, const quantity b)
{
    switch (code) {
    case '+':
        return derived(a, b, a.value + b.value);
    case '-':
        return derived(a, b, a.value - b.value);
    case '*':
        return derived(a, b, a.value * b.value);
    case '/':
        return divide(in, a, b);
    case '%':
        return derived(a, b, fmodl(a.value, b.value));
    case 'l':
    case 'r':
        return derived(a, b, floorl(a.value * exp2l(code == 'l' ? b.value : -b.value)));
    case '&':
    case '|':
        return derived(a, b, combine_bits(code, a.value, b.value));
    default:
        return (quantity){judge(code, a.value, b.value), true, false, a.varies || b.varies};
    }
}

static quantity literal(parser *in)
{
    const char *start = in->at;
    char *end = NULL;
    const long double value = strtold(start, &end);
    if (end == start) {
        reject_here(in, "a number");
    }
    const bool fraction = memchr(start, '.', (size_t)(end - start)) || value != floorl(value);
    in->at = end + strspn(end, fraction ? "fFlL" : "uUlL");
    return (quantity){.value = value, .whole = !fraction};
}

// Also takes image.size and image.shape[0].
static quantity named(parser *in)
{
    const char *start = in->at;
    while (expression_name_length(in->at)) {
        in->at += expression_name_length(in->at);
        in->at += *in->at == '.' && expression_name_length(in->at + 1);
    }
    const size_t digits = *in->at == '[' ? strspn(in->at + 1, "0123456789") : 0;
    in->at += digits && in->at[digits + 1] == ']' ? digits + 2 : 0;
    const int length = (int)(in->at - start);
    const variable *found = find(in->scope, start, (size_t)length);
    if (!found) {
        hx_reject("%s: no number is named '%.*s' here%s", in->where, length, start,
                  memchr(start, '.', (size_t)length) ? "; an array's file must end in .npy" : "");
    }
    if (found->lane_count != 1) {
        hx_reject("%s: %s is %s, not a number", in->where, found->name,
                  found->lane_count ? "a vector" : "an array");
    }
    return found->lanes[0];
}

// NOLINTBEGIN(misc-no-recursion): bounded by MAX_NESTING
static quantity choice(parser *in);

static quantity call(parser *in, const size_t length)
{
    static const struct {
        const char *name;
        long double (*of_one)(long double);
        long double (*of_two)(long double, long double);
    } functions[] = {{"ceil", ceill, NULL}, {"floor", floorl, NULL}, {"abs", fabsl, NULL},
                     {"sqrt", sqrtl, NULL}, {"log2", log2l, NULL},   {"min", NULL, fminl},
                     {"max", NULL, fmaxl}};
    size_t i = 0;
    while (i < HX_COUNT(functions) &&
           (strncmp(functions[i].name, in->at, length) != 0 || functions[i].name[length])) {
        i++;
    }
    if (i == HX_COUNT(functions)) {
        hx_reject("%s: '%.*s' is no function; there are ceil, floor, abs, sqrt, log2, min and max",
                  in->where, (int)length, in->at);
    }
    const bool rounds = functions[i].of_one == ceill || functions[i].of_one == floorl;
    const bool outer = in->exact;
    in->exact = outer || rounds;
    in->at += length;
    expect(in, '(');
    quantity result = choice(in);
    if (functions[i].of_two) {
        expect(in, ',');
        const quantity other = choice(in);
        result = derived(result, other, functions[i].of_two(result.value, other.value));
    } else {
        result.value = functions[i].of_one(result.value);
        result.whole = rounds || (result.whole && functions[i].of_one == fabsl);
    }
    expect(in, ')');
    in->exact = outer;
    return result;
}

static quantity operand(parser *in)
{
    if (accept(in, '(')) {
        const quantity inner = choice(in);
        expect(in, ')');
        return inner;
    }
    if (isdigit((unsigned char)*in->at) || *in->at == '.') {
        return literal(in);
    }
    const size_t length = expression_name_length(in->at);
    if (length == 0) {
        reject_here(in, "a number, a name or '('");
    }
    return in->at[length + strspn(in->at + length, " ")] == '(' ? call(in, length) : named(in);
}

static void descend(parser *in)
{
    if (++in->depth > MAX_NESTING) {
        hx_reject("%s: '%.40s' nests too deep", in->where, in->text);
    }
}

static quantity unary(parser *in)
{
    descend(in);
    quantity result;
    if (accept(in, '-')) {
        result = unary(in);
        result.value = 0 - result.value;
    } else if (accept(in, '!')) {
        result = apply(in, '=', unary(in), (quantity){0});
    } else {
        accept(in, '+');
        result = operand(in);
        if (accept(in, '^')) {
            const quantity exponent = unary(in);
            result = derived(result, exponent, powl(result.value, exponent.value));
            result.whole = result.whole && exponent.value >= 0;
        }
    }
    in->depth--;
    return result;
}

static const infix *next_infix(parser *in)
{
    in->at += strspn(in->at, " \t");
    for (const infix *each = infixes; each < infixes + HX_COUNT(infixes); each++) {
        const size_t length = strlen(each->mark);
        if (strncmp(in->at, each->mark, length) == 0 && expression_name_length(in->at) <= length) {
            return each;
        }
    }
    return NULL;
}

static quantity binary(parser *in, const int level)
{
    quantity result = unary(in);
    for (const infix *next; (next = next_infix(in)) && next->level >= level;) {
        in->at += strlen(next->mark);
        result = apply(in, next->code, result, binary(in, next->level + 1));
    }
    return result;
}

static quantity choice(parser *in)
{
    descend(in);
    quantity result = binary(in, 1);
    if (accept(in, '?')) {
        const quantity test = result;
        const quantity first = choice(in);
        expect(in, ':');
        const quantity second = choice(in);
        result = isnan(test.value) ? test : test.value != 0 ? first : second;
        result.varies = result.varies || test.varies;
    }
    in->depth--;
    return result;
}
// NOLINTEND(misc-no-recursion)

quantity expression_value(const char *where, const char *text, const variable *scope)
{
    parser in = {where, text, text, scope, 0, false};
    const quantity result = choice(&in);
    expect(&in, '\0');
    if (!isfinite((double)result.value)) {
        hx_reject("%s: '%.200s' divides by zero or overflows", where, text);
    }
    return result;
}

typedef struct attempt {
    const char *text;
    const variable *scope;
    quantity result;
} attempt;

static void evaluate(void *argument)
{
    attempt *self = argument;
    self->result = expression_value("", self->text, self->scope);
}

bool expression_try(const char *text, const variable *scope, quantity *result)
{
    attempt made = {.text = text, .scope = scope};
    error caught;
    const bool raised = error_catch(evaluate, &made, &caught);
    *result = made.result;
    return !raised;
}

uint64_t expression_count(const char *where, const char *text, const variable *scope,
                          const uint64_t least, const uint64_t most)
{
    const long double value = expression_value(where, text, scope).value;
    if (value != floorl(value) || value < least || value > most) {
        hx_reject("%s: '%.200s' is %.15Lg, but must be a whole number from %" PRIu64 " to %" PRIu64,
                  where, text, value, least, most);
    }
    return (uint64_t)value;
}

strings expression_list(hx_arena *arena, const char *text)
{
    strings parts = {0};
    do {
        text += strspn(text, " ");
        size_t length = 0;
        for (int depth = 0; text[length] && (depth > 0 || text[length] != ','); length++) {
            depth += (strchr("([", text[length]) != NULL) - (strchr(")]", text[length]) != NULL);
        }
        size_t kept = length;
        while (kept && text[kept - 1] == ' ') {
            kept--;
        }
        strings_add(arena, &parts, hx_format(arena, "%.*s", (int)kept, text));
        text += length;
    } while (*text++);
    return parts;
}

bool expression_is_call(hx_arena *arena, const char *text, const char *name, strings *operands)
{
    const size_t length = expression_name_length(text);
    const char *open = text + length + strspn(text + length, " ");
    if (length != strlen(name) || strncasecmp(text, name, length) != 0 || *open != '(' ||
        open[strlen(open) - 1] != ')') {
        return false;
    }
    *operands = expression_list(arena, hx_format(arena, "%.*s", (int)strlen(open) - 2, open + 1));
    return true;
}

const char *quantity_text(hx_arena *arena, const quantity number)
{
    if (number.whole) {
        return hx_format(arena, "%.0Lf", number.value);
    }
    const hx_number_text shortest = hx_text_from_number((double)number.value);
    return hx_format(arena, "%s%s", shortest.text, strpbrk(shortest.text, ".e") ? "" : ".0");
}
