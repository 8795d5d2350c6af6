/* The commands `splits` and `import`, by which another tool takes part in a study. */
#include "study/outside.h"
#include "cli/studies.h"
#include "core/file.h"
#include "study/checksums.h"
#include "study/folder.h"

typedef struct {
  char *output;
  char *name;
  gboolean replace;
  gboolean all_metrics;
  gboolean as_json;
} Arguments;

static const CasOption splits_options[] = {
    {"output", 'o', G_OPTION_ARG_FILENAME, offsetof(Arguments, output),
     N_("Write them here, and not to the terminal"), "FILE.csv"},
    {0},
};

static const CasOption import_options[] = {
    {"name", 0, G_OPTION_ARG_STRING, offsetof(Arguments, name),
     N_("What the tables call them (default: the file’s name)"), N_("NAME")},
    {"replace", 0, G_OPTION_ARG_NONE, offsetof(Arguments, replace),
     N_("Replace earlier results of that name"), NULL},
    {"all-metrics", 0, G_OPTION_ARG_NONE, offsetof(Arguments, all_metrics),
     N_("Also print seconds, balanced accuracy and F1"), NULL},
    {"json", 0, G_OPTION_ARG_NONE, offsetof(Arguments, as_json), N_("Print one JSON object"), NULL},
    {0},
};

/* Neither command needs the runs to start with. */
static CasStudy *open_plan(const char *folder, GError **error) {
  g_autoptr(CasStudyPlan) plan = cas_study_plan_load(folder, error);
  return plan ? cas_study_new(plan, folder) : NULL;
}

/* Neither the plan nor a data file is replaced. */
static gboolean check_output(const CasStudy *study, const char *output, GError **error) {
  g_autofree char *plan = g_build_filename(study->folder, CAS_PLAN_FILE, NULL);
  g_autofree char *checksum = cas_file_checksum(output);
  const char *input = plan;
  for (int dataset = 0; checksum && dataset < (int)study->plan->datasets->len; dataset++)
    input = g_strcmp0(checksum, cas_plan_data(study->plan, dataset)->sha256) == 0 ? output : input;
  return cas_cli_check_output(output, input, error);
}

static gboolean write_splits(const CasCall *call, GError **error) {
  const char *output = ((Arguments *)call->arguments)->output;
  g_autoptr(CasStudy) study = open_plan(call->operands[0], error);
  if (!study || (output && !check_output(study, output, error)))
    return FALSE;
  g_autoptr(GBytes) csv = cas_study_splits_csv(study, error);
  if (!csv)
    return FALSE;
  gsize size = 0;
  const char *text = g_bytes_get_data(csv, &size);
  if (!output)
    (void)fwrite(text, 1, size, stdout);
  return !output || cas_file_write(output, text, size, error);
}

static gboolean import(const CasCall *call, GError **error) {
  const Arguments *arguments = call->arguments;
  if (g_strv_length(call->operands) != 2)
    return cas_fail(error, CAS_ERROR_USAGE, _("Name the study’s folder, and a file of results."));
  g_autoptr(CasStudy) study = open_plan(call->operands[0], error);
  g_autoptr(CasStudy) joined =
      study ? cas_study_add_outside(study, call->operands[1], arguments->name, arguments->replace,
                                    NULL, error)
            : NULL;
  if (joined)
    cas_cli_print_study(joined, arguments->as_json, arguments->all_metrics);
  return joined != NULL;
}

const CasCommand cas_command_splits = {
    .name = "splits",
    .brief = N_("Write a study’s splits as CSV, for another tool"),
    .usage = N_("STUDY_DIR"),
    .summary = N_("Write the part that each row has in each trial of a study. Rows count from 1."),
    .operands = CAS_ONE_OPERAND,
    .size = sizeof(Arguments),
    .options = {{splits_options, 0}},
    .run = write_splits,
};

const CasCommand cas_command_import = {
    .name = "import",
    .brief = N_("Add another tool’s results to a study"),
    .usage = N_("STUDY_DIR RESULTS"),
    .summary = N_("Add results on a study’s splits to its tables. The file has the columns "
                  "dataset and trial, and then row and prediction, or error."),
    .operands = CAS_ANY_OPERANDS,
    .size = sizeof(Arguments),
    .options = {{import_options, 0}},
    .run = import,
};
