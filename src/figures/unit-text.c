/* A unit's effect in words. */
#include "core/error.h"
#include "figures/given-rows.h"
#include "figures/unit-effect.h"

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

static char *describe_coming(const CasUnitEffect *effect, const char *rows) {
  if (classifies(effect))
    return g_strdup_printf(_("Unit %d was added when the network got %d of %s wrong."),
                           effect->unit, effect->before.n_wrong, rows);
  g_autofree char *rmse = describe_rmse(&effect->before);
  return g_strdup_printf(_("Unit %d was added when “%s” was off by about %s (the RMSE on %s)."),
                         effect->unit, target_of(effect), rmse, rows);
}

static char *describe_gain(const CasUnitEffect *effect) {
  const char *where = describe_where(effect->gain);
  int spoilt = effect->after.n_wrong - effect->before.n_wrong + effect->n_mended;
  if (classifies(effect) && effect->n_mended > 0 && spoilt > 0)
    return g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "Adding it put %d of them right%s, and %d other wrong.",
                    "Adding it put %d of them right%s, and %d others wrong.", spoilt),
        effect->n_mended, where, spoilt);
  if (classifies(effect))
    return effect->n_mended == 0
               ? g_strdup(_("Adding it put none of them right."))
               : g_strdup_printf(_("Adding it put %d of them right%s."), effect->n_mended, where);
  g_autofree char *rmse = describe_rmse(&effect->after);
  return g_strdup_printf(_("Adding it brought that to %s%s."), rmse,
                         effect->after.rmse < effect->before.rmse ? where : "");
}

static const char *class_gaining(const CasUnitEffect *effect) {
  const CasEncoding *encoding = effect->plane->encoding;
  return encoding->classes
      ->pdata[encoding->outputs->len == 1 ? effect->direction > 0 : effect->output];
}

/* NULL where the unit works in no one direction. */
static char *describe_push(const CasUnitEffect *effect) {
  gboolean rises = effect->direction > 0;
  if (effect->direction == 0)
    return g_strdup(_("It hardly moves the answer."));
  if (!effect->is_in_step)
    return NULL;
  if (effect->after.network && classifies(effect))
    return g_strdup_printf(_("Where the unit is on, the answer moved towards “%s”."),
                           class_gaining(effect));
  if (effect->after.network)
    return g_strdup(rises ? _("Where the unit is on, the prediction rose.")
                          : _("Where the unit is on, the prediction fell."));
  const char *route = effect->is_indirect ? _(", by way of later units") : "";
  if (classifies(effect))
    return g_strdup_printf(_("Where it is on, it pushes the answer towards “%s”%s."),
                           class_gaining(effect), route);
  return g_strdup_printf(rises ? _("Where it is on, it raises “%s”%s.")
                               : _("Where it is on, it lowers “%s”%s."),
                         target_of(effect), route);
}

static char *describe_loss(const CasUnitEffect *effect) {
  if (classifies(effect))
    return g_strdup_printf(_("Without it, the model would now get %d wrong instead of %d."),
                           effect->without.n_wrong, effect->with.n_wrong);
  g_autofree char *with = describe_rmse(&effect->with);
  g_autofree char *without = describe_rmse(&effect->without);
  return g_strdup_printf(_("Without it, the error would now be %s instead of %s."), without, with);
}

/* For a unit that did not come by growth. */
static char *describe_part(const CasUnitEffect *effect, const char *rows) {
  const char *where = describe_where(effect->gain);
  if (classifies(effect))
    return g_strdup_printf(_("Unit %d keeps %d of %s right%s."), effect->unit, effect->n_mended,
                           rows, where);
  return g_strdup_printf(effect->with.rmse < effect->without.rmse
                             ? _("Unit %d lowers the error (the RMSE on %s)%s.")
                             : _("Unit %d does not lower the error (the RMSE on %s)%s."),
                         effect->unit, rows, effect->with.rmse < effect->without.rmse ? where : "");
}

char *cas_describe_unit(const CasUnitEffect *effect, const CasSetup *setup) {
  if (effect->n_rows == 0)
    return g_strdup(_("This run was saved without its training rows, so the errors that the unit "
                      "removes cannot be shown. Train it again to see them."));
  g_autofree char *rows = describe_rows(effect, setup);
  char *sentences[] = {(effect->before.network ? describe_coming : describe_part)(effect, rows),
                       effect->after.network ? describe_gain(effect) : NULL, describe_push(effect),
                       describe_loss(effect)};
  GString *text = g_string_new(NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(sentences); i++) {
    g_autofree char *sentence = sentences[i];
    if (sentence)
      g_string_append_printf(text, "%s%s", i > 0 ? " " : "", sentence);
  }
  return g_string_free(text, FALSE);
}
