// Runs: neighbouring nodes of one list, where a subgroup's lanes have consecutive nodes. Each node
// links to the next, and only the last one pushes.

typedef struct run {
    uint front;
    bool ends_here;
} run;

static inline run run_of(const subgroup sg, const uint list, const uint node)
{
    const uint lane = subgroup_lane();
    const uint before = subgroup_shuffle(sg, list, lane - 1);
    const uint starts = subgroup_ballot(sg, lane == 0 || before != list);
    const run own = {node - clz(starts << (SUBGROUP_SIZE - 1 - lane)),
                     lane == SUBGROUP_SIZE - 1 || (starts >> lane & 2) != 0};
    return own;
}
