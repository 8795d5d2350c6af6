#include "app/explain/what-if-form.h"

#include "app/widgets/choice-row.h"
#include "app/widgets/template.h"
#include "core/error.h"
#include "explain/outputs.h"
#include "explain/what-if.h"
#include "explain/wording.h"

/* A wider model offers only its most influential inputs. */
#define MOST_FIELDS 60
#define MOST_CHOICES 100

struct _CasWhatIfForm {
  AdwBin parent;
  GtkListBox *fields;
  GtkLabel *remark;
  GtkWidget *undo_button;

  CasModel *model;
  int n_fields;
  int inputs[MOST_FIELDS]; /* of the fields */
  double *own, *values;
  gboolean filling;
};

G_DEFINE_FINAL_TYPE(CasWhatIfForm, cas_what_if_form, ADW_TYPE_BIN)

static void remark(CasWhatIfForm *self, const char *trouble) {
  g_autofree char *usual =
      self->n_fields < (int)self->model->inputs->len
          ? g_strdup_printf(_("Change a value to see what the model would predict. These are the "
                              "%d inputs that matter most."),
                            self->n_fields)
          : g_strdup(_("Change a value to see what the model would predict."));
  gtk_label_set_text(self->remark, trouble ? trouble : usual);
  gtk_widget_set_css_classes(GTK_WIDGET(self->remark),
                             (const char *[]){"caption", trouble ? "error" : "dim-label", NULL});
}

/* The categories are followed by a gap, and by any that the model does not know. */
static double chosen_value(const CasField *input, guint choice) {
  if (choice < input->categories->len)
    return choice;
  return choice == input->categories->len ? NAN : CAS_UNSEEN;
}

static gboolean read_field(CasWhatIfForm *self, GtkWidget *field, int input, GError **error) {
  if (ADW_IS_COMBO_ROW(field)) {
    self->values[input] = chosen_value(cas_model_input(self->model, input),
                                       adw_combo_row_get_selected(ADW_COMBO_ROW(field)));
    return TRUE;
  }
  const char *text = gtk_editable_get_text(GTK_EDITABLE(field));
  g_autofree char *own = cas_write_input(self->model, input, self->own[input]);
  if (!g_str_equal(text, own))
    return cas_read_input(self->model, input, text, &self->values[input], error);
  self->values[input] = self->own[input];
  return TRUE;
}

static void on_edited(GtkWidget *field) {
  CasWhatIfForm *self =
      (CasWhatIfForm *)gtk_widget_get_ancestor(field, cas_what_if_form_get_type());
  if (!self || self->filling)
    return;
  g_autoptr(GError) error = NULL;
  int input = self->inputs[gtk_list_box_row_get_index(GTK_LIST_BOX_ROW(field))];
  gboolean is_read = read_field(self, field, input, &error);
  (is_read ? gtk_widget_remove_css_class : gtk_widget_add_css_class)(field, "error");
  remark(self, error ? error->message : NULL);
  gtk_widget_set_sensitive(self->undo_button, TRUE);
  if (is_read)
    g_signal_emit_by_name(self, "changed");
}

static GtkWidget *new_choice(const CasModel *model, int input) {
  const GPtrArray *categories = cas_model_input(model, input)->categories;
  GtkWidget *field = adw_combo_row_new();
  GtkStringList *choices = gtk_string_list_new(NULL);
  for (guint c = 0; c < categories->len; c++)
    cas_append_name(choices, categories->pdata[c]);
  gtk_string_list_take(choices, cas_input_text(model, input, NAN));
  gtk_string_list_take(choices, cas_input_text(model, input, CAS_UNSEEN));
  cas_choice_row_fill(ADW_COMBO_ROW(field), choices, 0);
  g_signal_connect(field, "notify::selected", G_CALLBACK(on_edited), NULL);
  return field;
}

static GtkWidget *new_entry(void) {
  GtkWidget *field = g_object_new(ADW_TYPE_ENTRY_ROW, "use-markup", FALSE, NULL);
  g_signal_connect(field, "changed", G_CALLBACK(on_edited), NULL);
  return field;
}

