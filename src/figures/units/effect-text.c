/* A unit's effect in words. */
#include "core/error.h"
#include "figures/units/effect.h"
#include "figures/units/given-rows.h"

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

static char *describe_coming(const CasUnitEffect *effect, const CasSetup *setup) {
  g_autofree char *rows = describe_rows(effect, setup);
  if (classifies(effect))
    return g_strdup_printf(_("Unit %d was added because the network still got %d of %s wrong."),
                           effect->unit, effect->before.n_wrong, rows);
  g_autofree char *rmse = describe_rmse(&effect->before);
  return g_strdup_printf(
      _("Unit %d was added because “%s” was still off by about %s (the RMSE on %s)."), effect->unit,
      target_of(effect), rmse, rows);
}

static char *describe_push(const CasUnitEffect *effect) {
  const CasEncoding *encoding = effect->plane->encoding;
  if (effect->direction == 0)
    return g_strdup(_("It hardly moves the answer."));
  if (!classifies(effect))
    return g_strdup_printf(effect->direction > 0
                               ? _("Its job: to raise the predicted “%s” where it is on.")
                               : _("Its job: to lower the predicted “%s” where it is on."),
                           target_of(effect));
  int class = encoding->outputs->len == 1 ? effect->direction > 0 : effect->output;
  const char *name = encoding->classes->pdata[class];
  if (encoding->classes->len != 2)
    return g_strdup_printf(_("Its job: to push the answer towards “%s” where it is on."), name);
  return g_strdup_printf(
      _("Its job: to push the answer towards “%s” where it is on, and towards “%s” elsewhere."),
      name, (const char *)encoding->classes->pdata[1 - class]);
}

static char *describe_loss(const CasUnitEffect *effect, const CasSetup *setup) {
  g_autofree char *rows = describe_rows(effect, setup);
  if (classifies(effect) && effect->before.network)
    return g_strdup_printf(_("The network now gets %d wrong, and would get %d wrong without it."),
                           effect->with.n_wrong, effect->without.n_wrong);
  if (classifies(effect))
    return g_strdup_printf(_("The model gets %d of %s wrong, and would get %d wrong without it."),
                           effect->with.n_wrong, rows, effect->without.n_wrong);
  g_autofree char *with = describe_rmse(&effect->with);
  g_autofree char *without = describe_rmse(&effect->without);
  if (effect->before.network)
    return g_strdup_printf(_("The error is now %s, and would be %s without it."), with, without);
  return g_strdup_printf(_("The error (the RMSE on %s) is %s, and would be %s without it."), rows,
                         with, without);
}

char *cas_describe_unit(const CasUnitEffect *effect, const CasSetup *setup) {
  if (effect->n_rows == 0)
    return g_strdup(_("This run was saved without its training rows, so the errors that the unit "
                      "removes cannot be shown. Train again, or give the figure command --data."));
  g_autofree char *push = describe_push(effect);
  g_autofree char *loss = describe_loss(effect, setup);
  if (!effect->before.network)
    return g_strjoin(" ", push, loss, NULL);
  g_autofree char *coming = describe_coming(effect, setup);
  return g_strjoin(" ", coming, push, loss, NULL);
}
