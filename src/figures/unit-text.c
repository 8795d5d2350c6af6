/* A unit's effect in words. */
#include "core/error.h"
#include "figures/given-rows.h"
#include "figures/unit-effect.h"

#define LEAST_PERCENT 0.05

static gboolean classifies(const CasUnitEffect *effect) {
  return effect->plane->encoding->task == CAS_TASK_CLASSIFICATION;
}

/* Three digits, and no exponent for the thousands. */
static char *describe_rmse(const CasErrors *errors) {
  return g_strdup_printf(errors->rmse >= 100 && errors->rmse < 1e9 ? "%.0f" : "%#.3g",
                         errors->rmse);
}

char *cas_describe_errors(const CasUnitEffect *effect, const CasErrors *errors) {
  if (classifies(effect))
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%d wrong", "%d wrong", errors->n_wrong),
                           errors->n_wrong);
  g_autofree char *rmse = describe_rmse(errors);
  return g_strdup_printf(_("error %s"), rmse);
}

static char *describe_rows(const CasUnitEffect *effect, const CasSetup *setup) {
  int count = effect->n_rows;
  if (cas_setup_has_given_rows(setup))
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%d given row", "%d given rows", count),
                           count);
  return g_strdup_printf(
      count < setup->n_rows[CAS_TRAIN]
          ? g_dngettext(GETTEXT_PACKAGE, "%d sampled training row", "%d sampled training rows",
                        count)
          : g_dngettext(GETTEXT_PACKAGE, "%d training row", "%d training rows", count),
      count);
}

static const char *target_of(const CasUnitEffect *effect) {
  return cas_encoding_output(effect->plane->encoding, effect->output)->column;
}

static const char *describe_where(CasWhere where) {
  static const char *const phrases[] = {[CAS_ALL_OVER] = NULL,
                                        [CAS_IN_THE_MIDDLE] = N_(", mostly in the middle"),
                                        [CAS_AROUND_THE_EDGE] = N_(", mostly away from the middle"),
                                        [CAS_ON_THE_LEFT] = N_(", mostly on the left"),
                                        [CAS_ON_THE_RIGHT] = N_(", mostly on the right"),
                                        [CAS_AT_THE_BOTTOM] = N_(", mostly at the bottom"),
                                        [CAS_AT_THE_TOP] = N_(", mostly at the top")};
  return phrases[where] ? _(phrases[where]) : "";
}

static char *describe_fixing(const CasUnitEffect *effect) {
  const char *where = describe_where(effect->gain);
  int unit = effect->unit;
  int count = effect->n_mended;
  if (effect->after.network && effect->after.n_wrong >= effect->before.n_wrong)
    return g_strdup_printf(effect->without.n_wrong > effect->with.n_wrong
                               ? _("Unit %d is groundwork: no fewer mistakes at first, but the "
                                   "model now relies on it")
                               : _("Unit %d did not lower the number of mistakes"),
                           unit);
  if (effect->after.network)
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "Unit %d fixed %d mistake%s",
                                       "Unit %d fixed %d mistakes%s", count),
                           unit, count, where);
  if (count == 0)
    return g_strdup_printf(_("No row needs unit %d to be right"), unit);
  return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "Unit %d prevents %d mistake%s",
                                     "Unit %d prevents %d mistakes%s", count),
                         unit, count, where);
}

static char *describe_lowering(const CasUnitEffect *effect) {
  double percent = 100 * (1 - effect->better->rmse / effect->worse->rmse);
  if (!(percent >= LEAST_PERCENT))
    return g_strdup_printf(effect->after.network
                               ? _("Unit %d did little or nothing for the error when it was added")
                               : _("Unit %d does little or nothing for the error"),
                           effect->unit);
  return g_strdup_printf(effect->after.network ? _("Unit %d cut the error by %.*f%%%s")
                                               : _("Unit %d cuts the error by %.*f%%%s"),
                         effect->unit, percent < 10, percent, describe_where(effect->gain));
}

char *cas_describe_job(const CasUnitEffect *effect) {
  if (effect->n_rows == 0)
    return g_strdup_printf(_("Unit %d"), effect->unit);
  if (effect->before.network && !effect->after.network)
    return g_strdup_printf(_("Unit %d is new, and the network is learning to use it"),
                           effect->unit);
  return classifies(effect) ? describe_fixing(effect) : describe_lowering(effect);
}