static void make_fields(CasWhatIfForm *self, const CasBackground *background) {
  const CasModel *model = background->model;
  while (gtk_list_box_get_row_at_index(self->fields, 0))
    gtk_list_box_remove(self->fields, GTK_WIDGET(gtk_list_box_get_row_at_index(self->fields, 0)));
  self->own = g_renew(double, self->own, model->inputs->len);
  self->values = g_renew(double, self->values, model->inputs->len);
  self->n_fields = MIN((int)model->inputs->len, MOST_FIELDS);
  for (int f = 0; f < self->n_fields; f++) {
    int input = self->inputs[f] = model->inputs->len > MOST_FIELDS ? background->ranked[f] : f;
    const CasField *known = cas_model_input(model, input);
    GtkWidget *field = known->categories && known->categories->len <= MOST_CHOICES
                           ? new_choice(model, input)
                           : new_entry();
    g_autofree char *title = cas_column_title(model, input);
    g_object_set(field, "title", title, "name", known->name, NULL);
    gtk_list_box_append(self->fields, field);
  }
}

static void fill_fields(CasWhatIfForm *self) {
  memcpy(self->values, self->own, self->model->inputs->len * sizeof(double));
  self->filling = TRUE;
  for (int f = 0; f < self->n_fields; f++) {
    gpointer field = gtk_list_box_get_row_at_index(self->fields, f);
    const GPtrArray *categories = cas_model_input(self->model, self->inputs[f])->categories;
    double value = self->own[self->inputs[f]];
    g_autofree char *text = cas_write_input(self->model, self->inputs[f], value);
    if (ADW_IS_COMBO_ROW(field))
      adw_combo_row_set_selected(field,
                                 value >= 0 ? (guint)value : categories->len + !isnan(value));
    else
      gtk_editable_set_text(field, text);
    gtk_widget_remove_css_class(field, "error");
  }
  self->filling = FALSE;
  remark(self, NULL);
  gtk_widget_set_sensitive(self->undo_button, FALSE);
}

static void on_undo(CasWhatIfForm *self) {
  fill_fields(self);
  g_signal_emit_by_name(self, "changed");
}

void cas_what_if_form_show(CasWhatIfForm *self, const CasQuestion *question) {
  g_autoptr(CasModel) old = g_steal_pointer(&self->model);
  self->model = cas_model_ref(question->rows->model);
  if (!old || old->encoding != self->model->encoding)
    make_fields(self, question->background);
  for (int i = 0; i < (int)self->model->inputs->len; i++)
    self->own[i] = cas_input_value(question->rows->prediction->cases, i, question->row);
  fill_fields(self);
}

const double *cas_what_if_form_get_values(CasWhatIfForm *self) {
  return self->values;
}

static void dispose(GObject *object) {
  CAS_WHAT_IF_FORM(object)->filling = TRUE;
  G_OBJECT_CLASS(cas_what_if_form_parent_class)->dispose(object);
}

static void finalize(GObject *object) {
  CasWhatIfForm *self = CAS_WHAT_IF_FORM(object);
  g_clear_pointer(&self->model, cas_model_unref);
  g_free(self->own);
  g_free(self->values);
  G_OBJECT_CLASS(cas_what_if_form_parent_class)->finalize(object);
}

static void cas_what_if_form_class_init(CasWhatIfFormClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  G_OBJECT_CLASS(class)->finalize = finalize;
  g_signal_new("changed", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("explain/what-if-form"));
  gtk_widget_class_bind_template_child(widget, CasWhatIfForm, fields);
  gtk_widget_class_bind_template_child(widget, CasWhatIfForm, remark);
  gtk_widget_class_bind_template_child(widget, CasWhatIfForm, undo_button);
  gtk_widget_class_bind_template_callback(widget, on_undo);
}

static void cas_what_if_form_init(CasWhatIfForm *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
