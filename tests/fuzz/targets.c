// What a parser accepts must also be fit to use, so each target checks the parser's promises.
#include "targets.h"

#include "support.h"

#include "core/error.h"
#include "driver/cli/cli.h"
#include "driver/plan/sweep.h"
#include "driver/report/claims/claim.h"
#include "driver/results/raw_run.h"
#include "driver/results/stored.h"
#include "driver/study/study.h"
#include "driver/user_kernel/file.h"
#include "driver/user_kernel/translate.h"
#include "interp/formats/grid.h"
#include "interp/formats/positions.h"
#include "scatter/input.h"
#include "spgemm/formats/file.h"

#include <archive.h>
#include <archive_entry.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REQUIRE(promise) ((promise) ? (void)0 : hx_fail("a broken promise: %s", #promise))

// The files of a run's folder stand in one input, with this character between them.
#define FILE_BREAK '\f'
#define MEMBER_BREAK "\n--\n"

static void write_file(const char *path, const void *data, size_t bytes)
{
    unlink(path); // ext4 flushes a file that is truncated and written again
    FILE *file = fopen(path, "we");
    REQUIRE(file && fwrite(data, 1, bytes, file) == bytes && fclose(file) == 0);
}

static const char *beside(hx_arena *arena, const char *path, const char *name)
{
    return hx_format(arena, "%.*s/%s", (int)(strrchr(path, '/') - path), path, name);
}

static void parse_matrix(hx_arena *arena, const char *path)
{
    spgemm_file_recognises(hx_file_open(arena, path));
    spgemm_file_inspect(arena, hx_file_open(arena, path));
    const host_csr matrix = spgemm_file_load(arena, path);
    REQUIRE(matrix.starts[0] == 0 && matrix.starts[matrix.rows] == matrix.nnz);
    for (uint32_t row = 0; matrix.starts[row] < matrix.nnz; row++) {
        for (uint32_t k = matrix.starts[row]; k < matrix.starts[row + 1]; k++) {
            REQUIRE(matrix.columns[k] < matrix.cols);
            REQUIRE(k == matrix.starts[row] || matrix.columns[k - 1] < matrix.columns[k]);
        }
    }
}

static uint32_t check_dataset(hx_arena *arena, const char *path, uint32_t dataset)
{
    const interp_grid grid = interp_grid_read(arena, hx_file_open(arena, path), dataset);
    const size_t count = interp_grid_count(grid.size) * grid.components;
    interp_basis dual;
    REQUIRE(count > 0 && interp_basis_dual(&grid.step, &dual));
    for (size_t i = 0; i < count; i++) {
        REQUIRE(isfinite(grid.samples[i]));
    }
    return grid.datasets;
}

static void parse_grid(hx_arena *arena, const char *path)
{
    const uint32_t datasets = check_dataset(arena, path, 0);
    if (datasets > 1) {
        REQUIRE(check_dataset(arena, path, datasets - 1) == datasets);
    }
}

// The commas of the first line choose the number of coordinates.
static void parse_points(hx_arena *arena, const char *path)
{
    const char *line = hx_file_line(hx_file_open(arena, path));
    uint32_t columns = 1;
    for (; line && *line && columns < 3; line++) {
        columns += *line == ',';
    }
    const interp_positions found = interp_positions_read(arena, hx_file_open(arena, path), columns);
    REQUIRE(found.count > 0 && isfinite(found.at[found.count - 1][columns - 1]));
}

static void parse_items(hx_arena *arena, const char *path)
{
    scatter_input.recognises(hx_file_open(arena, path));
    scatter_input.inspect(arena, hx_file_open(arena, path));
}

static void parse_npy(hx_arena *arena, const char *path)
{
    (interp_grid_recognises(hx_file_open(arena, path)) ? parse_grid : parse_items)(arena, path);
}

