#include "driver/cli/cli.h"

int command_merge(hx_arena *arena, const catalog *known, const request *asked)
{
    (void)arena;
    (void)known;
    hx_skip("%s is not built yet", asked->words.items[0]);
}
