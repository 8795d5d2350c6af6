#include "study/kept.h"
#include "cli/cli.h"

typedef struct {
  gboolean as_json;
} Arguments;

static const CasOption options[] = {
    {"json", 0, G_OPTION_ARG_NONE, offsetof(Arguments, as_json), N_("Print one JSON object"), NULL},
    {0},
};

static void print_json(const GPtrArray *studies) {
  static const char *const kinds[] = {"comparison", "race", "sweep", "learning-curve"};
  g_autoptr(JsonBuilder) json = json_builder_new();
  cas_json_begin_object(json, NULL);
  cas_json_begin_array(json, "studies");
  for (guint i = 0; i < studies->len; i++) {
    const CasKeptStudy *kept = studies->pdata[i];
    g_autofree char *folder = g_filename_display_name(kept->folder);
    g_autofree char *started = g_date_time_format_iso8601(kept->started);
    cas_json_begin_object(json, NULL);
    cas_json_add_text(json, "name", kept->name);
    cas_json_add_text(json, "data", kept->data);
    cas_json_add_text(json, "kind", kinds[kept->kind]);
    cas_json_add_text(json, "started", started);
    cas_json_add_int(json, "done", kept->n_done);
    cas_json_add_int(json, "runs", kept->n_jobs);
    cas_json_add_text(json, "folder", folder);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  cas_cli_print_json(json);
}

static gboolean run(const CasCall *call, G_GNUC_UNUSED GError **error) {
  g_autoptr(GPtrArray) studies = cas_kept_studies();
  if (((Arguments *)call->arguments)->as_json) {
    print_json(studies);
    return TRUE;
  }
  if (studies->len == 0)
    g_print(_("The window has kept no studies yet.\n"));
  for (guint i = 0; i < studies->len; i++) {
    const CasKeptStudy *kept = studies->pdata[i];
    g_autofree char *folder = g_filename_display_name(kept->folder);
    g_autofree char *started = g_date_time_format(kept->started, "%F %R");
    g_autofree char *done = g_strdup_printf(_("%d of %d runs"), kept->n_done, kept->n_jobs);
    g_print("%s  %s · %s · %s · %s\n  %s\n", started, cas_study_kind_label(kept->kind), kept->data,
            kept->name, done, folder);
  }
  return TRUE;
}

const CasCommand cas_command_studies = {
    .name = "studies",
    .brief = N_("List the studies that the window has kept"),
    .summary = N_("List the studies that the window has kept, the newest first."),
    .operands = CAS_NO_OPERAND,
    .size = sizeof(Arguments),
    .options = {{options, 0}},
    .run = run,
};
