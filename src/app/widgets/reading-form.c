#include "app/widgets/reading-form.h"

#include "app/widgets/choice-row.h"
#include "app/widgets/template.h"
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

struct _CasReadingForm {
  AdwBin parent;
  GtkLabel *format;
  AdwComboRow *sheet, *encoding, *separator, *decimal, *header;
  GtkEditable *missing;

  GStrv sheets;
  gpointer changed_row;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE(CasReadingForm, cas_reading_form, ADW_TYPE_BIN)

static void on_chosen(CasReadingForm *self, G_GNUC_UNUSED GParamSpec *property, gpointer row) {
  self->changed_row = row;
  if (!self->updating)
    g_signal_emit_by_name(self, "changed");
}

static void on_missing_applied(CasReadingForm *self) {
  on_chosen(self, NULL, self->missing);
}

void cas_reading_form_read(CasReadingForm *self, CasDataChoices *choices) {
  if (self->changed_row == self->missing) {
    g_free(choices->missing);
    choices->missing = g_strdup(gtk_editable_get_text(self->missing));
    return;
  }
  if (self->changed_row == self->sheet) {
    guint index = adw_combo_row_get_selected(self->sheet);
    g_free(choices->sheet);
    choices->sheet = index > 0 ? g_strdup(self->sheets[index - 1]) : NULL;
  }
  choices->encoding = encodings[adw_combo_row_get_selected(self->encoding)].name;
  choices->separator = separators[adw_combo_row_get_selected(self->separator)];
  choices->decimal_mark = decimal_marks[adw_combo_row_get_selected(self->decimal)];
  choices->header = adw_combo_row_get_selected(self->header);
  if (self->changed_row != self->decimal)
    cas_data_choices_forget_columns(choices);
}

static void show_sheets(CasReadingForm *self, GStrv sheets, const char *chosen) {
  if (!self->sheets ||
      !g_strv_equal((const char *const *)self->sheets, (const char *const *)sheets)) {
    g_strfreev(self->sheets);
    self->sheets = g_strdupv(sheets);
    GtkStringList *names = gtk_string_list_new((const char *[]){_("First with a table"), NULL});
    for (char **sheet = self->sheets; *sheet; sheet++)
      cas_append_name(names, *sheet);
    cas_choice_row_fill(self->sheet, names, 0);
  }
  guint selected = 0;
  for (guint i = 0; self->sheets[i]; i++)
    if (g_strcmp0(self->sheets[i], chosen) == 0)
      selected = i + 1;
  adw_combo_row_set_selected(self->sheet, selected);
}

void cas_reading_form_show(CasReadingForm *self, const CasDataChoices *choices, CasSourceKind kind,
                           GStrv sheets, const CasTable *table) {
  self->updating = TRUE;
  show_sheets(self, sheets, choices->sheet);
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
  gtk_widget_set_visible(GTK_WIDGET(self->sheet), kind == CAS_SOURCE_WORKBOOK);
  gtk_widget_set_visible(GTK_WIDGET(self->encoding), kind == CAS_SOURCE_TEXT);
  gtk_widget_set_visible(GTK_WIDGET(self->separator), kind == CAS_SOURCE_TEXT);
  gtk_widget_set_visible(GTK_WIDGET(self->decimal), kind != CAS_SOURCE_OTHER);
  gtk_widget_set_visible(GTK_WIDGET(self->header), kind != CAS_SOURCE_OTHER);
  gtk_label_set_text(self->format, table ? table->format : _("Not read"));
  self->updating = FALSE;
}

static void dispose(GObject *object) {
  CasReadingForm *self = CAS_READING_FORM(object);
  self->updating = TRUE;
  g_clear_pointer(&self->sheets, g_strfreev);
  G_OBJECT_CLASS(cas_reading_form_parent_class)->dispose(object);
}

static void cas_reading_form_class_init(CasReadingFormClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  g_signal_new("changed", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("widgets/reading-form"));
  gtk_widget_class_bind_template_child(widget, CasReadingForm, format);
  gtk_widget_class_bind_template_child(widget, CasReadingForm, sheet);
  gtk_widget_class_bind_template_child(widget, CasReadingForm, encoding);
  gtk_widget_class_bind_template_child(widget, CasReadingForm, separator);
  gtk_widget_class_bind_template_child(widget, CasReadingForm, decimal);
  gtk_widget_class_bind_template_child(widget, CasReadingForm, header);
  gtk_widget_class_bind_template_child(widget, CasReadingForm, missing);
  gtk_widget_class_bind_template_callback(widget, on_chosen);
  gtk_widget_class_bind_template_callback(widget, on_missing_applied);
}

static void fill(AdwComboRow *row, const char *const *labels) {
  cas_choice_row_fill(row, gtk_string_list_new(labels), 0);
}

static void cas_reading_form_init(CasReadingForm *self) {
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
}
