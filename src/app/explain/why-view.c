#include "app/explain/why-view.h"

#include "app/explain/answer-panel.h"
#include "app/explain/row-list.h"
#include "app/explain/what-if-form.h"
#include "app/widgets/template.h"
#include "explain/contributions.h"
#include "figures/explain/views.h"
#include "model/results.h"

struct _CasWhyView {
  AdwBin parent;
  GtkLabel *why_headline, *why_reasons;
  CasRowList *all_rows;
  CasWhatIfForm *what_if;
  CasAnswerPanel *waterfall_panel;

  CasQuestion question;
};

G_DEFINE_FINAL_TYPE(CasWhyView, cas_why_view, ADW_TYPE_BIN)

static void ask(CasWhyView *self) {
  self->question.values = cas_what_if_form_get_values(self->what_if);
  cas_answer_panel_ask(self->waterfall_panel, cas_waterfall_figure.id, &self->question);
}

static void on_row_selected(CasWhyView *self, int row) {
  self->question.row = row;
  cas_what_if_form_show(self->what_if, &self->question);
  ask(self);
}

/* A run keeps only some rows, so a number leads to the first that is not before it. */
static void on_number_typed(CasWhyView *self, GtkEditable *entry) {
  gint64 number = g_ascii_strtoll(gtk_editable_get_text(entry), NULL, 10);
  if (number <= 0 || !self->question.rows)
    return;
  int row = 0;
  while (row < self->question.rows->prediction->n_rows - 1 &&
         cas_explained_row_number(self->question.rows, row) < number)
    row++;
  cas_row_list_select(self->all_rows, row);
  on_row_selected(self, row);
}

static void on_answered(CasWhyView *self) {
  const CasScene *scene = cas_answer_panel_get_scene(self->waterfall_panel);
  const CasContributions *answer = scene ? scene->subject : NULL;
  g_autofree char *headline = answer ? cas_contributions_headline(answer) : g_strdup("");
  g_autofree char *reasons = answer ? cas_contributions_reasons(answer) : g_strdup("");
  g_autofree char *flags =
      answer && !answer->is_edited
          ? cas_prediction_describe_flags(answer->rows->prediction, answer->row)
          : g_strdup("");
  g_autofree char *all =
      *flags ? g_strdup_printf(_("%s Unlike the training rows: %s."), reasons, flags)
             : g_strdup(reasons);
  gtk_label_set_text(self->why_headline, headline);
  gtk_label_set_text(self->why_reasons, all);
}

void cas_why_view_show(CasWhyView *self, const CasQuestion *question, int row) {
  gboolean stays = row < 0 && cas_questions_share_rows(&self->question, question);
  if (!cas_question_follow(&self->question, question) && stays)
    return;
  int target = question->rows->model->n_classes > 0 ? 0 : MAX(question->output, 0);
  row = stays ? self->question.row : MAX(row, 0);
  cas_row_list_show(self->all_rows, question->rows, target, NULL);
  cas_row_list_select(self->all_rows, row);
  if (stays)
    ask(self);
  else
    on_row_selected(self, row);
}

static void finalize(GObject *object) {
  cas_question_follow(&CAS_WHY_VIEW(object)->question, NULL);
  G_OBJECT_CLASS(cas_why_view_parent_class)->finalize(object);
}

static void cas_why_view_class_init(CasWhyViewClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  g_type_ensure(cas_answer_panel_get_type());
  g_type_ensure(cas_row_list_get_type());
  g_type_ensure(cas_what_if_form_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("explain/why-view"));
  gtk_widget_class_bind_template_child(widget, CasWhyView, why_headline);
  gtk_widget_class_bind_template_child(widget, CasWhyView, why_reasons);
  gtk_widget_class_bind_template_child(widget, CasWhyView, all_rows);
  gtk_widget_class_bind_template_child(widget, CasWhyView, what_if);
  gtk_widget_class_bind_template_child(widget, CasWhyView, waterfall_panel);
  gtk_widget_class_bind_template_callback(widget, ask);
  gtk_widget_class_bind_template_callback(widget, on_row_selected);
  gtk_widget_class_bind_template_callback(widget, on_number_typed);
  gtk_widget_class_bind_template_callback(widget, on_answered);
}

static void cas_why_view_init(CasWhyView *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  cas_figure_panel_add_figure(cas_answer_panel_get_panel(self->waterfall_panel),
                              &cas_waterfall_figure, NULL);
}
