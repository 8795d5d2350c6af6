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
    {NULL, N_("As in training")},
    {"utf-8", "UTF-8"},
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
  AdwComboRow *sheet, *encoding, *separator, *decimal, *header, *date_order, *uneven_rows;
  GtkEditable *missing, *not_missing;

  guint first_encoding; /* that is offered; choosing it names none */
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

static void on_applied(CasReadingForm *self, gpointer row) {
  on_chosen(self, NULL, row);
}

void cas_reading_form_read(CasReadingForm *self, CasDataChoices *choices) {
  if (GTK_IS_EDITABLE(self->changed_row)) {
    char **list = self->changed_row == self->missing ? &choices->missing : &choices->not_missing;
    g_free(*list);
    *list = g_strdup(gtk_editable_get_text(self->changed_row));
    return;
  }
  if (self->changed_row == self->sheet) {
    guint index = adw_combo_row_get_selected(self->sheet);
    g_free(choices->sheet);
    choices->sheet = index > 0 ? g_strdup(self->sheets[index - 1]) : NULL;
  }
  guint encoding = adw_combo_row_get_selected(self->encoding);
  choices->encoding = encoding > 0 ? encodings[self->first_encoding + encoding].name : NULL;
  choices->separator = separators[adw_combo_row_get_selected(self->separator)];
  choices->decimal_mark = decimal_marks[adw_combo_row_get_selected(self->decimal)];
  choices->header = adw_combo_row_get_selected(self->header);
  choices->date_order = adw_combo_row_get_selected(self->date_order);
  choices->uneven_rows = adw_combo_row_get_selected(self->uneven_rows);
  if (self->changed_row != self->decimal && self->changed_row != self->date_order &&
      self->changed_row != self->uneven_rows)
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

static void show_text(GtkEditable *entry, const char *text) {
  if (!g_str_equal(gtk_editable_get_text(entry), text))
    gtk_editable_set_text(entry, text);
}

/* These rows are for the few files that raise the matter. */
static void show_rare_choices(CasReadingForm *self, const CasDataChoices *choices,
                              const CasTable *table, const GError *error) {
  gboolean date_order = choices->date_order || (error && strstr(error->message, "--date-order"));
  gboolean not_missing = *choices->not_missing != '\0';
  for (int c = 0; table && c < (int)table->columns->len; c++) {
    const CasColumn *column = cas_table_column(table, c);
    date_order |= column->problem && column->doubt == CAS_DOUBT_DATE_ORDER;
    not_missing |= cas_gap_may_be_label(column);
  }
  adw_combo_row_set_selected(self->date_order, choices->date_order);
  adw_combo_row_set_selected(self->uneven_rows, choices->uneven_rows);
  show_text(self->not_missing, choices->not_missing);
  gtk_widget_set_visible(GTK_WIDGET(self->date_order), date_order);
  gtk_widget_set_visible(GTK_WIDGET(self->not_missing), not_missing);
  gtk_widget_set_visible(GTK_WIDGET(self->uneven_rows),
                         choices->uneven_rows ||
                             g_error_matches(error, CAS_ERROR, CAS_ERROR_UNEVEN));
}

void cas_reading_form_show(CasReadingForm *self, const CasDataChoices *choices, CasSourceKind kind,
                           GStrv sheets, const CasTable *table, const GError *error) {
  self->updating = TRUE;
  show_sheets(self, sheets, choices->sheet);
  guint encoding = 0;
  for (guint i = self->first_encoding; i < G_N_ELEMENTS(encodings); i++)
    if (g_strcmp0(encodings[i].name, choices->encoding) == 0)
      encoding = i - self->first_encoding;
  adw_combo_row_set_selected(self->encoding, encoding);
  adw_combo_row_set_selected(
      self->separator,
      (const char *)memchr(separators, choices->separator, sizeof separators) - separators);
  adw_combo_row_set_selected(
      self->decimal,
      (const char *)memchr(decimal_marks, choices->decimal_mark, sizeof decimal_marks) -
          decimal_marks);
  adw_combo_row_set_selected(self->header, choices->header);
  show_text(self->missing, choices->missing);
  show_rare_choices(self, choices, table, error);
  gtk_widget_set_visible(GTK_WIDGET(self->sheet), kind == CAS_SOURCE_WORKBOOK);
  gtk_widget_set_visible(GTK_WIDGET(self->encoding), kind == CAS_SOURCE_TEXT);
  gtk_widget_set_visible(GTK_WIDGET(self->separator), kind == CAS_SOURCE_TEXT);
  gtk_widget_set_visible(GTK_WIDGET(self->decimal), kind != CAS_SOURCE_OTHER);
  gtk_widget_set_visible(GTK_WIDGET(self->header), kind != CAS_SOURCE_OTHER);
  /* Pictures alone have no cells to read. */
  gboolean has_pictures = table ? table->pictures != NULL : choices->features != NULL;
  gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(self->sheet)),
                         kind != CAS_SOURCE_OTHER || !has_pictures);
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
  gtk_widget_class_bind_template_child(widget, CasReadingForm, not_missing);
  gtk_widget_class_bind_template_child(widget, CasReadingForm, date_order);
  gtk_widget_class_bind_template_child(widget, CasReadingForm, uneven_rows);
  gtk_widget_class_bind_template_callback(widget, on_chosen);
  gtk_widget_class_bind_template_callback(widget, on_applied);
}

static void fill(AdwComboRow *row, const char *const *labels) {
  cas_choice_row_fill(row, gtk_string_list_new(labels), 0);
}

static void offer_encodings(CasReadingForm *self, guint first) {
  GtkStringList *labels = gtk_string_list_new(NULL);
  for (gsize i = first; i < G_N_ELEMENTS(encodings); i++)
    gtk_string_list_append(labels, _(encodings[i].label));
  self->first_encoding = first;
  cas_choice_row_fill(self->encoding, labels, 0);
}

void cas_reading_form_follow_model(CasReadingForm *self) {
  offer_encodings(self, 0);
}

static void cas_reading_form_init(CasReadingForm *self) {
  self->updating = TRUE;
  gtk_widget_init_template(GTK_WIDGET(self));
  offer_encodings(self, 1);
  fill(self->date_order, (const char *[]){_("Detect"), _("Day first"), _("Month first"), NULL});
  fill(self->uneven_rows,
       (const char *[]){_("Refuse the file"), _("End short ones with gaps"), _("Skip them"), NULL});
  fill(self->separator, (const char *[]){_("Detect"), _("Comma"), _("Semicolon"), _("Tab"),
                                         _("Spaces"), _("Vertical bar"), NULL});
  fill(self->decimal, (const char *[]){_("Detect"), _("Point"), _("Comma"), NULL});
  fill(self->header, (const char *[]){_("Detect"), _("Yes"), _("No"), NULL});
}
