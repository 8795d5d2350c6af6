#include "app/compare/axis-row.h"

#include "app/widgets/template.h"
#include "core/error.h"
#include "study/sweep.h"

struct _CasAxisRow {
  GtkListBoxRow parent;
  GtkLabel *title, *remark;
  GtkWidget *values, *remove_button;

  const CasAlgorithm *algorithm;
  const CasSettingSpec *spec;
  gboolean is_refused;
};

G_DEFINE_FINAL_TYPE(CasAxisRow, cas_axis_row, GTK_TYPE_LIST_BOX_ROW)

const CasSettingSpec cas_rows_spec = {
    CAS_ROWS_KEY, .label = N_("Training rows (a learning curve)"),
    .help = N_("Numbers of rows, or percentages. Alone, they show what more data would gain.")};

static char *suggest_numbers(const CasSettingSpec *spec) {
  gboolean is_whole = spec->type == CAS_SETTING_INTEGER;
  double usual = g_ascii_strtod(spec->initial, NULL);
  double factor = is_whole ? 2 : 3;
  if (usual <= 0) {
    usual = is_whole ? 4 : 0.01;
    factor = is_whole ? 4 : 10;
  }
  /* A limit on the size is seldom reached, so only smaller ones tell anything. */
  if (g_str_has_prefix(spec->key, "max-") && usual >= 16 && spec->min <= 1)
    return g_strdup("1..16x2");
  GString *text = g_string_new(NULL);
  double last = -INFINITY;
  for (int power = -1; power <= 1; power++) {
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(number, sizeof number, is_whole ? "%.0f" : "%.2g",
                    CLAMP(usual * pow(factor, power), spec->min, spec->max));
    if (g_ascii_strtod(number, NULL) > last)
      g_string_append_printf(text, "%s%s", text->len > 0 ? ", " : "", number);
    last = g_ascii_strtod(number, NULL);
  }
  return g_string_free(text, FALSE);
}

static char *suggest(const CasSettingSpec *spec) {
  if (spec == &cas_rows_spec)
    return g_strdup("10%, 25%, 50%, 100%");
  if (spec->type == CAS_SETTING_CHOICE)
    return g_strjoinv(", ", (char **)spec->choices);
  if (spec->type == CAS_SETTING_SWITCH)
    return g_strdup("false, true");
  return spec->type == CAS_SETTING_SIZES ? g_strdup("4, 16, 64") : suggest_numbers(spec);
}

static char *axis_text(CasAxisRow *self) {
  return g_strjoin("=", self->spec->key, gtk_editable_get_text(GTK_EDITABLE(self->values)), NULL);
}

static char *describe_values(const CasSweepAxis *axis) {
  g_autofree char *values = g_strjoinv(", ", axis->values);
  return g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "%d value: %s", "%d values: %s", axis->n_values), axis->n_values,
      values);
}

static void check(CasAxisRow *self) {
  g_autoptr(CasStudyPlan) plan = cas_study_plan_new(1, 1, 0, "auto");
  g_autofree char *axis = axis_text(self);
  g_autoptr(GError) error = NULL;
  self->is_refused = !cas_study_plan_add_entrant(plan, self->algorithm->id, NULL, NULL, &error) ||
                     !cas_study_plan_sweep(plan, (const char *[]){axis, NULL}, FALSE, &error);
  g_autofree char *remark =
      self->is_refused ? g_strdup(error->message) : describe_values(cas_plan_axis(plan, 0));
  gtk_label_set_text(self->remark, remark);
  gtk_label_set_lines(self->remark, self->is_refused ? 8 : 2);
  gtk_widget_set_css_classes(
      GTK_WIDGET(self->remark),
      (const char *[]){"caption", self->is_refused ? "error" : "dim-label", NULL});
  (self->is_refused ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(self->values,
                                                                              "error");
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->values), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 remark, -1);
  g_signal_emit_by_name(self, "changed");
}

char *cas_axis_row_read(CasAxisRow *self, GError **error) {
  if (!self->is_refused)
    return axis_text(self);
  cas_error_set(error, CAS_ERROR_USAGE, _("Correct the values of “%s”."), _(self->spec->label));
  return NULL;
}

const CasSettingSpec *cas_axis_row_get_spec(CasAxisRow *self) {
  return self->spec;
}

void cas_axis_row_set_spec(CasAxisRow *self, const CasAlgorithm *algorithm,
                           const CasSettingSpec *spec) {
  self->algorithm = algorithm;
  self->spec = spec;
  g_autofree char *name = g_strconcat("values-of-", spec->key, NULL);
  gtk_widget_set_name(self->values, name);
  gtk_label_set_text(self->title, _(spec->label));
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->title), _(spec->help));
  gtk_actionable_set_action_target(GTK_ACTIONABLE(self->remove_button), "s", spec->key);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(self->remove_button), "sweep.remove");
  check(self);
}

void cas_axis_row_edit(CasAxisRow *self) {
  gtk_widget_grab_focus(self->values);
}

static void cas_axis_row_class_init(CasAxisRowClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  g_signal_new("changed", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("compare/axis-row"));
  gtk_widget_class_bind_template_child(widget, CasAxisRow, title);
  gtk_widget_class_bind_template_child(widget, CasAxisRow, remark);
  gtk_widget_class_bind_template_child(widget, CasAxisRow, values);
  gtk_widget_class_bind_template_child(widget, CasAxisRow, remove_button);
  gtk_widget_class_bind_template_callback(widget, check);
}

static void cas_axis_row_init(CasAxisRow *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}

CasAxisRow *cas_axis_row_new(const CasAlgorithm *algorithm, const CasSettingSpec *spec) {
  CasAxisRow *self = g_object_new(cas_axis_row_get_type(), NULL);
  g_autofree char *values = suggest(spec);
  cas_axis_row_set_spec(self, algorithm, spec);
  gtk_editable_set_text(GTK_EDITABLE(self->values), values);
  return self;
}
