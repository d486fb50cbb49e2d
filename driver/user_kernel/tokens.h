// A kernel's text as words and marks, which can be replaced without moving any line.
#ifndef DRIVER_USER_TOKENS_H
#define DRIVER_USER_TOKENS_H

#include <harness/core.h>

typedef struct token {
    const char *gap;    // the blanks, comments and strings before it
    const char *text;   // a name, a number or one mark; "" in the last token
    const char *output; // what is written for it: at first, `text`
    size_t directive;   // the number of the preprocessor line that it is on, or 0
} token;

// The first and the last token are empty, so every other has neighbours.
typedef struct tokens {
    token *items;
    size_t count;
} tokens;

// Lines such as #include and #line are gaps.
tokens tokens_split(hx_arena *arena, const char *text);
const char *tokens_join(hx_arena *arena, const tokens *all);

bool token_is(const token *at, const char *text);
bool token_is_name(const token *at);
// The bracket that closes the one at `open`, or the last token.
token *token_closing(token *open);

#endif
