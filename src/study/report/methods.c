#include "study/report/methods.h"

#include "core/error.h"
#include "pretrained/catalogue.h"
#include "study/notes.h"
#include "study/papers/gedeon.h"
#include "study/report/contents.h"
#include "study/report/ranks.h"
#include "study/wording.h"

#define MAX_NAMED 12

/* That of the first run on the data set; NULL if there is none. */
static const CasEncoding *encoding_of(const CasStudy *study, int dataset) {
  for (int e = 0; e < (int)study->plan->entrants->len; e++) {
    g_autoptr(GPtrArray) setups = cas_study_setups(study, dataset, e);
    if (setups->len > 0)
      return ((const CasSetup *)setups->pdata[0])->encoding;
  }
  return NULL;
}

static char *describe_pictures(const CasPictureFormat *format) {
  const CasImageShape *shape = &format->shape;
  if (!format->features)
    return g_strdup_printf(shape->channels == 1 ? _("the grey pixels of each picture at %d × %d")
                                                : _("the colour pixels of each picture at %d × %d"),
                           shape->width, shape->height);
  const CasPretrained *known = cas_pretrained_find(format->features);
  g_autofree char *file = g_filename_display_basename(format->features);
  return g_strdup_printf(_("the features of each picture by %s"), known ? known->title : file);
}

char *cas_describe_inputs(const CasEncoding *encoding) {
  g_autoptr(GPtrArray) names = cas_sentences_new();
  if (encoding->pictures)
    g_ptr_array_add(names, describe_pictures(encoding->pictures));
  for (int f = encoding->pictures ? encoding->pictures->n_values : 0;
       f < (int)encoding->fields->len; f++)
    g_ptr_array_add(names, g_strdup(cas_encoding_field(encoding, f)->name));
  return cas_join_names(names, MAX_NAMED);
}

char *cas_describe_targets(const CasEncoding *encoding) {
  g_autoptr(GPtrArray) names = cas_sentences_new();
  for (int o = 0; o < (encoding->classes->len > 0 ? 1 : (int)encoding->outputs->len); o++)
    cas_say(names, _("“%s”"), cas_encoding_output(encoding, o)->column);
  return cas_join_names(names, 4);
}

static void describe_rows(GString *text, const CasStudyPlan *plan, const CasStudyData *data) {
  const int *rows = data->n_rows;
  g_string_append_printf(text, _(" had %d training, %d validation and %d test rows"),
                         rows[CAS_TRAIN], rows[CAS_VALIDATION], rows[CAS_TEST]);
  if (plan->folds == CAS_LEAVE_ONE_GROUP_OUT)
    g_string_append_printf(text, _(" in the first of %d folds, each of which left one group out"),
                           data->n_folds);
  else if (plan->folds > 0)
    g_string_append_printf(text, _(" in the first fold of %d-fold cross-validation"),
                           data->n_folds);
  /* A sweep's sentence on its split says what varies. */
  else if (plan->command && plan->n_seeds > 1 && cas_plan_kind(plan) != CAS_STUDY_SWEEP)
    g_string_append(text, data->resampled ? _(", drawn anew for each seed")
                                          : _(", the same for every seed"));
  if (data->is_grouped && !data->split)
    g_string_append(text, _("; no group had rows in two parts"));
  else if (!data->split && data->resampled && data->task == CAS_TASK_CLASSIFICATION)
    g_string_append(text, _(", stratified by class"));
}

char *cas_methods_of_data(const CasStudy *study, int dataset) {
  const CasStudyData *data = cas_plan_data(study->plan, dataset);
  GString *text = g_string_new(NULL);
  g_string_printf(text,
                  data->task == CAS_TASK_REGRESSION ? _("The regression data “%s”")
                                                    : _("The classification data “%s”"),
                  data->name);
  describe_rows(text, study->plan, data);
  g_string_append(text, ". ");
  g_autofree char *description = cas_study_describe_data(data);
  const CasEncoding *encoding = encoding_of(study, dataset);
  g_autofree char *targets = encoding ? cas_describe_targets(encoding) : NULL;
  g_autofree char *inputs = encoding ? cas_describe_inputs(encoding) : NULL;
  if (description)
    g_string_append(text, description);
  else if (targets)
    g_string_append_printf(text, _("The networks predicted %s."), targets);
  if (encoding && encoding->sequences == CAS_SEQUENCES_WHOLE)
    g_string_append(text, _(" Each sequence counts as one row."));
  if (inputs)
    g_string_append_printf(text,
                           g_dngettext(GETTEXT_PACKAGE, " The input is %s.", " The inputs are %s.",
                                       encoding->fields->len),
                           inputs);
  return g_strchomp(g_string_free(text, FALSE));
}

char *cas_describe_checksum(const CasStudyData *data) {
  if (data->sha256)
    return g_strdup_printf(_("SHA-256 of the file: %s"), data->sha256);
  return data->content ? g_strdup_printf(_("SHA-256 of the values: %s"), data->content) : NULL;
}

