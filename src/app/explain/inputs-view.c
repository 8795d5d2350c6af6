#include "app/explain/inputs-view.h"

#include "app/explain/answer-panel.h"
#include "app/explain/chooser.h"
#include "app/widgets/template.h"
#include "explain/dependence.h"
#include "figures/explain/views.h"
#include "figures/importance.h"

struct _CasInputsView {
  AdwBin parent;
  GtkLabel *inputs_headline, *inputs_detail;
  CasAnswerPanel *importance_panel, *response_panel;
  GtkWidget *controls;
  GtkDropDown *input_chooser, *pair_chooser;

  CasQuestion question;
  gboolean filling;
};

G_DEFINE_FINAL_TYPE(CasInputsView, cas_inputs_view, ADW_TYPE_BIN)

static void ask_response(CasInputsView *self) {
  if (self->filling || !self->question.rows)
    return;
  int column = self->question.column = cas_chooser_get_input(self->input_chooser);
  int other = self->question.other_column = cas_chooser_get_input(self->pair_chooser);
  gtk_widget_set_visible(GTK_WIDGET(self->pair_chooser),
                         column >= 0 && self->question.rows->model->inputs->len > 1);
  cas_answer_panel_select(self->importance_panel, column);
  cas_answer_panel_select(self->response_panel, column);
  gboolean is_pair = column >= 0 && other >= 0 && other != column;
  cas_answer_panel_ask(self->response_panel,
                       (is_pair ? &cas_pair_figure : &cas_response_figure)->id, &self->question);
}

static void select_input(GtkWidget *view, G_GNUC_UNUSED const char *name, GVariant *parameter) {
  int input = 0;
  g_variant_get(parameter, "(&si)", NULL, &input);
  gtk_drop_down_set_selected(CAS_INPUTS_VIEW(view)->input_chooser, input + 1);
}

static void on_answered(CasInputsView *self) {
  const CasScene *importance = cas_answer_panel_get_scene(self->importance_panel);
  const CasScene *response = cas_answer_panel_get_scene(self->response_panel);
  g_autofree char *headline = importance ? cas_importance_describe(importance->subject) : NULL;
  g_autofree char *detail = response ? cas_dependence_describe(response->subject) : NULL;
  gtk_label_set_text(self->inputs_headline, headline ? headline : "");
  gtk_label_set_text(self->inputs_detail, detail ? detail : "");
}

void cas_inputs_view_show(CasInputsView *self, const CasQuestion *question) {
  gboolean has_new_rows = self->question.rows != question->rows;
  if (!cas_questions_share_columns(&self->question, question)) {
    self->filling = TRUE;
    cas_chooser_fill_inputs(self->input_chooser, question->rows->model, _("All Inputs"), -1);
    cas_chooser_fill_inputs(self->pair_chooser, question->rows->model, _("Pair With…"), -1);
    self->filling = FALSE;
  }
  if (cas_question_follow(&self->question, question))
    ask_response(self);
  if (has_new_rows)
    cas_answer_panel_ask(self->importance_panel, cas_importance_figure.id, question);
}

static void dispose(GObject *object) {
  cas_question_follow(&CAS_INPUTS_VIEW(object)->question, NULL);
  G_OBJECT_CLASS(cas_inputs_view_parent_class)->dispose(object);
}

static void cas_inputs_view_class_init(CasInputsViewClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  g_type_ensure(cas_answer_panel_get_type());
  gtk_widget_class_install_action(widget, "page.select-part", "(si)", select_input);
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("explain/inputs-view"));
  gtk_widget_class_bind_template_child(widget, CasInputsView, inputs_headline);
  gtk_widget_class_bind_template_child(widget, CasInputsView, inputs_detail);
  gtk_widget_class_bind_template_child(widget, CasInputsView, importance_panel);
  gtk_widget_class_bind_template_child(widget, CasInputsView, response_panel);
  gtk_widget_class_bind_template_child(widget, CasInputsView, controls);
  gtk_widget_class_bind_template_child(widget, CasInputsView, input_chooser);
  gtk_widget_class_bind_template_child(widget, CasInputsView, pair_chooser);
  gtk_widget_class_bind_template_callback(widget, ask_response);
  gtk_widget_class_bind_template_callback(widget, on_answered);
}

static void cas_inputs_view_init(CasInputsView *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  CasFigurePanel *response = cas_answer_panel_get_panel(self->response_panel);
  cas_figure_panel_add_figure(cas_answer_panel_get_panel(self->importance_panel),
                              &cas_importance_figure, N_("Importance"));
  cas_figure_panel_add_figure(response, &cas_response_figure, N_("Response"));
  cas_figure_panel_add_figure(response, &cas_pair_figure, N_("Response"));
  cas_figure_panel_add_control(response, self->controls);
}
