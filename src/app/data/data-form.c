#include "app/data/data-form.h"

#include "app/widgets/choice-row.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/picture-form.h"
#include "app/widgets/reading-form.h"
#include "app/widgets/template.h"
#include "core/error.h"

struct _CasDataForm {
  AdwBin parent;
  CasReadingForm *reading;
  CasPictureForm *picture_form;
  AdwComboRow *split_by, *split;
  GtkWidget *validation_share_row, *test_share_row;
  GtkSpinButton *validation_share, *test_share;
  AdwActionRow *validation_file, *test_file;
  GtkWidget *clear_validation, *clear_test, *split_section;

  CasDataModel *model;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE(CasDataForm, cas_data_form, ADW_TYPE_BIN)

static void on_reading_chosen(CasDataForm *self) {
  cas_reading_form_read(self->reading, cas_data_model_edit(self->model));
  cas_data_model_apply(self->model, TRUE);
}

static void on_split_chosen(CasDataForm *self) {
  if (self->updating)
    return;
  double *split = cas_data_model_edit(self->model)->split;
  gboolean custom = adw_combo_row_get_selected(self->split) == 1;
  split[CAS_VALIDATION] = custom * gtk_spin_button_get_value(self->validation_share);
  split[CAS_TEST] = custom * gtk_spin_button_get_value(self->test_share);
  split[CAS_TRAIN] = custom * (100 - split[CAS_VALIDATION] - split[CAS_TEST]);
  cas_data_model_apply(self->model, FALSE);
}

static void on_split_by_chosen(CasDataForm *self) {
  if (self->updating)
    return;
  cas_data_model_edit(self->model)->split_by = adw_combo_row_get_selected(self->split_by);
  cas_data_model_apply(self->model, FALSE);
}

/* Rows with no date, split at random for want of a reason, leave nothing to choose. */
static gboolean has_other_splits(const CasDataState *state) {
  const CasProblem *draft = state->draft;
  return cas_data_choices_split_by(state->choices) != CAS_SPLIT_GUESS ||
         (draft && draft->split_by != CAS_SPLIT_FILE &&
          (draft->time_column >= 0 || draft->split_guessed));
}

static void set_part_file(CasDataForm *self, CasPart part, const char *path) {
  CasDataChoices *choices = cas_data_model_edit(self->model);
  g_free(choices->part_files[part]);
  choices->part_files[part] = g_strdup(path);
  cas_data_model_apply(self->model, TRUE);
}

static void on_part_file_chosen(GtkWidget *row, const char *path) {
  CasDataForm *self = CAS_DATA_FORM(gtk_widget_get_ancestor(row, cas_data_form_get_type()));
  if (self && self->model)
    set_part_file(self, row == GTK_WIDGET(self->test_file) ? CAS_TEST : CAS_VALIDATION, path);
}

static void on_part_activated(GtkWidget *row) {
  cas_ask_data_file(row, adw_preferences_row_get_title(ADW_PREFERENCES_ROW(row)),
                    on_part_file_chosen);
}

static void on_part_cleared(CasDataForm *self, GtkWidget *button) {
  set_part_file(self, button == self->clear_test ? CAS_TEST : CAS_VALIDATION, NULL);
}

static void show_part_file(AdwActionRow *row, GtkWidget *clear, const char *path) {
  g_autofree char *name = path ? g_filename_display_basename(path) : g_strdup(_("None"));
  adw_action_row_set_subtitle(row, name);
  gtk_widget_set_visible(clear, path != NULL);
}

static void on_changed(CasDataForm *self) {
  const CasDataState *state = cas_data_model_get_state(self->model);
  const CasDataChoices *choices = state->choices;
  gboolean custom = choices->split[CAS_TRAIN] > 0;
  self->updating = TRUE;
  gtk_widget_set_visible(self->split_section, choices->horizon <= 0);
  cas_reading_form_show(self->reading, choices, state->kind, state->sheets, state->table,
                        state->error);
  adw_combo_row_set_selected(self->split_by, choices->split_by);
  gtk_widget_set_visible(GTK_WIDGET(self->split_by), has_other_splits(state));
  adw_combo_row_set_selected(self->split, custom);
  if (custom) {
    gtk_spin_button_set_value(self->validation_share, choices->split[CAS_VALIDATION]);
    gtk_spin_button_set_value(self->test_share, choices->split[CAS_TEST]);
  }
  gtk_widget_set_visible(self->validation_share_row,
                         custom && !choices->part_files[CAS_VALIDATION]);
  gtk_widget_set_visible(self->test_share_row, custom && !choices->part_files[CAS_TEST]);
  show_part_file(self->validation_file, self->clear_validation,
                 choices->part_files[CAS_VALIDATION]);
  show_part_file(self->test_file, self->clear_test, choices->part_files[CAS_TEST]);
  self->updating = FALSE;
}

void cas_data_form_set_model(CasDataForm *self, CasDataModel *model) {
  g_set_object(&self->model, model);
  cas_picture_form_set_model(self->picture_form, model);
  g_signal_connect_object(model, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
}

static void dispose(GObject *object) {
  CasDataForm *self = CAS_DATA_FORM(object);
  self->updating = TRUE;
  g_clear_object(&self->model);
  G_OBJECT_CLASS(cas_data_form_parent_class)->dispose(object);
}

static void cas_data_form_class_init(CasDataFormClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  g_type_ensure(cas_picture_form_get_type());
  g_type_ensure(cas_reading_form_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("data/data-form"));
  gtk_widget_class_bind_template_child(widget, CasDataForm, split);
  gtk_widget_class_bind_template_child(widget, CasDataForm, split_section);
  gtk_widget_class_bind_template_child(widget, CasDataForm, split_by);
  gtk_widget_class_bind_template_child(widget, CasDataForm, reading);
  gtk_widget_class_bind_template_child(widget, CasDataForm, picture_form);
  gtk_widget_class_bind_template_child(widget, CasDataForm, validation_share_row);
  gtk_widget_class_bind_template_child(widget, CasDataForm, test_share_row);
  gtk_widget_class_bind_template_child(widget, CasDataForm, validation_share);
  gtk_widget_class_bind_template_child(widget, CasDataForm, test_share);
  gtk_widget_class_bind_template_child(widget, CasDataForm, validation_file);
  gtk_widget_class_bind_template_child(widget, CasDataForm, test_file);
  gtk_widget_class_bind_template_child(widget, CasDataForm, clear_validation);
  gtk_widget_class_bind_template_child(widget, CasDataForm, clear_test);
  gtk_widget_class_bind_template_callback(widget, on_reading_chosen);
  gtk_widget_class_bind_template_callback(widget, on_split_chosen);
  gtk_widget_class_bind_template_callback(widget, on_split_by_chosen);
  gtk_widget_class_bind_template_callback(widget, on_part_activated);
  gtk_widget_class_bind_template_callback(widget, on_part_cleared);
}

static void cas_data_form_init(CasDataForm *self) {
  self->updating = TRUE;
  gtk_widget_init_template(GTK_WIDGET(self));
  const char *const kinds[] = {[CAS_SPLIT_GUESS] = _("Automatic"),
                               [CAS_SPLIT_RANDOM] = _("At random"),
                               [CAS_SPLIT_TIME] = _("By time"),
                               NULL};
  cas_choice_row_fill(self->split_by, gtk_string_list_new(kinds), 0);
  cas_choice_row_fill(self->split,
                      gtk_string_list_new((const char *[]){_("Automatic"), _("Custom"), NULL}), 0);
}
