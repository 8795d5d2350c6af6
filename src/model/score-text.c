#include "model/score-text.h"

#include "core/error.h"

#define MAX_NAMED_CLASSES 5

int cas_error_decimals(CasTask task, double error) {
  if (task == CAS_TASK_CLASSIFICATION)
    return 2;
  return error >= 1e3 && error < 1e9 ? 0 : -4;
}

char *cas_format_error(CasTask task, double error) {
  if (task == CAS_TASK_CLASSIFICATION)
    return g_strdup_printf(_("%.2f%%"), error);
  return g_strdup_printf(cas_error_decimals(task, error) == 0 ? "%.0f" : "%.4g", error);
}

static char *describe_interval(const CasScore *score, CasTask task) {
  CasInterval interval = cas_error_interval(task, score->error, score->effective_rows);
  g_autofree char *low = cas_format_error(task, interval.low);
  g_autofree char *high = cas_format_error(task, interval.high);
  return isnan(interval.low) ? NULL : g_strdup_printf(_("95%% interval %s to %s"), low, high);
}

static char *describe_baseline(const CasScore *score, const CasEncoding *encoding,
                               const GArray *answers) {
  if (!answers || isnan(score->baseline))
    return NULL;
  g_autofree char *error = cas_format_error(encoding->task, score->baseline);
  if (encoding->task == CAS_TASK_REGRESSION)
    return g_strdup_printf(_("baseline %s (the training mean)"), error);
  return g_strdup_printf(_("baseline %s (always “%s”)"), error,
                         (char *)encoding->classes->pdata[(int)g_array_index(answers, double, 0)]);
}

char *cas_score_describe(const CasScore *score, const CasEncoding *encoding,
                         const GArray *answers) {
  g_autofree char *interval = describe_interval(score, encoding->task);
  g_autofree char *baseline = describe_baseline(score, encoding, answers);
  return interval ? g_strjoin(" · ", interval, baseline, NULL) : g_steal_pointer(&baseline);
}

char *cas_score_summarise(const CasScore *score, CasTask task) {
  CasInterval interval = cas_error_interval(task, score->error, score->effective_rows);
  gboolean classify = task == CAS_TASK_CLASSIFICATION;
  GString *text = g_string_new(NULL);
  g_string_printf(text, classify ? _("Error %.1f%%") : _("RMSE %.3g"), score->error);
  if (!isnan(interval.low))
    g_string_append_printf(text, classify ? _(" (95%%: %.1f–%.1f)") : _(" (95%%: %.3g–%.3g)"),
                           interval.low, interval.high);
  g_string_append_printf(text, classify ? _(", baseline %.1f%%") : _(", baseline %.3g"),
                         score->baseline);
  return g_string_free(text, FALSE);
}

const char *cas_score_doubt(const CasScore *score, CasTask task, double r2) {
  if (score->error >= score->baseline)
    return _("The model is no better than its baseline.");
  if (cas_error_interval(task, score->error, score->effective_rows).high >= score->baseline)
    return _("The model may be no better than its baseline, which lies within the interval.");
  if (r2 < 0 && !isnan(score->baseline))
    return _("R² is below 0: the model is no better than these rows’ own mean.");
  return NULL;
}

static char *list_classes(const CasEncoding *encoding, const GArray *classes) {
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < MIN(classes->len, MAX_NAMED_CLASSES); i++) {
    g_string_append(text, i > 0 ? ", " : "");
    g_string_append_printf(text, _("“%s”"),
                           (char *)encoding->classes->pdata[g_array_index(classes, int, i)]);
  }
  if (classes->len > MAX_NAMED_CLASSES)
    g_string_append_printf(text, _(" and %u more"), classes->len - MAX_NAMED_CLASSES);
  return g_string_free(text, FALSE);
}

char *cas_describe_unpredicted(const CasEncoding *encoding, const GArray *classes) {
  if (!classes || classes->len == 0)
    return NULL;
  g_autofree char *names = list_classes(encoding, classes);
  return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "The class %s is never predicted.",
                                     "The classes %s are never predicted.", classes->len),
                         names);
}

char *cas_describe_unscored(const CasEncoding *encoding, const CasClassCount *counts) {
  g_autoptr(GArray) classes = g_array_new(FALSE, FALSE, sizeof(int));
  for (int class = 0; class < (int)encoding->classes->len; class ++)
    if (counts[class].actual == 0)
      g_array_append_val(classes, class);
  if (classes->len == 0)
    return NULL;
  g_autofree char *names = list_classes(encoding, classes);
  return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE,
                                     "The score says nothing of the class %s: none of its rows "
                                     "were scored.",
                                     "The score says nothing of the classes %s: none of their rows "
                                     "were scored.",
                                     classes->len),
                         names);
}

void cas_score_write_context(const CasScore *score, CasTask task, JsonBuilder *json) {
  gboolean classify = task == CAS_TASK_CLASSIFICATION;
  CasInterval interval = cas_error_interval(task, score->error, score->effective_rows);
  cas_json_add_real(json, classify ? "error_low_percent" : "rmse_low", interval.low);
  cas_json_add_real(json, classify ? "error_high_percent" : "rmse_high", interval.high);
  cas_json_add_real(json, classify ? "baseline_error_percent" : "baseline_rmse", score->baseline);
}

void cas_score_write(const CasScore *score, CasTask task, JsonBuilder *json) {
  cas_score_write_context(score, task, json);
  if (task == CAS_TASK_CLASSIFICATION)
    cas_json_add_real(json, "balanced_accuracy_percent", score->balanced_accuracy);
}

const char *cas_threshold_doubt(const CasScore *score) {
  return cas_score_doubt(score, CAS_TASK_CLASSIFICATION, NAN)
             ? _("With its threshold, the model does not clearly err less than its baseline. Judge "
                 "it by its recall and precision.")
             : NULL;
}