// A checksum would stop nearly every changed byte, so the input is the members and not the archive:
// a name, a line end and the bytes of each, with MEMBER_BREAK between them.
static void parse_npz(hx_arena *arena, const char *path)
{
    size_t bytes = 0;
    const char *at = hx_file_peek(hx_file_open(arena, path), &bytes);
    const char *end = at + bytes;
    const char *packed = beside(arena, path, "a.npz");
    unlink(packed);
    struct archive *zip = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    archive_write_set_format_zip(zip);
    archive_write_zip_set_compression_store(zip);
    REQUIRE(archive_write_open_filename(zip, packed) == ARCHIVE_OK);
    for (const char *data; (data = memchr(at, '\n', (size_t)(end - at)));) {
        const int name_bytes = (int)strspn(at, "abcdefghijklmnopqrstuvwxyz_01");
        data++;
        const char *mark = memmem(data, (size_t)(end - data), MEMBER_BREAK, strlen(MEMBER_BREAK));
        const size_t size = (size_t)((mark ? mark : end) - data);
        archive_entry_set_pathname(entry, hx_format(arena, "%.*s.npy", name_bytes, at));
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, (la_int64_t)size);
        REQUIRE(archive_write_header(zip, entry) == ARCHIVE_OK);
        archive_write_data(zip, data, size);
        at = mark ? mark + strlen(MEMBER_BREAK) : end;
    }
    archive_entry_free(entry);
    archive_write_free(zip);
    (spgemm_file_recognises(hx_file_open(arena, packed)) ? parse_matrix : parse_items)(arena,
                                                                                       packed);
}

static const char *unpack_folder(hx_arena *arena, const char *path)
{
    static const char *const names[] = {"run.csv", "samples.csv", "case.csv", "case.curve.csv"};
    size_t bytes = 0;
    const char *at = hx_file_peek(hx_file_open(arena, path), &bytes);
    const char *end = at + bytes;
    for (size_t i = 0; i < HX_COUNT(names); i++) {
        const char *mark = memchr(at, FILE_BREAK, (size_t)(end - at));
        write_file(beside(arena, path, names[i]), at, (size_t)((mark ? mark : end) - at));
        at = mark ? mark + 1 : end;
    }
    return beside(arena, path, ".");
}

// The reader of --resume and merge.
static void parse_raw_run(hx_arena *arena, const char *path)
{
    raw_run raw = raw_run_open(arena, unpack_folder(arena, path));
    raw_run_read_rows(arena, &raw);
    for (const raw_case *each = raw.cases; each < raw.cases + raw.case_count; each++) {
        for (size_t i = 0; i < each->row_count; i++) {
            const span line = each->rows[i].lines[0];
            REQUIRE(line.length > 0 && line.text[line.length - 1] == '\n');
        }
    }
}

static void parse_results(hx_arena *arena, const char *path)
{
    const stored_run run = stored_read(arena, unpack_folder(arena, path));
    for (size_t i = 0; run.case_count > 0 && i < run.cases->row_count; i++) {
        const stored_row *row = &run.cases->rows[i];
        REQUIRE(row->sample_count == 0 || stored_number(row, "time_s") > 0);
        for (size_t k = 0; k < row->sample_count; k++) {
            REQUIRE(row->samples[k] >= 0 && isfinite(row->samples[k]));
        }
    }
    const request asked = {.words = {(const char *[]){"compare", run.folder, run.folder}, 3},
                           .threshold = DEFAULT_THRESHOLD,
                           .strict = true};
    REQUIRE(command_compare(arena, NULL, &asked) == EXIT_FINE);
}

static const hx_table *some_rows(void)
{
    static const hx_table *rows;
    if (!rows) {
        rows = test_csv(test_file("rows.csv", "case,backend,device,variant,bins,status,rate\n"
                                              "scatter,cuda,a,atomic,8,ok,2.5\n"
                                              "scatter,opencl,a,private,8,failed,\n"
                                              "scatter,cpu,,serial,64,ok,1e9\n"));
    }
    return rows;
}

// Advice has the same syntax, conditions and expressions as claims.
static void parse_claims(hx_arena *arena, const char *path)
{
    const catalog known = catalog_open(arena, &(strings){0});
    claim_list claims = {0};
    claims_read(arena, &known, path, &claims);
    for (size_t i = 0; i < claims.count; i++) {
        const claim *each = &claims.items[i];
        REQUIRE(each->expected.low <= each->expected.high);
        for (size_t row = 0; row < hx_table_rows(some_rows()); row++) {
            query_matches(arena, some_rows(), row, each->asked.conditions);
            query_evaluate(arena, some_rows(), row, each->asked.expression);
        }
    }
}

// A case's name, and then a value of --set on each line. Each case validates its own points.
static void parse_sets(hx_arena *arena, const char *path)
{
    hx_file *file = hx_file_open(arena, path);
    const catalog known = catalog_open(arena, &(strings){0});
    const char *line = hx_file_line(file);
    const hx_case *study = catalog_find(arena, &known, line ? line : "");
    request asked = {0};
    while ((line = hx_file_line(file))) {
        strings_add(arena, &asked.sets, hx_format(arena, "%s", line));
    }
    sweep_check_sets(arena, &(catalog){.cases = &study, .count = 1}, &asked.sets);
    REQUIRE(sweep_points(arena, study, &asked, NULL, &(preset){.name = "quick"}, &(input_files){0})
                .count > 0);
}

