#include "study/splits-file.h"

#include "core/file.h"
#include "core/json.h"
#include "core/memory.h"
#include "core/zip.h"

#define DESCRIPTION "splits.json"
#define MAX_DESCRIPTION_BYTES ((gsize)64 << 20)
#define MAX_BLOCK_BYTES ((gsize)1 << 30)

enum { NUMBERS, LINES, KEYS, TARGETS, PARTS, N_BLOCKS };
static const char *const block_names[] = {"rows.bin", "lines.bin", "keys.bin", "targets.bin",
                                          "parts.bin"};

static char *splits_path(const char *folder, int dataset) {
  return g_strdup_printf("%s/splits-d%d.zip", folder, dataset + 1);
}

static gsize block_size(int block, gsize n_rows, gsize n_targets, gsize n_trials) {
  return n_rows * (block == PARTS     ? n_trials
                   : block == TARGETS ? n_targets * sizeof(double)
                                      : sizeof(int));
}

static GPtrArray *target_columns(const CasProblem *problem) {
  GPtrArray *columns = g_ptr_array_new();
  for (int c = 0; c < (int)problem->table->columns->len; c++)
    if (problem->roles[c] == CAS_ROLE_TARGET)
      g_ptr_array_add(columns, cas_table_column(problem->table, c));
  if (problem->task == CAS_TASK_CLASSIFICATION)
    g_ptr_array_set_size(columns, 1);
  return columns;
}

static GBytes *describe(const CasStudyData *data, const GArray *rows, const GPtrArray *targets) {
  const CasProblem *problem = data->problem;
  g_autoptr(JsonBuilder) json = json_builder_new();
  cas_json_begin_object(json, NULL);
  cas_json_add_text(json, "content", data->content);
  cas_json_add_int(json, "rows", rows->len);
  cas_json_add_text(json, "keys", problem->groups ? "group" : problem->moments ? "time" : "none");
  cas_json_add_texts(json, "classes", problem->classes);
  cas_json_begin_array(json, "targets");
  for (guint t = 0; t < targets->len; t++)
    cas_json_add_text(json, NULL, ((const CasColumn *)targets->pdata[t])->name);
  json_builder_end_array(json);
  json_builder_end_object(json);
  char *text = cas_json_to_text(json, FALSE);
  return g_bytes_new_take(text, strlen(text));
}

static void fill_rows(const CasProblem *problem, const GArray *rows, const GPtrArray *targets,
                      void *const *blocks) {
  const int *keys = problem->groups ? problem->groups : problem->moments;
  const GArray *lines = problem->table->lines;
  double *target = blocks[TARGETS];
  for (guint i = 0; i < rows->len; i++) {
    int row = g_array_index(rows, int, i);
    ((int *)blocks[NUMBERS])[i] = row + 1;
    ((int *)blocks[LINES])[i] = lines ? g_array_index(lines, int, row) : 0;
    ((int *)blocks[KEYS])[i] = keys ? keys[row] : 0;
    for (guint t = 0; t < targets->len; t++)
      *target++ = problem->task == CAS_TASK_CLASSIFICATION
                      ? cas_problem_class(problem, row)
                      : cas_column_value(targets->pdata[t], row);
  }
}

static void fill_parts(const CasStudyPlan *plan, int dataset, const GArray *rows, guint8 *parts) {
  const CasProblem *problem = cas_plan_data(plan, dataset)->problem;
  g_autofree guint8 *part_of = g_new(guint8, problem->table->n_rows);
  for (int trial = 0; trial < cas_plan_trials(plan, dataset); trial++) {
    g_autoptr(CasSplit) split = cas_plan_split(plan, dataset, trial);
    memset(part_of, CAS_N_PARTS, problem->table->n_rows);
    for (int part = 0; part < CAS_N_PARTS; part++)
      for (guint i = 0; i < split->rows[part]->len; i++)
        part_of[g_array_index(split->rows[part], int, i)] = (guint8)part;
    for (guint i = 0; i < rows->len; i++)
      *parts++ = part_of[g_array_index(rows, int, i)];
  }
}

static int ascending(gconstpointer a, gconstpointer b) {
  return *(const int *)a - *(const int *)b;
}

/* In the order of the file, which the steps of sequences need not have. */
static GArray *listed_rows(const CasProblem *problem) {
  g_autoptr(GArray) counted = cas_counted_rows(problem, problem->rows);
  GArray *rows = g_array_copy(counted);
  g_array_sort(rows, ascending);
  return rows;
}

/* Splits that are past the limit are left out: the study itself does not need them. */
static gboolean save(const CasStudyPlan *plan, int dataset, const char *path, GError **error) {
  const CasStudyData *data = cas_plan_data(plan, dataset);
  g_autoptr(GPtrArray) targets = target_columns(data->problem);
  g_autoptr(GArray) rows = listed_rows(data->problem);
  g_autoptr(GBytes) description = describe(data, rows, targets);
  g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  CasZipEntry entries[N_BLOCKS + 1] = {{DESCRIPTION, description}};
  void *blocks[N_BLOCKS];
  for (int block = 0; block < N_BLOCKS; block++) {
    gsize size = block_size(block, rows->len, targets->len, cas_plan_trials(plan, dataset));
    if (size > MAX_BLOCK_BYTES || !cas_memory_require(2.0 * (double)size, NULL))
      return TRUE;
    blocks[block] = g_malloc(size);
    entries[block + 1] = (CasZipEntry){block_names[block], g_bytes_new_take(blocks[block], size)};
    g_ptr_array_add(owned, entries[block + 1].bytes);
  }
  fill_rows(data->problem, rows, targets, blocks);
  fill_parts(plan, dataset, rows, blocks[PARTS]);
  g_autoptr(GBytes) zip = cas_zip_pack(entries, G_N_ELEMENTS(entries), error);
  return zip && cas_file_write(path, g_bytes_get_data(zip, NULL), g_bytes_get_size(zip), error);
}

