#include "app/train/data-panel.h"

#include "app/train/series-form.h"
#include "app/widgets/picture-form.h"
#include "app/widgets/remedies.h"
#include "app/widgets/template.h"
#include "core/error.h"

#define MAX_REMARKS 2

struct _CasDataPanel {
  AdwBin parent;
  GtkLabel *summary;
  GtkLabel *remarks;
  CasRemedies *remedies;
  CasPictureForm *picture_form;
  CasSeriesForm *series_form;

  CasDataModel *model;
};

G_DEFINE_FINAL_TYPE(CasDataPanel, cas_data_panel, ADW_TYPE_BIN)

/* Of the objection's lines, or else of the remarks. */
static char *join_first(const CasDataState *state) {
  const char *objection = cas_data_state_objection(state);
  g_auto(GStrv) lines = g_strsplit(objection ? objection : "", "\n", -1);
  g_autoptr(GPtrArray) remarks = objection ? g_ptr_array_new() : cas_list_remarks(state->draft);
  for (char **line = lines; *line; line++)
    g_ptr_array_add(remarks, *line);
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < MIN(remarks->len, MAX_REMARKS); i++)
    g_string_append_printf(text, "%s%s", i ? "\n" : "", (const char *)remarks->pdata[i]);
  if (remarks->len > MAX_REMARKS)
    g_string_append_printf(text, _("\n(%u more on the Data page)"), remarks->len - MAX_REMARKS);
  return cas_without_options(text->str);
}

static void on_changed(CasDataPanel *self) {
  const CasDataState *state = cas_data_model_get_state(self->model);
  const char *objection = cas_data_state_objection(state);
  g_autofree char *summary = state->series.set ? cas_series_describe_size(state->series.set)
                             : objection       ? g_strdup("")
                                               : cas_describe_problem(state->draft);
  g_autofree char *remarks = join_first(state);
  gtk_label_set_text(self->summary, summary);
  gtk_label_set_text(self->remarks, remarks);
  gtk_widget_set_visible(GTK_WIDGET(self->remarks), *remarks != '\0');
  gtk_widget_set_css_classes(GTK_WIDGET(self->remarks),
                             (const char *[]){"caption", objection ? "error" : "dim-label", NULL});
  gtk_widget_show(GTK_WIDGET(self));
}

void cas_data_panel_set_model(CasDataPanel *self, CasDataModel *model) {
  g_set_object(&self->model, model);
  cas_picture_form_set_model(self->picture_form, model);
  cas_remedies_set_model(self->remedies, model);
  cas_series_form_set_model(self->series_form, model);
  g_signal_connect_object(model, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
}

static void dispose(GObject *object) {
  g_clear_object(&CAS_DATA_PANEL(object)->model);
  G_OBJECT_CLASS(cas_data_panel_parent_class)->dispose(object);
}

static void cas_data_panel_class_init(CasDataPanelClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  g_type_ensure(cas_picture_form_get_type());
  g_type_ensure(cas_remedies_get_type());
  g_type_ensure(cas_series_form_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("train/data-panel"));
  gtk_widget_class_bind_template_child(widget, CasDataPanel, summary);
  gtk_widget_class_bind_template_child(widget, CasDataPanel, remarks);
  gtk_widget_class_bind_template_child(widget, CasDataPanel, remedies);
  gtk_widget_class_bind_template_child(widget, CasDataPanel, picture_form);
  gtk_widget_class_bind_template_child(widget, CasDataPanel, series_form);
}

static void cas_data_panel_init(CasDataPanel *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