static size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; *text; text++) {
        count += *text == '\n';
    }
    return count;
}

// The words of a --kernel file. Its includes are not followed, since they may name any path.
static void parse_kernel(hx_arena *arena, const char *path)
{
    size_t bytes = 0;
    const char *text = hx_file_peek(hx_file_open(arena, path), &bytes);
    const user_file file = {.path = path, .text = text, .words = tokens_split(arena, text)};
    REQUIRE(strcmp(tokens_join(arena, &file.words), text) == 0);
    user_file_declares(&file, "scatter");
    user_file_fixes_group(&file, "scatter");
    user_file_locate(arena, &file, "scatter");
    user_file_locate(arena, &file, "GROUPS");
    translate_for_cuda(arena, &file.words);
    REQUIRE(count_lines(tokens_join(arena, &file.words)) == count_lines(text));
}

// A study, FILE_BREAK, and the text of both k.cl and k.cu. It may also name a.npy. A slash must
// stand before a blank, so that no path leads out of the folder.
static void parse_study(hx_arena *arena, const char *path)
{
    size_t bytes = 0;
    char *text = hx_format(arena, "%s", hx_file_peek(hx_file_open(arena, path), &bytes));
    for (const char *slash = text; (slash = strchr(slash, '/')); slash++) {
        if (slash[1] != ' ') {
            hx_reject("a path");
        }
    }
    const char *study = strsep(&text, (char[]){FILE_BREAK, '\0'});
    const char *kernels = text ? text : "";
    const char *ini = beside(arena, path, "a.ini");
    write_file(ini, study, strlen(study));
    write_file(beside(arena, path, "k.cl"), kernels, strlen(kernels));
    write_file(beside(arena, path, "k.cu"), kernels, strlen(kernels));
    FILE *array = fopen(beside(arena, path, "a.npy"), "we");
    REQUIRE(array);
    hx_npy_write(array,
                 &(hx_npy){2, {2, 3}, 6, 'f', sizeof(float), .data = (const void *)(float[6]){0}});
    REQUIRE(fclose(array) == 0);

    catalog known = {0};
    request asked = {.words = {&ini, 1}};
    study_add_files(arena, &known, &asked);
    REQUIRE(known.count == 1 && known.cases[0]->variants->name);
    REQUIRE(sweep_points(arena, known.cases[0], &asked, NULL, &(preset){.name = "quick"},
                         &(input_files){0})
                .count > 0);
    REQUIRE(sweep_battery(arena, known.cases[0], 1).count > 1);
    REQUIRE(study_template(arena, user_file_read(arena, beside(arena, path, "k.cl")), "k.cl")[0]);
}

const fuzz_target fuzz_targets[] = {
    {"market", "a.mtx", parse_matrix},
    {"cube", "a.cube", parse_grid},
    {"dx", "a.dx", parse_grid},
    {"xsf", "a.xsf", parse_grid},
    {"npy", "a.npy", parse_npy},
    {"items", "a.tsv", parse_items},
    {"results", "folder", parse_results},
    {"claims", "a.ini", parse_claims},
    {"sets", "sets", parse_sets},
    {"raw-run", "folder", parse_raw_run},
    {"kernel", "a.cl", parse_kernel},
    {"study", "study", parse_study},
    {"edges", "a.txt", parse_matrix},
    {"npz", "members", parse_npz},
    {"vasp", "CHGCAR", parse_grid},
    {"mrc", "a.mrc", parse_grid},
    {"lut", "a.cube", parse_grid},
    {"points", "a.csv", parse_points},
    {0},
};

typedef struct attempt {
    const fuzz_target *target;
    hx_arena *arena;
    const char *path;
} attempt;

static void parse(void *argument)
{
    const attempt *self = argument;
    self->target->parse(self->arena, self->path);
}

bool fuzz_run(const fuzz_target *target, const void *data, size_t bytes)
{
    static const char *scratch;
    scratch = scratch ? scratch : test_path("");
    hx_arena *arena = hx_arena_new(NULL);
    attempt self = {target, arena, beside(arena, scratch, target->file)};
    write_file(self.path, data, bytes);
    error caught;
    const bool raised = error_catch(parse, &self, &caught);
    if (raised && caught.kind != ERROR_REJECT) {
        fprintf(stderr, "%s: %s\n", target->name, caught.message);
        abort();
    }
    hx_arena_free(arena);
    return !raised;
}