static char *list_devices(const CasStudy *study) {
  g_autoptr(GPtrArray) devices = g_ptr_array_new();
  for (guint slot = 0; slot < study->trials->len; slot++) {
    const CasTrial *trial = study->trials->pdata[slot];
    char *name = trial && trial->result ? trial->result->setup->device_name : NULL;
    if (name && !g_ptr_array_find_with_equal_func(devices, name, g_str_equal, NULL))
      g_ptr_array_add(devices, name);
  }
  return devices->len > 0 ? cas_join_names(devices, MAX_NAMED) : g_strdup(study->plan->device);
}

static gboolean any_cross_validates(const CasStudyPlan *plan) {
  for (int e = 0; e < (int)plan->entrants->len; e++)
    if (cas_plan_entrant(plan, e)->algorithm->cross_validates)
      return TRUE;
  return FALSE;
}

static void say_who_retrains(GPtrArray *out, const CasStudy *study) {
  g_autoptr(GPtrArray) named = g_ptr_array_new();
  for (guint slot = 0; slot < study->trials->len; slot++) {
    const CasTrial *trial = study->trials->pdata[slot];
    const CasSetup *setup = trial && trial->result ? trial->result->setup : NULL;
    if (!setup || setup->n_rows[CAS_VALIDATION] == 0 ||
        cas_setup_row_use(setup, CAS_VALIDATION, TRUE) != CAS_USE_CHOICE_FIRST ||
        g_ptr_array_find(named, setup->algorithm, NULL))
      continue;
    g_ptr_array_add(named, (gpointer)setup->algorithm);
    cas_say(out, _("%s's last epochs trained on the validation rows too."),
            setup->algorithm->short_name);
  }
}

static gboolean shares_opencl_device(const CasStudy *study) {
  for (guint slot = 0; study->plan->command && !study->plan->is_race && slot < study->trials->len;
       slot++) {
    const CasTrial *trial = study->trials->pdata[slot];
    if (trial && trial->result && g_str_has_prefix(trial->result->setup->device_id, "opencl"))
      return TRUE;
  }
  return FALSE;
}

static gboolean has_task(const CasStudyPlan *plan, CasTask task) {
  for (int d = 0; d < (int)plan->datasets->len; d++)
    if (cas_plan_data(plan, d)->task == task)
      return TRUE;
  return FALSE;
}

static char *describe_training(const CasStudy *study) {
  const CasStudyPlan *plan = study->plan;
  g_autoptr(GPtrArray) out = cas_sentences_new();
  g_autofree char *devices = list_devices(study);
  cas_say(out, _("The networks were trained with Cascade Lab %s on %s."), plan->version, devices);
  if (shares_opencl_device(study))
    cas_say(out, _("Runs on an OpenCL device may share it, so their seconds do not compare."));
  if (!plan->command)
    cas_say(out, _("The runs were made one at a time, each with its own seed."));
  else if (plan->n_seeds == 1)
    cas_say(out, _("Every algorithm got the same splits and the seed %lld."),
            (long long)plan->first_seed);
  else
    cas_say(out, _("Every algorithm got the same splits and the seeds %lld to %lld."),
            (long long)plan->first_seed, (long long)(plan->first_seed + plan->n_seeds - 1));
  cas_say(out, _("Scaling, imputation and category coding were fitted on each split's training "
                 "rows."));
  guint n_validated = 0;
  for (int d = 0; d < (int)plan->datasets->len; d++)
    n_validated += cas_plan_data(plan, d)->n_rows[CAS_VALIDATION] > 0;
  if (n_validated > 0)
    cas_say(out, _("Sizes were chosen on the validation rows."));
  if (n_validated < plan->datasets->len)
    cas_say(out, _("Without validation rows, sizes were chosen on the training rows."));
  if (any_cross_validates(plan))
    cas_say(out, _("Auto learnt from the training and validation rows together, and made its "
                   "choices by cross-validation on them, unless it took mini-batches."));
  say_who_retrains(out, study);
  if (has_task(plan, CAS_TASK_REGRESSION))
    cas_say(out, _("For regression the outputs were linear and the loss was the squared error; "
                   "the RMSE is in the target's own units."));
  int failures = 0;
  for (guint slot = 0; slot < study->trials->len; slot++)
    failures += study->trials->pdata[slot] && ((CasTrial *)study->trials->pdata[slot])->failure;
  cas_say(out,
          g_dngettext(GETTEXT_PACKAGE, "Of %d run, %d failed.", "Of %d runs, %d failed.",
                      study->n_done),
          study->n_done, failures);
  return cas_join_sentences(out);
}