static char *describe_coming(const CasUnitEffect *effect, const char *rows) {
  g_autofree char *before = describe_rmse(&effect->before);
  int spoilt = effect->after.n_wrong - effect->before.n_wrong + effect->n_mended;
  if (!classifies(effect))
    return g_strdup_printf(_("It was added when “%s” was off by about %s (the RMSE on %s)."),
                           target_of(effect), before, rows);
  if (!effect->after.network || spoilt == 0)
    return g_strdup_printf(_("It was added with %d of %s wrong."), effect->before.n_wrong, rows);
  return g_strdup_printf(_("It was added with %d of %s wrong; it fixed %d and spoilt %d."),
                         effect->before.n_wrong, rows, effect->n_mended, spoilt);
}

static const char *class_gaining(const CasUnitEffect *effect) {
  const CasEncoding *encoding = effect->plane->encoding;
  return encoding->classes
      ->pdata[encoding->outputs->len == 1 ? effect->direction > 0 : effect->output];
}

/* Unless the plane holds all inputs, a map is only one cut through the unit. */
static char *describe_working(const CasUnitEffect *effect) {
  if (effect->plane->kind != CAS_PLANE_WHOLE)
    return g_strdup(
        _("It turns on for some rows, so that the network can answer them differently."));
  return g_strdup(
      effect->plane->n_axes == 2
          ? _("It marks out the purple area, so that the network can answer differently there.")
          : _("It marks out the stretch where its curve is high."));
}

/* NULL where the unit works in no one direction. */
static char *describe_push(const CasUnitEffect *effect) {
  gboolean rises = effect->direction > 0;
  if (effect->direction == 0)
    return g_strdup(_("It hardly moves the answer."));
  if (!effect->is_in_step)
    return NULL;
  if (effect->after.network && classifies(effect))
    return g_strdup_printf(_("Where it is on, the answer moved towards “%s”."),
                           class_gaining(effect));
  if (effect->after.network)
    return g_strdup(rises ? _("Where it is on, the prediction rose.")
                          : _("Where it is on, the prediction fell."));
  const char *route = effect->is_indirect ? _(", by way of later units") : "";
  if (classifies(effect))
    return g_strdup_printf(_("Where it is on, it pushes the answer towards “%s”%s."),
                           class_gaining(effect), route);
  return g_strdup_printf(rises ? _("Where it is on, it raises “%s”%s.")
                               : _("Where it is on, it lowers “%s”%s."),
                         target_of(effect), route);
}

/* It names the rows where no earlier sentence has. */
static char *describe_loss(const CasUnitEffect *effect, const char *rows) {
  g_autofree char *with = describe_rmse(&effect->with);
  g_autofree char *without = describe_rmse(&effect->without);
  if (classifies(effect) && effect->before.network)
    return g_strdup_printf(_("Without it, the model would now get %d wrong instead of %d."),
                           effect->without.n_wrong, effect->with.n_wrong);
  if (classifies(effect))
    return g_strdup_printf(_("Without it, the model would get %d of %s wrong instead of %d."),
                           effect->without.n_wrong, rows, effect->with.n_wrong);
  if (effect->before.network)
    return g_strdup_printf(_("Without it, the error would now be %s instead of %s."), without,
                           with);
  return g_strdup_printf(_("Without it, “%s” would be off by about %s instead of %s (the RMSE on "
                           "%s)."),
                         target_of(effect), without, with, rows);
}

char *cas_describe_unit(const CasUnitEffect *effect, const CasSetup *setup) {
  if (effect->n_rows == 0)
    return g_strdup(_("This run was saved without its training rows, so the errors that the unit "
                      "removes cannot be shown. Train it again to see them."));
  g_autofree char *rows = describe_rows(effect, setup);
  char *sentences[] = {describe_working(effect), describe_push(effect),
                       effect->before.network ? describe_coming(effect, rows) : NULL,
                       describe_loss(effect, rows)};
  GString *text = g_string_new(NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(sentences); i++) {
    g_autofree char *sentence = sentences[i];
    if (sentence)
      g_string_append_printf(text, "%s%s", i > 0 ? " " : "", sentence);
  }
  return g_string_free(text, FALSE);
}
