#include "app/data-form.h"

#include "app/application.h"
#include "app/choice-row.h"
#include "app/data-panel.h"
#include "app/dialogs.h"
#include "core/error.h"

#include <string.h>

/* The first choice of each row leaves the matter to the reader. */
static const char separators[] = "\0,;\t |";
static const char decimal_marks[] = "\0.,";
static const struct {
  const char *name, *label;
} encodings[] = {
    {NULL, "UTF-8"},
    {"utf-16", "UTF-16"},
    {"windows-1252", N_("Western (Windows-1252)")},
    {"macintosh", N_("Western (Mac Roman)")},
    {"windows-1250", N_("Central European (Windows-1250)")},
    {"windows-1251", N_("Cyrillic (Windows-1251)")},
    {"windows-1253", N_("Greek (Windows-1253)")},
    {"windows-1254", N_("Turkish (Windows-1254)")},
    {"windows-1255", N_("Hebrew (Windows-1255)")},
    {"windows-1256", N_("Arabic (Windows-1256)")},
    {"gb18030", N_("Simplified Chinese (GB 18030)")},
    {"big5", N_("Traditional Chinese (Big5)")},
    {"cp932", N_("Japanese (Shift JIS)")},
    {"cp949", N_("Korean (EUC-KR)")},
};

struct _CasDataForm {
  AdwBin parent;
  GtkLabel *format;
  AdwComboRow *sheet, *encoding, *separator, *decimal, *header, *split;
  GtkEditable *missing;
  GtkWidget *validation_share_row, *test_share_row;
  GtkSpinButton *validation_share, *test_share;
  AdwActionRow *validation_file, *test_file;
  GtkWidget *clear_validation, *clear_test;