static void describe_sweep(GPtrArray *out, const CasStudyPlan *plan) {
  for (int a = 0; a < (int)plan->axes->len; a++) {
    const CasSweepAxis *axis = cas_plan_axis(plan, a);
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (int i = 0; i < axis->n_values; i++)
      g_ptr_array_add(values, axis->values[i]);
    g_autofree char *list = cas_join_names(values, 2 * MAX_NAMED);
    if (a == cas_plan_rows_axis(plan))
      cas_say(out, _("The training rows were cut to %s."), list);
    else
      cas_say(out, _("The setting “%s” took the values %s."), axis->key, list);
  }
  if (cas_plan_kind(plan) != CAS_STUDY_SWEEP)
    return;
  cas_say(out, _("The combination with the lowest mean loss on the validation rows was chosen."));
  if (has_task(plan, CAS_TASK_CLASSIFICATION))
    cas_say(out, _("For classes, that loss is the Brier score."));
  if (has_task(plan, CAS_TASK_REGRESSION))
    cas_say(out, _("For regression, that loss is the RMSE."));
  if (plan->halves)
    cas_say(out, _("By successive halving, every combination got one run, the better half two, the "
                   "better half of those four, and so on."));
}

GPtrArray *cas_methods_of_study(const CasStudy *study) {
  GPtrArray *paragraphs = cas_sentences_new();
  g_ptr_array_add(paragraphs, describe_training(study));
  g_autoptr(GPtrArray) out = cas_sentences_new();
  g_autoptr(CasRanks) ranks = cas_ranks_new(study);
  describe_sweep(out, study->plan);
  cas_study_note_tests(out, study);
  if (ranks)
    cas_say(out, ranks->count == 2
                     ? _("Over the data sets, the two were compared by the exact sign test.")
                     : _("Over the data sets, the algorithms were ranked by their mean test error, "
                         "and compared by Friedman's test, corrected for ties, and then in pairs "
                         "by Nemenyi's."));
  if (out->len > 0)
    g_ptr_array_add(paragraphs, cas_join_sentences(out));
  return paragraphs;
}

GPtrArray *cas_methods_algorithms(const CasStudyPlan *plan) {
  GPtrArray *algorithms = g_ptr_array_new();
  for (int e = 0; e < (int)plan->entrants->len; e++) {
    const CasEntrant *entrant = cas_plan_entrant(plan, e);
    if (!entrant->is_outside && !g_ptr_array_find(algorithms, entrant->algorithm, NULL))
      g_ptr_array_add(algorithms, (gpointer)entrant->algorithm);
  }
  return algorithms;
}

char *cas_describe_algorithm(const CasAlgorithm *algorithm) {
  g_autofree char *name = cas_algorithm_cite(algorithm, _(algorithm->name));
  return g_strdup_printf(_("%s. %s"), name, _(algorithm->summary));
}

/* Takes the text, which may be NULL. */
static void append_markdown(GString *out, const char *before, char *text, const char *after) {
  g_autofree char *plain = text;
  g_autofree char *escaped = plain ? cas_escape_markdown(plain) : NULL;
  if (escaped)
    g_string_append_printf(out, "%s%s%s", before, escaped, after);
}

char *cas_study_methods(const CasStudy *study) {
  const CasStudyPlan *plan = study->plan;
  GString *text = g_string_new(NULL);
  g_string_printf(text, "# %s\n", _("Methods"));
  for (int d = 0; d < (int)plan->datasets->len; d++) {
    append_markdown(text, "\n", cas_methods_of_data(study, d), "\n");
    append_markdown(text, "", cas_describe_checksum(cas_plan_data(plan, d)), "\n");
  }
  g_autoptr(GPtrArray) paragraphs = cas_methods_of_study(study);
  g_autoptr(GPtrArray) caveats = cas_sentences_new();
  cas_study_note_caveats(caveats, study);
  for (guint i = 0; i < paragraphs->len; i++)
    append_markdown(text, "\n", g_strdup(paragraphs->pdata[i]), "\n");
  append_markdown(text, "\n", caveats->len > 0 ? cas_join_sentences(caveats) : NULL, "\n");

  g_string_append_printf(text, "\n## %s\n\n", _("Algorithms"));
  g_autoptr(GPtrArray) algorithms = cas_methods_algorithms(plan);
  for (guint i = 0; i < algorithms->len; i++)
    append_markdown(text, "- ", cas_describe_algorithm(algorithms->pdata[i]), "\n");
  g_string_append_printf(text, "\n## %s\n\n", _("Settings"));
  g_autoptr(GPtrArray) settings = cas_methods_settings(study);
  for (guint i = 0; i < settings->len; i += 2) {
    g_auto(GStrv) lines = g_strsplit(settings->pdata[i + 1], "\n", -1);
    append_markdown(text, "- ", g_strdup(settings->pdata[i]), ": ");
    for (char **line = lines; *line; line++)
      append_markdown(text, line == lines ? "" : "  - ", g_strdup(*line), "\n");
  }
  if (cas_is_gedeon_study(study))
    g_string_append_printf(text, _("\n## Differences from the paper's protocol\n\n%s"),
                           cas_gedeon_differences());
  if (plan->command) {
    g_autoptr(GString) command = g_string_new(plan->command);
    g_string_replace(command, "\n", "\n    ", 0);
    g_string_append_printf(text, _("\n## To repeat it\n\n    %s\n"), command->str);
  }
  return g_string_free(text, FALSE);
}
