// Hands the totals to the host. A copy command would take longer than this launch does.
// Example defines: GROUP=256

#include "layout.h"

// One group posts the first `words` of the totals, and clears the `next` product's unless null.
__kernel GROUP_SIZE_IS(GROUP) void analyse_report(__global const uint *totals, const uint words,
                                                  __global uint *mailbox, __global uint *next)
{
    follow_earlier();
    for (uint word = get_local_id(0); word < words; word += GROUP) {
        mailbox[word] = totals[word];
    }
    for (uint word = get_local_id(0); next && word < sizeof(pass_totals) / sizeof(uint);
         word += GROUP) {
        next[word] = 0;
    }
}
