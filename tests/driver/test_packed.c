// Compressed files and archives: whole ones are read, and damage anywhere in one is refused.
#include "support.h"

#include "core/list.h"
#include "driver/base/file.h"
#include "driver/base/host.h"

#include <string.h>

#define FOLDER "mkdir m; seq 2 >m/m.mtx; seq 9 >m/m_b.mtx; "
// A reader of OpenDX stops at `end`.
#define FIELD_AND_MORE                                                                             \
    "(echo object 1 class gridpositions counts 2 2 2; echo object 2 class array items 8 data "     \
    "follows; seq 8; echo end; seq 50000)"

// Runs the commands in a new folder, and returns the path of `name` there.
static const char *made_by(const char *name, const char *commands)
{
    const char *path = test_path(name);
    const test_run run = test_shell("cd \"$(dirname '%s')\" && %s", path, commands);
    assert_status(&run, 0);
    return path;
}

typedef struct reading {
    hx_arena *arena;
    const char *path;
    builder text;
} reading;

static void add_lines(builder *text, hx_file *file)
{
    for (const char *line; (line = hx_file_line(file));) {
        builder_add(text, line);
        builder_add(text, "|");
    }
}

// As the driver does it. Of an archive with members, only the first is read.
static void read_lines(void *argument)
{
    reading *self = argument;
    hx_file *file = hx_file_open(self->arena, self->path);
    const bool npz = hx_file_has_extension(file, ".npz") && hx_file_members(file) > 0;
    add_lines(&self->text, npz ? hx_file_open_member(self->arena, file, 0) : file);
    file_check_whole(self->arena, self->path);
}

// The file's lines, or the cause of its refusal.
static const char *outcome(const char *path)
{
    reading self = {hx_arena_new(NULL), path, {.arena = test_arena()}};
    builder_add(&self.text, "");
    const char *cause = test_raised(read_lines, &self);
    hx_arena_free(self.arena);
    return cause ? cause : self.text.text;
}

static const char *const recipes[][2] = {
    {"m.mtx.gz", "seq 2 | gzip >m.mtx.gz"},
    {"m.mtx.BZ2", "seq 2 | bzip2 >m.mtx.BZ2"},
    {"m.mtx.xz", "seq 2 | xz >m.mtx.xz"},
    {"m.mtx.zst", "seq 2 | zstd -q >m.mtx.zst"},
    {"m.mtx.gz", "for i in 1 2; do echo $i | gzip; : | gzip; done >m.mtx.gz"},
    {"m.mtx.bz2", "for i in 1 2; do echo $i | bzip2; done >m.mtx.bz2"},
    {"m.mtx.xz", "for i in 1 2; do echo $i | xz; done >m.mtx.xz"},
    {"m.mtx.zst", "for i in 1 2; do echo $i | zstd -q; done >m.mtx.zst"},
    {"m.mtx.gz", "(seq 2 | gzip; head -c 9 /dev/zero) >m.mtx.gz"},
    {"m.mtx.bz2", "(seq 2 | bzip2; head -c 9 /dev/zero) >m.mtx.bz2"},
    {"m.mtx.gz", "seq 2 | gzip | gzip >m.mtx.gz"},
    {"x.tgz", "seq 2 >m.mtx; tar czf x.tgz m.mtx"},
    {"x.tar.gz", FOLDER "tar czf x.tar.gz m/m_b.mtx m/m.mtx"},
    {"x.tar.xz", FOLDER "tar cJf x.tar.xz m/m.mtx m/m_b.mtx"},
    {"x.zip", FOLDER "zip -q x.zip m m/m_b.mtx m/m.mtx"},
    {"x.zip", "seq 2 >m.mtx; echo words >Readme.html; zip -q - Readme.html m.mtx | cat >x.zip"},
    {"x.zip", "seq 2 >m.mtx; echo view | tee .DS_Store Thumbs.db >desktop.ini; zip -q x.zip "
              ".DS_Store Thumbs.db m.mtx desktop.ini"},
    {"x.zip.gz", "seq 2 >m.mtx; zip -q x.zip m.mtx; gzip x.zip"},
};

static void packed_files_are_unpacked(void **state)
{
    (void)state;
    for (size_t i = 0; i < HX_COUNT(recipes); i++) {
        const char *path = made_by(recipes[i][0], recipes[i][1]);
        assert_string_equal(outcome(path), "1|2|");
        assert_string_equal(hx_file_name(hx_file_open(test_arena(), path)), "m.mtx");
    }
}

// A copy with one bit of the byte at `offset` changed. A negative offset counts from the end.
static const char *damaged(const char *path, const long offset)
{
    const size_t bytes = host_file_bytes(path);
    unsigned char *data = hx_alloc(test_arena(), bytes, 1);
    FILE *file = fopen(path, "re");
    assert_int_equal(fread(data, 1, bytes, file), bytes);
    fclose(file);
    const size_t at = offset < 0 ? bytes - (size_t)-offset : (size_t)offset;
    data[at] ^= (unsigned char)(1U << at % 8);
    return test_file_bytes(basename(path), data, bytes);
}

// Some bytes, such as a date, are under no checksum and do no harm.
static void no_changed_byte_changes_the_text(void **state)
{
    (void)state;
    for (size_t i = 0; i < HX_COUNT(recipes); i++) {
        const char *path = made_by(recipes[i][0], recipes[i][1]);
        for (long offset = 0; offset < (long)host_file_bytes(path); offset++) {
            const char *copy = damaged(path, offset);
            const char *seen = outcome(copy);
            if (strcmp(seen, "1|2|") != 0 && !strstr(seen, copy)) {
                fail_msg("'%s' with byte %ld changed gave '%s'", recipes[i][1], offset, seen);
            }
        }
    }
}

