#include "tests/fuzz/targets.h"

#include "core/zip.h"
#include "data/encoding.h"
#include "data/load.h"
#include "data/pictures/picture.h"
#include "figures/study/figures.h"
#include "model/export.h"
#include "pretrained/extractor.h"
#include "run/run-file.h"
#include "study/folder.h"
#include "study/outside-scores.h"
#include "study/report/contents.h"

#include <glib/gstdio.h>

#define ENTRY_MARK "\n==> "
#define MAX_ENTRIES 16
#define SAMPLE_STUDY CAS_SOURCE_DIR "/tests/files/v2-study"

/* A few bytes can describe a valid table of millions of cells, which is slow but no fault. */
#define MAX_USED_CELLS 100000

static const char *find(const char *from, const char *end, const char *text) {
  gsize length = strlen(text);
  for (; (gsize)(end - from) >= length; from++)
    if (memcmp(from, text, length) == 0)
      return from;
  return end;
}

static GBytes *pack(const char *bytes, gsize size) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) contents = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  CasZipEntry entries[MAX_ENTRIES];
  const char *end = bytes + size;
  int count = 0;
  for (const char *mark = find(bytes, end, ENTRY_MARK); mark < end && count < MAX_ENTRIES;
       count++) {
    const char *name = mark + strlen(ENTRY_MARK);
    const char *name_end = find(name, end, "\n");
    const char *start = name_end + (name_end < end);
    mark = find(start, end, ENTRY_MARK);
    g_ptr_array_add(names,
                    name < name_end && *name ? g_strndup(name, name_end - name) : g_strdup("-"));
    g_ptr_array_add(contents, g_bytes_new(start, mark - start));
    entries[count] = (CasZipEntry){names->pdata[count], contents->pdata[count]};
  }
  GBytes *zip = cas_zip_pack(entries, count, NULL);
  return zip ? zip : g_bytes_new(bytes, size);
}

static char *write_input(GBytes *input, const char *folder, const char *name) {
  char *path = g_build_filename(folder, name, NULL);
  gsize size = 0;
  const char *bytes = g_bytes_get_data(input, &size);
  /* GLib 2.74 does not truncate a file that it writes in place. */
  (void)g_remove(path);
  if (!g_file_set_contents_full(path, size ? bytes : "", (gssize)size, 0, 0600, NULL))
    g_error("Cannot write %s", path);
  return path;
}

static CasTable *load(GBytes *input, const char *folder, const char *extension, GError **error) {
  g_autofree char *name = g_strconcat("input.", extension, NULL);
  g_autofree char *path = write_input(input, folder, name);
  return cas_table_load(path, &(CasReadOptions){0}, NULL, error);
}

static gboolean read_data(const CasFuzzTarget *target, GBytes *input, const char *folder,
                          GError **error) {
  g_autoptr(CasTable) table = load(input, folder, target->name, error);
  if (!table || (double)table->n_rows * table->columns->len > MAX_USED_CELLS)
    return table != NULL;
  g_autoptr(CasProblem) problem = cas_problem_new(table, &(CasTaskOptions){0}, error);
  g_autoptr(CasSplit) split = problem ? cas_split_new(problem, 1) : NULL;
  g_autoptr(CasEncoding) encoding = NULL;
  g_autoptr(CasDataset) data =
      split ? cas_encode(problem, split, CAS_SCALING_STANDARD, &encoding, error) : NULL;
  return data != NULL;
}

static gboolean read_series(G_GNUC_UNUSED const CasFuzzTarget *target, GBytes *input,
                            const char *folder, GError **error) {
  g_autoptr(CasTable) table = load(input, folder, "csv", error);
  if (!table)
    return FALSE;
  g_free(cas_series_suggest_forecast(table));
  g_autoptr(CasSeriesSet) set = cas_series_from_table(table, &(CasTaskOptions){0}, error);
  if (!set)
    return FALSE;
  g_free(cas_series_describe(set));
  return cas_forecast_check(set, cas_series_usual_horizon(set), error);
}

static gboolean read_picture(G_GNUC_UNUSED const CasFuzzTarget *target, GBytes *input,
                             G_GNUC_UNUSED const char *folder, GError **error) {
  g_autoptr(CasPicture) picture = cas_picture_decode(input, 8, 6, g_bytes_hash(input) % 3, error);
  return picture != NULL;
}

static void draw(const CasFigure *figure, const CasScene *scene) {
  cairo_surface_t *surface = cairo_recording_surface_create(CAIRO_CONTENT_COLOR, NULL);
  cairo_t *cr = cairo_create(surface);
  CasCanvas canvas;
  cas_canvas_init(&canvas, cr, cas_theme(FALSE), 320, 240);
  cas_figure_draw(figure, &canvas, scene);
  cas_canvas_clear(&canvas);
  cairo_destroy(cr);
  cairo_surface_destroy(surface);
}

/* Drawing is slow, so the input's hash picks one figure and one frame. */
static gboolean read_run(G_GNUC_UNUSED const CasFuzzTarget *target, GBytes *input,
                         G_GNUC_UNUSED const char *folder, GError **error) {
  g_autoptr(CasRun) run = cas_run_unpack(input, FALSE, error);
  if (!run)
    return FALSE;
  int n_figures = 1;
  while (cas_figure_at(n_figures))
    n_figures++;
  guint hash = g_bytes_hash(input) >> 4;
  const CasFigure *figure = cas_figure_at((int)(hash % n_figures));
  CasScene scene = cas_scene_new(run);
  scene.frame = (int)(hash / n_figures % run->history.frames->len);
  if (!cas_figure_objection(figure, run->setup))
    draw(figure, &scene);
  g_autoptr(CasModel) model = cas_run_model(run);
  for (int i = 0; cas_model_format_at(i) && cas_model_check_export(model, NULL); i++)
    g_bytes_unref(cas_model_format_at(i)->render(model, CAS_USUAL_PREFIX, NULL));
  if (run->forecast)
    g_free(cas_forecast_to_csv(run->forecast));
  else
    cas_trial_unref(cas_trial_new(run));
  g_autoptr(GBytes) saved = cas_run_pack(run, error);
  return saved != NULL;
}

