#include "core/error.h"
#include "core/file.h"
#include "study/papers/xiong.h"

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

CasXiongRow cas_xiong_row(const CasXiongResults *results, CasXiongModel model) {
  const CasRun *run = results->runs[model];
  const CasEvent *kept = &cas_run_last_frame(run)->event;
  return (CasXiongRow){published[model].model,
                       cas_network_hidden_units(kept->network),
                       cas_setup_score(run->setup, &kept->measures, CAS_TEST),
                       published[model].accuracy,
                       published[model].method,
                       results->seconds[model],
                       published[model].seconds};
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
    CasXiongRow row = cas_xiong_row(results, model);
    g_string_append_printf(text, "%s%s%s", csv ? "" : "| ", table == 1 ? row.model : row.method,
                           between);
    if (table == 1)
      g_string_append_printf(text, "%d%s", row.hidden_units, between);
    append_number(text, table == 1 ? row.accuracy : row.seconds, between);
    append_number(text, table == 1 ? row.published_accuracy : row.published_seconds,
                  csv ? "\n" : " |\n");
  }
}

char *cas_xiong_describe(const CasXiongResults *results) {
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

gboolean cas_xiong_write_tables(const CasXiongResults *results, const char *folder,
                                GError **error) {
  g_autoptr(GString) first =
      g_string_new("model,hidden_units,test_accuracy_percent,published_percent\n");
  g_autoptr(GString) second = g_string_new("method,seconds,published_seconds\n");
  append_rows(first, results, 1, TRUE);
  append_rows(second, results, 2, TRUE);
  g_autofree char *text = cas_xiong_describe(results);
  return write_text(folder, "table-1.csv", first->str, error) &&
         write_text(folder, "table-2.csv", second->str, error) &&
         write_text(folder, "tables.md", text, error);
}