static void damage_far_behind_the_wanted_bytes_is_found(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        const char *packer; // of a small file that is read and a large one that is not
        long checksum;      // or another byte that only a full reading tests
    } samples[] = {
        {"x.tar.gz", "tar c m/m.mtx m/m_b.mtx | gzip", -5},
        {"x.tar.gz", "tar c m/m.mtx m/m_b.mtx | gzip", -1},
        {"x.tar.gz", "tar c -b 2000 m/m.mtx | gzip", -5},
        {"x.tar.bz2", "tar c m/m.mtx m/m_b.mtx | bzip2", -2},
        {"x.tar.xz", "tar c m/m.mtx m/m_b.mtx | xz", -9},
        {"x.tar.zst", "tar c m/m.mtx m/m_b.mtx | zstd", -1},
        {"x.zip", "zip -q - m/m.mtx m/m_b.mtx", -1000},
        {"x.zip", "zip -q0 - m/m_b.mtx m/m.mtx", 1000},
        {"x.npz", "zip -q0 - m/m.mtx m/m_b.mtx", -1000},
    };
    for (size_t i = 0; i < HX_COUNT(samples); i++) {
        const char *name = samples[i].name;
        const char *path =
            made_by(name, hx_format(test_arena(), FOLDER "seq 60000 >m/m_b.mtx; %s >%s",
                                    samples[i].packer, name));
        assert_string_equal(outcome(path), "1|2|");
        assert_contains(outcome(damaged(path, samples[i].checksum)), "may be damaged");
        assert_contains(
            outcome(made_by(name, hx_format(test_arena(), "head -c -3 '%s' >%s", path, name))),
            "may be damaged or cut off");
    }
}

static void a_reader_that_stops_early_does_not_hide_damage(void **state)
{
    (void)state;
    const char *path = made_by("a.dx.gz", FIELD_AND_MORE " | gzip >a.dx.gz");
    test_run run = test_shell("$HARNESS inspect '%s'", path);
    assert_status(&run, 0);
    path = damaged(path, -5);
    run = test_shell("$HARNESS inspect '%s'", path);
    assert_status(&run, 2);
    assert_contains(run.err, "its checksum is wrong");
    run = test_cases("interp --input '%s'", path);
    assert_status(&run, 2);
    assert_contains(hx_table_text(test_table(&run, "interp.csv"), 0, "detail"),
                    "its checksum is wrong");
}

static void damage_is_named_before_the_nonsense_that_it_causes(void **state)
{
    (void)state;
    const char *path = made_by("a.mtx.gz", "seq 90000 | gzip >a.mtx.gz");
    const test_run run = test_shell("$HARNESS inspect '%s'", damaged(path, -5));
    assert_status(&run, 2);
    assert_contains(run.err, "its checksum is wrong");
}

static void a_zip_archive_gives_its_members(void **state)
{
    (void)state;
    hx_arena *arena = test_arena();
    const char *path = made_by("a.npz", FOLDER "seq 3 >größe; : >._a; "
                                               "zip -q a.npz m m/m.mtx ._a größe");
    const hx_file *archive = hx_file_open(arena, path);
    assert_string_equal(hx_file_name(archive), "a.npz");
    assert_int_equal(hx_file_members(archive), 2);
    assert_string_equal(hx_file_member_path(archive, 0), "m/m.mtx");
    hx_file *second = hx_file_open_member(arena, archive, 1);
    hx_file *first = hx_file_open_member(arena, archive, 0);
    assert_string_equal(hx_file_name(first), "m.mtx");
    assert_string_equal(hx_file_name(second), "größe");
    builder text = {.arena = arena};
    add_lines(&text, second);
    add_lines(&text, first);
    assert_string_equal(text.text, "1|2|3|1|2|");
}

static void an_archive_of_konect_gives_its_graph(void **state)
{
    (void)state;
    assert_string_equal(outcome(made_by("g.tar.bz2", "mkdir g; seq 2 >g/out.h; seq 3 >g/meta.h; "
                                                     "seq 4 >g/ent.h; tar cjf g.tar.bz2 g")),
                        "1|2|");
}

static void an_archive_that_stands_for_no_file_is_refused(void **state)
{
    (void)state;
    static const char *const samples[][3] = {
        {"a.tar", "tar cf a.tar a b", "holds 2 files"},
        {"a.zip", "zip -q a.zip a b", "holds 2 files"},
        {"a.xlsx", "zip -q a.xlsx a b", "saved as CSV"},
        {"a.zip", "zip -q -P word a.zip a", "is encrypted"},
    };
    for (size_t i = 0; i < HX_COUNT(samples); i++) {
        const char *commands = hx_format(test_arena(), "seq 2 >a; seq 3 >b; %s", samples[i][1]);
        assert_contains(outcome(made_by(samples[i][0], commands)), samples[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packed_files_are_unpacked),
        cmocka_unit_test(no_changed_byte_changes_the_text),
        cmocka_unit_test(damage_far_behind_the_wanted_bytes_is_found),
        cmocka_unit_test(a_reader_that_stops_early_does_not_hide_damage),
        cmocka_unit_test(damage_is_named_before_the_nonsense_that_it_causes),
        cmocka_unit_test(a_zip_archive_gives_its_members),
        cmocka_unit_test(an_archive_of_konect_gives_its_graph),
        cmocka_unit_test(an_archive_that_stands_for_no_file_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
