#include "core/error.h"
#include "study/papers/gedeon.h"
#include "study/report/contents.h"

static void describe_data(GString *text, const CasStudyPlan *plan, const CasStudyData *data) {
  g_autofree char *name = cas_escape_markdown(data->name);
  const int *rows = data->n_rows;
  g_string_append_printf(text,
                         data->task == CAS_TASK_REGRESSION ? _("The regression data %s")
                                                           : _("The classification data %s"),
                         name);
  if (data->sha256)
    g_string_append_printf(text, _(" (SHA-256 %s)"), data->sha256);
  else if (data->content)
    g_string_append_printf(text, _(" (SHA-256 of its values %s)"), data->content);
  g_string_append_printf(text, _(" had %d training, %d validation and %d test rows"),
                         rows[CAS_TRAIN], rows[CAS_VALIDATION], rows[CAS_TEST]);
  if (plan->folds == CAS_LEAVE_ONE_GROUP_OUT)
    g_string_append_printf(text, _(" in the first of %d folds, each of which left one group out"),
                           data->n_folds);
  else if (plan->folds > 0)
    g_string_append_printf(text, _(" in the first fold of %d-fold cross-validation"),
                           data->n_folds);
  else if (plan->command)
    g_string_append(text, data->resampled ? _(", drawn anew for each seed")
                                          : _(", the same for every seed"));
  if (data->is_grouped && !data->split)
    g_string_append(text, _("; no group had rows in two parts"));
  else if (!data->split && data->resampled && data->task == CAS_TASK_CLASSIFICATION)
    g_string_append(text, _(", stratified by class"));
  g_string_append(text, ". ");
}

static const CasSetup *first_setup(const CasStudy *study, int dataset, int entrant) {
  int typical = cas_study_typical_trial(study, dataset, entrant);
  return typical < 0 ? NULL
                     : cas_study_trial(study, (CasJob){dataset, entrant, typical})->result->setup;
}

static char *list_devices(const CasStudy *study) {
  GString *devices = g_string_new(NULL);
  for (guint slot = 0; slot < study->trials->len; slot++) {
    const CasTrial *trial = study->trials->pdata[slot];
    if (trial && trial->result && !strstr(devices->str, trial->result->setup->device_name))
      g_string_append_printf(devices, "%s%s", devices->len > 0 ? ", " : "",
                             trial->result->setup->device_name);
  }
  g_autofree char *plain = g_string_free(devices, FALSE);
  return cas_escape_markdown(*plain ? plain : study->plan->device);
}

/* Automatic settings may differ by data set, so each different set is listed. */
static void list_settings(GString *text, const CasStudy *study, int entrant) {
  const CasEntrant *who = cas_plan_entrant(study->plan, entrant);
  g_autofree char *escaped = cas_escape_markdown(who->label);
  g_autofree char *label = cas_algorithm_cite(who->algorithm, escaped);
  g_autoptr(GString) previous = g_string_new(NULL);
  for (int d = 0; d < (int)study->plan->datasets->len; d++) {
    const CasSetup *setup = first_setup(study, d, entrant);
    g_autoptr(GString) settings = g_string_new(NULL);
    for (const CasSettingSpec *spec = setup ? setup->algorithm->settings : NULL; spec && spec->key;
         spec++)
      g_string_append_printf(settings, "%s%s=%s", settings->len > 0 ? ", " : "", spec->key,
                             cas_settings_text(setup->settings, spec->key));
    g_autofree char *name = cas_escape_markdown(cas_plan_data(study->plan, d)->name);
    if (setup && g_string_equal(settings, previous))
      g_string_append_printf(text, _("  - on %s: the same\n"), name);
    else if (setup)
      g_string_append_printf(text, _("- %s on %s: %s\n"), label, name, settings->str);
    if (setup)
      g_string_assign(previous, settings->str);
  }
}

static gboolean any_cross_validates(const CasStudyPlan *plan) {
  for (int e = 0; e < (int)plan->entrants->len; e++)
    if (cas_plan_entrant(plan, e)->algorithm->cross_validates)
      return TRUE;
  return FALSE;
}

static gboolean any_retrains(const CasStudy *study) {
  for (guint slot = 0; slot < study->trials->len; slot++) {
    const CasTrial *trial = study->trials->pdata[slot];
    const CasSetup *setup = trial && trial->result ? trial->result->setup : NULL;
    if (setup && setup->n_rows[CAS_VALIDATION] > 0 &&
        cas_setup_row_use(setup, CAS_VALIDATION, TRUE) == CAS_USE_CHOICE_FIRST)
      return TRUE;
  }
  return FALSE;
}

char *cas_study_methods(const CasStudy *study) {
  const CasStudyPlan *plan = study->plan;
  g_autofree char *devices = list_devices(study);
  g_autofree char *version = cas_escape_markdown(plan->version);
  GString *text = g_string_new(NULL);
  g_string_printf(text, _("# Methods\n\nThe networks were trained with Cascade Lab %s on %s. "),
                  version, devices);
  for (int d = 0; d < (int)plan->datasets->len; d++)
    describe_data(text, plan, cas_plan_data(plan, d));
  if (plan->command)
    g_string_append_printf(
        text, _("Every algorithm got the same splits and the seeds %lld to %lld. "),
        (long long)plan->first_seed, (long long)(plan->first_seed + plan->n_seeds - 1));
  else
    g_string_append(text, _("The runs were made one at a time; runs.csv gives their seeds. "));
  g_string_append(text, _("Scaling, imputation and category coding were fitted on each split's "
                          "training rows, and sizes were chosen on its validation rows, or "
                          "without any on the training rows. "));
  if (any_cross_validates(plan))
    g_string_append(text,
                    _("Auto learnt from the training and validation rows together, and made its "
                      "choices by cross-validation on them, unless it took mini-batches. "));
  if (any_retrains(study))
    g_string_append(text, _("EPNet's last epochs trained on the validation rows too. "));
  g_autoptr(CasTextTable) errors = cas_study_table(study, CAS_METRIC_ERROR);
  for (guint i = 0; i < errors->notes->len; i++) {
    g_autofree char *note = cas_escape_markdown(errors->notes->pdata[i]);
    g_string_append_printf(text, "%s ", note);
  }
  int failures = 0;
  for (guint slot = 0; slot < study->trials->len; slot++)
    failures += study->trials->pdata[slot] && ((CasTrial *)study->trials->pdata[slot])->failure;
  g_string_append_printf(text, _("Of %d runs, %d failed.\n\n## Settings\n\n"), study->n_done,
                         failures);
  for (int e = 0; e < (int)plan->entrants->len; e++)
    list_settings(text, study, e);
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