/* The results are those of the saved sample. */
static gboolean read_study(G_GNUC_UNUSED const CasFuzzTarget *target, GBytes *input,
                           const char *folder, GError **error) {
  g_free(write_input(input, folder, "study.json"));
  g_autofree char *runs = g_build_filename(folder, "runs", NULL);
  g_autoptr(GFile) link = g_file_new_for_path(runs);
  g_file_make_symbolic_link(link, CAS_SOURCE_DIR "/tests/files/v1-study/runs", NULL, NULL);
  g_autoptr(CasStudy) study = cas_study_open(folder, error);
  (void)g_remove(runs);
  if (!study || study->n_jobs > 1000)
    return study != NULL;
  g_autoptr(GPtrArray) tables = cas_study_tables(study, TRUE, NULL);
  for (guint i = 0; i < tables->len; i++)
    g_free(cas_text_table_to_latex(tables->pdata[i]));
  g_free(cas_study_methods(study));
  const CasStudyFigure *figure = cas_study_figure_at((int)(g_bytes_hash(input) % 32));
  if (figure)
    draw(&figure->figure, &(CasScene){.study = study});
  return TRUE;
}

static gboolean score_outside(const char *splits_folder, const char *path, GError **error) {
  g_autoptr(CasStudyPlan) plan = cas_study_plan_load(SAMPLE_STUDY, error);
  g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)cas_trial_unref);
  return plan && cas_score_outside(plan, splits_folder, path, results, NULL, error);
}

static gboolean read_outside(G_GNUC_UNUSED const CasFuzzTarget *target, GBytes *input,
                             const char *folder, GError **error) {
  g_autofree char *path = write_input(input, folder, "results.csv");
  return score_outside(SAMPLE_STUDY, path, error);
}

static gboolean read_splits(G_GNUC_UNUSED const CasFuzzTarget *target, GBytes *input,
                            const char *folder, GError **error) {
  g_free(write_input(input, folder, "splits-d1.zip"));
  return score_outside(folder, CAS_SOURCE_DIR "/tests/fuzz/corpus/outside/seed-predictions", error);
}

/* Whatever is accepted must also run. */
static gboolean read_weights(G_GNUC_UNUSED const CasFuzzTarget *target, GBytes *input,
                             G_GNUC_UNUSED const char *folder, GError **error) {
  g_autoptr(CasResnet) resnet = cas_resnet_parse(input, error);
  g_autoptr(CasExtractor) extractor =
      resnet ? cas_extractor_new(resnet, &(CasExtraction){2, 2, "cpu", 1, 1}, NULL, error) : NULL;
  g_autofree float *features = extractor ? g_new(float, resnet->n_features) : NULL;
  return extractor && cas_extractor_run(extractor, (guint8[12]){0}, 1, features, NULL, NULL, error);
}

static const CasFuzzTarget targets[] = {
    {"picture", read_picture, FALSE},
    {"csv", read_data, FALSE},
    {"arff", read_data, FALSE},
    {"libsvm", read_data, FALSE},
    {"fann", read_data, FALSE},
    {"dt", read_data, FALSE},
    {"npy", read_data, FALSE},
    {"npz", read_data, TRUE},
    {"xlsx", read_data, TRUE},
    {"run", read_run, TRUE},
    {"ods", read_data, TRUE},
    {"xls", read_data, FALSE},
    {"zip", read_data, TRUE},
    {"gz", read_data, FALSE},
    {"tar", read_data, FALSE},
    {"study", read_study, FALSE},
    {"outside", read_outside, FALSE},
    {"splits", read_splits, TRUE},
    {"safetensors", read_weights, FALSE},
    {"ts", read_data, FALSE},
    {"series", read_series, FALSE},
};

const CasFuzzTarget *cas_fuzz_target_at(int index) {
  return index < (int)G_N_ELEMENTS(targets) ? &targets[index] : NULL;
}

/* libgsf warns of the damage that it finds, and GdkPixbuf's loaders do so in several domains. */
static gboolean is_fatal(const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
                         G_GNUC_UNUSED const char *message, gpointer data) {
  if (((const CasFuzzTarget *)data)->read == read_picture)
    return g_strcmp0(domain, G_LOG_DOMAIN) == 0;
  return !domain || !g_str_has_prefix(domain, "libgsf");
}

gboolean cas_fuzz(const CasFuzzTarget *target, const void *bytes, gsize size, const char *folder) {
  g_test_log_set_fatal_handler(is_fatal, (gpointer)target);
  g_autoptr(GBytes) input = target->is_archive ? pack(bytes, size) : g_bytes_new(bytes, size);
  g_autoptr(GError) error = NULL;
  gboolean accepted = target->read(target, input, folder, &error);
  if (accepted ? error != NULL : !error || !g_utf8_validate(error->message, -1, NULL))
    g_error("%s: a message is missing, unasked for, or not UTF-8", target->name);
  return accepted;
}
