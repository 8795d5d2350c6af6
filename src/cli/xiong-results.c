#include "cli/xiong-results.h"

#include "cli/cli.h"
#include "core/file.h"
#include "figures/export.h"

/* The names and figures are the paper's, so they stay in English. */
static const struct {
  const char *model;
  double accuracy;
  const char *method;
  double seconds;
} published[CAS_XIONG_N_MODELS] = {
    {"fully-connected network", 5.85, "Original", 149.73},
    {"CasCor", 11.85, "CasCor", 37.56},
    {"CasCor + single-layer auto-encoder", 10.21, "CasCor + single-layer auto-encoder", 35.24},
    {"CasCor + three-layer auto-encoder", 10.06, "CasCor + three-layer auto-encoder", 35.32},
};

static const struct {
  int number;
  CasXiongModel model;
  const char *kind;
} figures[] = {{4, CAS_XIONG_CASCOR, "accuracy-by-units"},
               {5, CAS_XIONG_CASCOR, "loss-by-units"},
               {6, CAS_XIONG_ONE_LAYER, "accuracy-by-units"},
               {7, CAS_XIONG_THREE_LAYERS, "accuracy-by-units"}};

static double accuracy_of(const CasRun *run) {
  return cas_setup_score(run->setup, &cas_run_last_frame(run)->event.measures, CAS_TEST);
}

static int units_of(const CasRun *run) {
  return cas_network_hidden_units(cas_run_last_frame(run)->event.network);
}

static void append_number(GString *text, double value, const char *after) {
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%.2f", value));
  g_string_append(text, after);
}

/* The same rows serve CSV and Markdown. */
static void append_rows(GString *text, const CasXiongResults *results, int table, gboolean csv) {
  const char *between = csv ? "," : " | ";
  for (int model = 0; model < CAS_XIONG_N_MODELS; model++) {
    const CasRun *run = results->runs[model];
    g_string_append_printf(text, "%s%s%s", csv ? "" : "| ",
                           table == 1 ? published[model].model : published[model].method, between);
    if (table == 1)
      g_string_append_printf(text, "%d%s", units_of(run), between);
    append_number(text, table == 1 ? accuracy_of(run) : results->seconds[model], between);
    append_number(text, table == 1 ? published[model].accuracy : published[model].seconds,
                  csv ? "\n" : " |\n");
  }
}

static char *describe(const CasXiongResults *results) {
  const CasSetup *setup = results->runs[CAS_XIONG_CASCOR]->setup;
  GString *text = g_string_new(NULL);
  g_string_append_printf(text, _("# Xiong’s experiment on %s\n\n"), setup->data_name);
  g_string_append_printf(text,
                         _("%d training, %d validation and %d test rows; %u inputs; %u classes; "
                           "seed %lld; %s.\n"),
                         setup->n_rows[CAS_TRAIN], setup->n_rows[CAS_VALIDATION],
                         setup->n_rows[CAS_TEST], setup->encoding->inputs->len,
                         setup->encoding->classes->len, (long long)setup->seed, setup->device_name);
  g_string_append(text, _("The published figures are for Vehicle-X’s features on a TITAN X.\n"));
  if (results->is_altered)
    g_string_append(text,
                    _("This run was shortened or altered, so it is not the paper’s protocol.\n"));
  g_string_append(text, _("\n## Table 1: test accuracy (%)\n\n"
                          "| Model | Hidden units kept | Here | Published |\n"));
  g_string_append(text, "|---|--:|--:|--:|\n");
  append_rows(text, results, 1, FALSE);
  g_string_append_printf(text,
                         _("\n## Table 2: seconds for %d epochs at %d hidden units\n\n"
                           "| Method | Here | Published (200 units) |\n"),
                         CAS_XIONG_TIMED_EPOCHS, cas_settings_int(setup->settings, "max-hidden"));
  g_string_append(text, "|---|--:|--:|\n");
  append_rows(text, results, 2, FALSE);
  return g_string_free(text, FALSE);
}

static gboolean write_text(const char *folder, const char *name, const char *text, GError **error) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  return cas_file_write(path, text, strlen(text), error);
}

static gboolean write_figure(const CasRun *run, const char *kind, const char *folder,
                             const char *stem, GError **error) {
  static const char *const extensions[] = {"svg", "pdf", "png"};
  CasScene scene = cas_scene_new(run);
  scene.linear_loss = TRUE;
  for (gsize i = 0; i < G_N_ELEMENTS(extensions); i++) {
    g_autofree char *path = g_strdup_printf("%s/%s.%s", folder, stem, extensions[i]);
    if (!cas_figure_export(cas_figure_find(kind, NULL), &scene, path, error))
      return FALSE;
  }
  return TRUE;
}

static void print_json(const CasXiongResults *results) {
  g_autoptr(JsonBuilder) json = json_builder_new();
  cas_json_begin_object(json, NULL);
  cas_json_add_flag(json, "altered", results->is_altered);
  cas_json_begin_array(json, "table_1");
  for (int model = 0; model < CAS_XIONG_N_MODELS; model++) {
    cas_json_begin_object(json, NULL);
    cas_json_add_text(json, "model", published[model].model);
    cas_json_add_int(json, "hidden_units", units_of(results->runs[model]));
    cas_json_add_real(json, "test_accuracy_percent", accuracy_of(results->runs[model]));
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  cas_json_begin_array(json, "table_2");
  for (int model = 0; model < CAS_XIONG_N_MODELS; model++) {
    cas_json_begin_object(json, NULL);
    cas_json_add_text(json, "method", published[model].method);
    cas_json_add_real(json, "seconds", results->seconds[model]);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  cas_cli_print_json(json);
}

gboolean cas_xiong_write(const CasXiongResults *results, const char *folder, gboolean as_json,
                         GError **error) {
  g_autoptr(GString) first =
      g_string_new("model,hidden_units,test_accuracy_percent,published_percent\n");
  g_autoptr(GString) second = g_string_new("method,seconds,published_seconds\n");
  append_rows(first, results, 1, TRUE);
  append_rows(second, results, 2, TRUE);
  g_autofree char *text = describe(results);
  gboolean written = write_text(folder, "table-1.csv", first->str, error) &&
                     write_text(folder, "table-2.csv", second->str, error) &&
                     write_text(folder, "tables.md", text, error) &&
                     write_figure(results->runs[CAS_XIONG_ONE_LAYER], "reconstruction", folder,
                                  "reconstruction-one-layer", error) &&
                     write_figure(results->runs[CAS_XIONG_THREE_LAYERS], "reconstruction", folder,
                                  "reconstruction-three-layers", error);
  for (gsize i = 0; written && i < G_N_ELEMENTS(figures); i++) {
    g_autofree char *stem = g_strdup_printf("figure-%d", figures[i].number);
    written = write_figure(results->runs[figures[i].model], figures[i].kind, folder, stem, error);
  }
  if (written && as_json)
    print_json(results);
  else if (written)
    g_print("%s", text);
  return written;
}