  CasDataModel *model;
  GStrv sheets;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE(CasDataForm, cas_data_form, ADW_TYPE_BIN)

static void on_reading_chosen(CasDataForm *self, G_GNUC_UNUSED GParamSpec *property,
                              AdwComboRow *row) {
  if (self->updating)
    return;
  CasDataChoices *choices = cas_data_model_edit(self->model);
  guint index = adw_combo_row_get_selected(row);
  if (row == self->sheet) {
    g_free(choices->sheet);
    choices->sheet = index > 0 ? g_strdup(self->sheets[index - 1]) : NULL;
  }
  choices->encoding = encodings[adw_combo_row_get_selected(self->encoding)].name;
  choices->separator = separators[adw_combo_row_get_selected(self->separator)];
  choices->decimal_mark = decimal_marks[adw_combo_row_get_selected(self->decimal)];
  choices->header = adw_combo_row_get_selected(self->header);
  if (row != self->decimal)
    cas_data_choices_forget_columns(choices);
  cas_data_model_apply(self->model, TRUE);
}

static void on_missing_applied(CasDataForm *self) {
  CasDataChoices *choices = cas_data_model_edit(self->model);
  g_free(choices->missing);
  choices->missing = g_strdup(gtk_editable_get_text(self->missing));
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

static void show_sheets(CasDataForm *self, const CasDataState *state) {
  if (!self->sheets ||
      !g_strv_equal((const char *const *)self->sheets, (const char *const *)state->sheets)) {
    g_strfreev(self->sheets);
    self->sheets = g_strdupv(state->sheets);
    GtkStringList *names = gtk_string_list_new((const char *[]){_("First with a table"), NULL});
    for (char **sheet = self->sheets; *sheet; sheet++)
      cas_append_name(names, *sheet);
    cas_choice_row_fill(self->sheet, names, 0);
  }
  guint selected = 0;
  for (guint i = 0; self->sheets[i]; i++)
    if (g_strcmp0(self->sheets[i], state->choices->sheet) == 0)
      selected = i + 1;
  adw_combo_row_set_selected(self->sheet, selected);
}

static void show_reading(CasDataForm *self, const CasDataState *state) {
  const CasDataChoices *choices = state->choices;
  show_sheets(self, state);
  for (guint i = 0; i < G_N_ELEMENTS(encodings); i++)
    if (g_strcmp0(encodings[i].name, choices->encoding) == 0)
      adw_combo_row_set_selected(self->encoding, i);
  adw_combo_row_set_selected(
      self->separator,
      (const char *)memchr(separators, choices->separator, sizeof separators) - separators);
  adw_combo_row_set_selected(
      self->decimal,
      (const char *)memchr(decimal_marks, choices->decimal_mark, sizeof decimal_marks) -
          decimal_marks);
  adw_combo_row_set_selected(self->header, choices->header);
  if (!g_str_equal(gtk_editable_get_text(self->missing), choices->missing))
    gtk_editable_set_text(self->missing, choices->missing);
  gtk_widget_set_visible(GTK_WIDGET(self->sheet), state->kind == CAS_SOURCE_WORKBOOK);
  gtk_widget_set_visible(GTK_WIDGET(self->encoding), state->kind == CAS_SOURCE_TEXT);
  gtk_widget_set_visible(GTK_WIDGET(self->separator), state->kind == CAS_SOURCE_TEXT);
  gtk_widget_set_visible(GTK_WIDGET(self->decimal), state->kind != CAS_SOURCE_OTHER);
  gtk_widget_set_visible(GTK_WIDGET(self->header), state->kind != CAS_SOURCE_OTHER);
  gtk_label_set_text(self->format, state->table ? state->table->format : _("Not read"));
}

static void on_changed(CasDataForm *self) {
  const CasDataState *state = cas_data_model_get_state(self->model);
  const CasDataChoices *choices = state->choices;
  gboolean custom = choices->split[CAS_TRAIN] > 0;
  self->updating = TRUE;
  show_reading(self, state);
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
  g_signal_connect_object(model, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
}

static void dispose(GObject *object) {
  CasDataForm *self = CAS_DATA_FORM(object);
  self->updating = TRUE;
  g_clear_object(&self->model);
  g_clear_pointer(&self->sheets, g_strfreev);
  G_OBJECT_CLASS(cas_data_form_parent_class)->dispose(object);
}

static void cas_data_form_class_init(CasDataFormClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("data-form"));
  gtk_widget_class_bind_template_child(widget, CasDataForm, format);
  gtk_widget_class_bind_template_child(widget, CasDataForm, sheet);
  gtk_widget_class_bind_template_child(widget, CasDataForm, encoding);
  gtk_widget_class_bind_template_child(widget, CasDataForm, separator);
  gtk_widget_class_bind_template_child(widget, CasDataForm, decimal);
  gtk_widget_class_bind_template_child(widget, CasDataForm, header);
  gtk_widget_class_bind_template_child(widget, CasDataForm, split);
  gtk_widget_class_bind_template_child(widget, CasDataForm, missing);
  gtk_widget_class_bind_template_child(widget, CasDataForm, validation_share_row);
  gtk_widget_class_bind_template_child(widget, CasDataForm, test_share_row);
  gtk_widget_class_bind_template_child(widget, CasDataForm, validation_share);
  gtk_widget_class_bind_template_child(widget, CasDataForm, test_share);
  gtk_widget_class_bind_template_child(widget, CasDataForm, validation_file);
  gtk_widget_class_bind_template_child(widget, CasDataForm, test_file);
  gtk_widget_class_bind_template_child(widget, CasDataForm, clear_validation);
  gtk_widget_class_bind_template_child(widget, CasDataForm, clear_test);
  gtk_widget_class_bind_template_callback(widget, on_reading_chosen);
  gtk_widget_class_bind_template_callback(widget, on_missing_applied);
  gtk_widget_class_bind_template_callback(widget, on_split_chosen);
  gtk_widget_class_bind_template_callback(widget, on_part_activated);
  gtk_widget_class_bind_template_callback(widget, on_part_cleared);
}

static void fill(AdwComboRow *row, const char *const *labels) {
  cas_choice_row_fill(row, gtk_string_list_new(labels), 0);
}

static void cas_data_form_init(CasDataForm *self) {
  self->updating = TRUE;
  gtk_widget_init_template(GTK_WIDGET(self));
  GtkStringList *labels = gtk_string_list_new(NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(encodings); i++)
    gtk_string_list_append(labels, _(encodings[i].label));
  cas_choice_row_fill(self->encoding, labels, 0);
  fill(self->separator, (const char *[]){_("Detect"), _("Comma"), _("Semicolon"), _("Tab"),
                                         _("Spaces"), _("Vertical bar"), NULL});
  fill(self->decimal, (const char *[]){_("Detect"), _("Point"), _("Comma"), NULL});
  fill(self->header, (const char *[]){_("Detect"), _("Yes"), _("No"), NULL});
  fill(self->split, (const char *[]){_("Automatic"), _("Custom"), NULL});
}
