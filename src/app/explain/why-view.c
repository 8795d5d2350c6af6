#include "app/explain/why-view.h"

#include "app/explain/answer-panel.h"
#include "app/explain/row-list.h"
#include "app/explain/what-if-form.h"
#include "app/widgets/template.h"
#include "core/error.h"
#include "explain/picture-map.h"
#include "figures/explain/views.h"
#include "model/results.h"

struct _CasWhyView {
  AdwBin parent;
  GtkLabel *why_headline, *why_reasons;
  GtkWidget *side_switcher, *row_number;
  CasRowList *all_rows;
  CasWhatIfForm *what_if;
  CasAnswerPanel *waterfall_panel;

  CasQuestion question;
};

G_DEFINE_FINAL_TYPE(CasWhyView, cas_why_view, ADW_TYPE_BIN)

static gboolean has_pictures(CasWhyView *self) {
  return self->question.rows->model->encoding->pictures != NULL;
}

static void ask(CasWhyView *self) {
  const CasFigure *figure = has_pictures(self) ? &cas_picture_map_figure : &cas_waterfall_figure;
  self->question.values = has_pictures(self) ? NULL : cas_what_if_form_get_values(self->what_if);
  cas_answer_panel_ask(self->waterfall_panel, figure->id, &self->question);
}

static void on_row_selected(CasWhyView *self, int row) {
  self->question.row = row;
  if (!has_pictures(self))
    cas_what_if_form_show(self->what_if, &self->question);
  ask(self);
}

/* A run keeps only some rows, so a number leads to the first that is not before it. */
static int find_number(const CasExplainedRows *rows, const char *text) {
  gint64 number = g_ascii_strtoll(text, NULL, 10);
  int row = 0;
  while (row < rows->prediction->n_rows - 1 && cas_explained_row_number(rows, row) < number)
    row++;
  return number > 0 ? row : -1;
}

static int find_name(const CasExplainedRows *rows, const char *text) {
  g_autofree char *wanted = g_utf8_casefold(text, -1);
  for (int row = 0; *wanted && row < rows->prediction->n_rows; row++) {
    g_autofree char *name = cas_explained_row_name(rows, row);
    g_autofree char *key = g_utf8_casefold(name, -1);
    if (strstr(key, wanted))
      return row;
  }
  return -1;
}

static void on_number_typed(CasWhyView *self, GtkEditable *entry) {
  if (!self->question.rows)
    return;
  int row = (has_pictures(self) ? find_name : find_number)(self->question.rows,
                                                           gtk_editable_get_text(entry));
  if (row < 0)
    return;
  cas_row_list_select(self->all_rows, row);
  on_row_selected(self, row);
}

static void on_answered(CasWhyView *self) {
  const CasScene *scene = cas_answer_panel_get_scene(self->waterfall_panel);
  const CasPictureMap *map =
      scene && scene->subject_type == &cas_picture_map_type ? scene->subject : NULL;
  const CasContributions *answer = map ? map->contributions : scene ? scene->subject : NULL;
  g_autofree char *headline = answer ? cas_contributions_headline(answer) : g_strdup("");
  g_autofree char *reasons = map      ? cas_picture_map_reasons(map)
                             : answer ? cas_contributions_reasons(answer)
                                      : g_strdup("");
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

/* A picture has no values to edit, and goes by its name. */
static void offer_controls(CasWhyView *self) {
  gboolean pictures = has_pictures(self);
  gtk_widget_set_visible(GTK_WIDGET(self->what_if), !pictures);
  gtk_widget_set_visible(self->side_switcher, !pictures);
  g_object_set(self->row_number, "placeholder-text",
               pictures ? _("Picture’s name") : _("Row number"), "margin-top", pictures ? 8 : 0,
               NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->row_number), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 pictures ? _("Picture’s Name") : _("Row Number"), -1);
}

void cas_why_view_show(CasWhyView *self, const CasQuestion *question, int row) {
  gboolean stays = row < 0 && cas_questions_share_rows(&self->question, question);
  if (!cas_question_follow(&self->question, question) && stays)
    return;
  int target = question->rows->model->n_classes > 0 ? 0 : MAX(question->output, 0);
  row = stays ? self->question.row : MAX(row, 0);
  offer_controls(self);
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
  gtk_widget_class_bind_template_child(widget, CasWhyView, side_switcher);
  gtk_widget_class_bind_template_child(widget, CasWhyView, row_number);
  gtk_widget_class_bind_template_child(widget, CasWhyView, what_if);
  gtk_widget_class_bind_template_child(widget, CasWhyView, waterfall_panel);
  gtk_widget_class_bind_template_callback(widget, ask);
  gtk_widget_class_bind_template_callback(widget, on_row_selected);
  gtk_widget_class_bind_template_callback(widget, on_number_typed);
  gtk_widget_class_bind_template_callback(widget, on_answered);
}

static void cas_why_view_init(CasWhyView *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  CasFigurePanel *panel = cas_answer_panel_get_panel(self->waterfall_panel);
  cas_figure_panel_add_figure(panel, &cas_waterfall_figure, NULL);
  cas_figure_panel_add_figure(panel, &cas_picture_map_figure, NULL);
}
