#include "app/train/series-form.h"

#include "app/widgets/choice-row.h"
#include "app/widgets/template.h"
#include "core/error.h"

#define MAX_LISTED 60

struct _CasSeriesForm {
  AdwBin parent;
  AdwComboRow *time_row;
  AdwExpanderRow *known_ahead;

  CasDataModel *model;
  CasTable *table;  /* whose columns are listed */
  GPtrArray *times; /* their names, borrowed, after NULL for the automatic choice */
  GPtrArray *rows;  /* in `known_ahead`, each with a tick */
  gboolean updating;
};

G_DEFINE_FINAL_TYPE(CasSeriesForm, cas_series_form, ADW_TYPE_BIN)

static GtkCheckButton *tick_at(CasSeriesForm *self, guint index) {
  return GTK_CHECK_BUTTON(adw_action_row_get_activatable_widget(self->rows->pdata[index]));
}

static const char *name_at(CasSeriesForm *self, guint index) {
  return adw_preferences_row_get_title(self->rows->pdata[index]);
}

static void on_time_chosen(CasSeriesForm *self) {
  guint index = adw_combo_row_get_selected(self->time_row);
  if (self->updating || index >= self->times->len)
    return;
  CasDataChoices *choices = cas_data_model_edit(self->model);
  g_free(choices->time);
  choices->time = g_strdup(self->times->pdata[index]);
  cas_data_model_apply(self->model, FALSE);
}

static void on_ticked(CasSeriesForm *self) {
  if (self->updating)
    return;
  g_autoptr(GStrvBuilder) names = g_strv_builder_new();
  for (guint i = 0; i < self->rows->len; i++)
    if (gtk_check_button_get_active(tick_at(self, i)))
      g_strv_builder_add(names, name_at(self, i));
  CasDataChoices *choices = cas_data_model_edit(self->model);
  g_strfreev(choices->known_ahead);
  choices->known_ahead = g_strv_builder_end(names);
  cas_data_model_apply(self->model, FALSE);
}

static void add_row(CasSeriesForm *self, const char *name) {
  GtkWidget *tick =
      g_object_new(GTK_TYPE_CHECK_BUTTON, "name", name, "valign", GTK_ALIGN_CENTER, NULL);
  g_signal_connect_swapped(tick, "toggled", G_CALLBACK(on_ticked), self);
  AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, NULL);
  adw_preferences_row_set_title(ADW_PREFERENCES_ROW(row), name);
  adw_action_row_add_prefix(row, tick);
  adw_action_row_set_activatable_widget(row, tick);
  adw_expander_row_add_row(self->known_ahead, GTK_WIDGET(row));
  g_ptr_array_add(self->rows, row);
}

/* The rows stay while the table does, so that ticking one keeps the focus on it. */
static void list_columns(CasSeriesForm *self, CasTable *table) {
  for (guint i = 0; i < self->rows->len; i++)
    adw_expander_row_remove(self->known_ahead, self->rows->pdata[i]);
  g_ptr_array_set_size(self->rows, 0);
  g_ptr_array_set_size(self->times, 1);
  g_clear_pointer(&self->table, cas_table_unref);
  self->table = cas_table_ref(table);
  GtkStringList *names = gtk_string_list_new((const char *[]){_("Automatic"), NULL});
  for (int c = 0; c < MIN((int)table->columns->len, MAX_LISTED); c++) {
    const CasColumn *column = cas_table_column(table, c);
    g_ptr_array_add(self->times, column->name);
    cas_append_name(names, column->name);
    add_row(self, column->name);
  }
  cas_choice_row_fill(self->time_row, names, 0);
}

static gboolean is_other(const CasSeriesSet *set, const char *name) {
  for (int o = 0; set && o < set->format->n_others; o++)
    if (g_str_equal(set->format->others[o].name, name))
      return TRUE;
  return FALSE;
}

static void on_changed(CasSeriesForm *self) {
  const CasDataState *state = cas_data_model_get_state(self->model);
  const CasDataChoices *choices = state->choices;
  gboolean applies = state->table && !state->table->sequence_column &&
                     (choices->horizon > 0 || choices->as_sequences) &&
                     (state->table->columns->len > 2 || choices->time);
  gtk_widget_set_visible(GTK_WIDGET(self), applies);
  if (!applies) {
    g_clear_pointer(&self->table, cas_table_unref);
    return;
  }
  self->updating = TRUE;
  if (state->table != self->table)
    list_columns(self, state->table);
  guint selected = 0;
  gboolean has_others = FALSE;
  for (guint i = 0; i < self->rows->len; i++) {
    const char *name = name_at(self, i);
    gboolean is_known =
        choices->known_ahead && g_strv_contains((const char *const *)choices->known_ahead, name);
    gboolean is_listed = is_known || is_other(state->series.set, name);
    gtk_check_button_set_active(tick_at(self, i), is_known);
    gtk_widget_set_visible(self->rows->pdata[i], is_listed);
    has_others |= is_listed;
    selected = g_strcmp0(choices->time, name) == 0 ? i + 1 : selected;
  }
  adw_combo_row_set_selected(self->time_row, selected);
  gtk_widget_set_visible(GTK_WIDGET(self->known_ahead), has_others);
  self->updating = FALSE;
}

void cas_series_form_set_model(CasSeriesForm *self, CasDataModel *model) {
  g_set_object(&self->model, model);
  g_signal_connect_object(model, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
}

static void dispose(GObject *object) {
  CasSeriesForm *self = CAS_SERIES_FORM(object);
  self->updating = TRUE;
  g_clear_object(&self->model);
  g_clear_pointer(&self->table, cas_table_unref);
  g_clear_pointer(&self->times, g_ptr_array_unref);
  g_clear_pointer(&self->rows, g_ptr_array_unref);
  G_OBJECT_CLASS(cas_series_form_parent_class)->dispose(object);
}

static void cas_series_form_class_init(CasSeriesFormClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("train/series-form"));
  gtk_widget_class_bind_template_child(widget, CasSeriesForm, time_row);
  gtk_widget_class_bind_template_child(widget, CasSeriesForm, known_ahead);
  gtk_widget_class_bind_template_callback(widget, on_time_chosen);
}

static void cas_series_form_init(CasSeriesForm *self) {
  self->times = g_ptr_array_new();
  g_ptr_array_add(self->times, NULL);
  self->rows = g_ptr_array_new();
  gtk_widget_init_template(GTK_WIDGET(self));
}