static gboolean keeps_splits(const CasStudyPlan *plan) {
  return cas_plan_kind(plan) == CAS_STUDY_COMPARISON && !plan->paper;
}

gboolean cas_study_splits_save(const CasStudyPlan *plan, const char *folder, GError **error) {
  for (int dataset = 0; keeps_splits(plan) && dataset < (int)plan->datasets->len; dataset++) {
    g_autofree char *path = splits_path(folder, dataset);
    if (cas_plan_data(plan, dataset)->problem && !g_file_test(path, G_FILE_TEST_EXISTS) &&
        !save(plan, dataset, path, error))
      return FALSE;
  }
  return TRUE;
}

gboolean cas_study_has_splits(const CasStudyPlan *plan, const char *folder) {
  for (int dataset = 0; dataset < (int)plan->datasets->len; dataset++) {
    g_autofree char *path = splits_path(folder, dataset);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
      return FALSE;
  }
  return keeps_splits(plan);
}

static GPtrArray *read_names(CasJsonReader *json, JsonObject *root, const char *name) {
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  for (int i = 0; i < cas_json_length(json, root, name); i++)
    g_ptr_array_add(names, g_strdup(cas_json_text_item(json, root, name, i)));
  return names;
}

static gboolean read_description(CasSavedSplits *splits, const CasStudyData *data, GBytes *zip) {
  static const char *const keys[] = {"none", "group", "time", NULL};
  g_autoptr(GBytes) text = cas_zip_extract(zip, DESCRIPTION, MAX_DESCRIPTION_BYTES, NULL);
  g_autoptr(JsonParser) parser = text ? cas_json_parse(text, NULL) : NULL;
  JsonObject *root = parser ? cas_json_root(parser) : NULL;
  CasJsonReader json = {NULL};
  splits->n_rows = cas_json_int(&json, root, "rows", 1, CAS_MAX_ROWS);
  splits->has_groups = cas_json_choice(&json, root, "keys", keys) == 1;
  splits->has_moments = cas_json_choice(&json, root, "keys", keys) == 2;
  splits->classes = read_names(&json, root, "classes");
  splits->target_names = read_names(&json, root, "targets");
  gboolean has_classes = data->task == CAS_TASK_CLASSIFICATION;
  return g_str_equal(cas_json_text(&json, root, "content"), data->content) && !json.bad_member &&
         has_classes == (splits->classes->len > 0) &&
         (has_classes ? splits->target_names->len == 1 : splits->target_names->len > 0);
}

static gboolean read_blocks(CasSavedSplits *splits, int n_trials, GBytes *zip) {
  const void *blocks[N_BLOCKS];
  for (int block = 0; block < N_BLOCKS; block++) {
    gsize size = block_size(block, splits->n_rows, splits->target_names->len, n_trials);
    GBytes *bytes =
        size <= MAX_BLOCK_BYTES ? cas_zip_extract(zip, block_names[block], size, NULL) : NULL;
    if (bytes)
      g_ptr_array_add(splits->blocks, bytes);
    if (!bytes || g_bytes_get_size(bytes) != size)
      return FALSE;
    blocks[block] = g_bytes_get_data(bytes, NULL);
  }
  splits->numbers = blocks[NUMBERS];
  splits->lines = blocks[LINES];
  splits->keys = blocks[KEYS];
  splits->targets = blocks[TARGETS];
  splits->parts = blocks[PARTS];
  guint n_classes = splits->classes->len;
  for (int i = 0; i < splits->n_rows; i++)
    if (splits->numbers[i] <= (i > 0 ? splits->numbers[i - 1] : 0) || splits->keys[i] < 0 ||
        splits->keys[i] >= CAS_MAX_ROWS ||
        (n_classes > 0 && !(splits->targets[i] >= 0 && splits->targets[i] < n_classes)))
      return FALSE;
  return TRUE;
}

CasSavedSplits *cas_saved_splits_load(const CasStudyPlan *plan, const char *folder, int dataset,
                                      GError **error) {
  g_autofree char *path = splits_path(folder, dataset);
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GBytes) zip = g_file_load_bytes(file, NULL, NULL, error);
  if (!zip)
    return NULL;
  g_autoptr(CasSavedSplits) splits = g_new0(CasSavedSplits, 1);
  splits->blocks = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  if (read_description(splits, cas_plan_data(plan, dataset), zip) &&
      read_blocks(splits, cas_plan_trials(plan, dataset), zip))
    return g_steal_pointer(&splits);
  g_autofree char *shown = g_filename_display_name(path);
  cas_error_set(error, CAS_ERROR_RUN_FILE,
                _("%s is damaged. Delete it, and the study’s own command writes it again."), shown);
  return NULL;
}

void cas_saved_splits_free(CasSavedSplits *splits) {
  g_ptr_array_unref(splits->target_names);
  g_ptr_array_unref(splits->classes);
  g_ptr_array_unref(splits->blocks);
  g_free(splits);
}
