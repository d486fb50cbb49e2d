// Counts the columns of short rows by sorting them.

#include "keys.cl"

// A subgroup's local memory. It is 16-byte aligned.
typedef struct count_room {
    uint lasts[KEYS];
    uint shifts[CHUNK_ENTRIES];
    uint rows[SUBGROUP_SIZE];
    uint columns[CHUNK_PRODUCTS];
} count_room;

static inline uint count_chunks(const subgroup sg, const factors in, LOCAL count_room *room,
                                const sheaf all_rows)
{
    sheaf rows = all_rows;
    const stage staged = {room->lasts, room->shifts, 0, room->rows, room->columns, 0};
    uint count = 0;
    WHILE_TOGETHER (rows.waiting != 0) {
        const chunk cut = cut_chunk(sg, &rows);
        const key_lane own = form_crews(sg, staged, rows, cut);
        uint keys[KEYS];
        sort_chunk(sg, in, staged, cut, own, keys);
        const uint columns = popcount(column_ends(sg, own, keys));
        const uint through = subgroup_scan(sg, columns);
        const uint found = subgroup_shuffle(sg, through, (cut.through >> 16) - 1) -
                           subgroup_shuffle(sg, through - columns, (cut.through - rows.own) >> 16);
        count = in_chunk(cut) ? found : count;
    }
    return count;
}
