#include "app/explain/errors-view.h"

#include "app/explain/answer-panel.h"
#include "app/explain/chooser.h"
#include "app/explain/row-list.h"
#include "app/widgets/template.h"
#include "explain/errors.h"
#include "figures/explain/views.h"

struct _CasErrorsView {
  AdwBin parent;
  GtkLabel *errors_headline, *errors_detail, *list_title, *list_hint;
  GtkWidget *list_card, *all_button;
  CasRowList *worst_rows;
  CasAnswerPanel *errors_panel;
  CasFigurePanel *groups_panel;
  GtkDropDown *group_chooser;

  CasQuestion question;
  int cell, group; /* that the list is narrowed to, or -1; never both */
  gboolean filling;
};

G_DEFINE_FINAL_TYPE(CasErrorsView, cas_errors_view, ADW_TYPE_BIN)

static const CasErrors *errors_of(CasErrorsView *self) {
  const CasScene *scene = cas_answer_panel_get_scene(self->errors_panel);
  return scene ? scene->subject : NULL;
}

static gboolean has_pictures(const CasExplainedRows *rows) {
  return rows->model->encoding->pictures != NULL;
}

static char *describe_list(CasErrorsView *self, const CasErrors *errors, int count) {
  const CasModel *model = errors->rows->model;
  const GPtrArray *classes = model->encoding->classes;
  if (self->cell >= 0)
    return g_strdup_printf(has_pictures(errors->rows)
                               ? g_dngettext(GETTEXT_PACKAGE,
                                             "%d picture of “%s”, predicted as “%s”",
                                             "%d pictures of “%s”, predicted as “%s”", count)
                               : g_dngettext(GETTEXT_PACKAGE, "%d row of “%s”, predicted as “%s”",
                                             "%d rows of “%s”, predicted as “%s”", count),
                           count, (char *)classes->pdata[self->cell / model->n_classes],
                           (char *)classes->pdata[self->cell % model->n_classes]);
  if (self->group >= 0)
    return g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "%d row where %s is %s", "%d rows where %s is %s", count),
        count, cas_model_input(model, errors->input)->name,
        g_array_index(errors->groups, CasErrorGroup, self->group).label);
  if (model->encoding->sequences == CAS_SEQUENCES_WHOLE)
    return g_strdup(_("The worst sequences first"));
  return g_strdup(has_pictures(errors->rows) ? _("The worst pictures first")
                                             : _("The worst rows first"));
}

static void narrow(CasErrorsView *self, int cell, int group) {
  const CasErrors *errors = errors_of(self);
  if (!errors)
    return;
  self->cell = cell;
  self->group = group;
  GArray *listed = g_array_new(FALSE, FALSE, sizeof(int));
  for (int rank = 0; rank < errors->n_scored; rank++) {
    int row = errors->worst[rank];
    if ((cell < 0 || cas_errors_cell(errors, row) == cell) &&
        (group < 0 || errors->group_of[row] == group))
      g_array_append_val(listed, row);
  }
  g_autofree char *title = describe_list(self, errors, (int)listed->len);
  gtk_label_set_text(self->list_title, title);
  gtk_widget_set_visible(self->all_button, cell >= 0 || group >= 0);
  cas_row_list_show(self->worst_rows, errors->rows, errors->target, listed);
  cas_answer_panel_select(self->errors_panel, cell);
  CasScene scene = *cas_answer_panel_get_scene(self->errors_panel);
  scene.part = group;
  if (!has_pictures(errors->rows))
    cas_figure_panel_show(self->groups_panel, &scene);
}

static void list_all(CasErrorsView *self) {
  narrow(self, -1, -1);
}

static void on_row_selected(CasErrorsView *self, int row) {
  if (cas_figure_panel_get_figure(cas_answer_panel_get_panel(self->errors_panel)) !=
      &cas_row_confusion_figure)
    cas_answer_panel_select(self->errors_panel, row);
}

static void on_row_activated(CasErrorsView *self, int row) {
  const CasErrors *errors = errors_of(self);
  if (errors && errors->rows == self->question.rows)
    g_signal_emit_by_name(self, "row-opened", row);
}

static void select_part(GtkWidget *view, G_GNUC_UNUSED const char *name, GVariant *parameter) {
  CasErrorsView *self = CAS_ERRORS_VIEW(view);
  const CasErrors *errors = errors_of(self);
  const char *figure = NULL;
  int part = 0;
  g_variant_get(parameter, "(&si)", &figure, &part);
  if (!errors)
    return;
  /* A target may be left from the answer before. */
  if (g_str_equal(figure, cas_error_groups_figure.id)) {
    narrow(self, -1, part < (int)errors->groups->len ? part : -1);
  } else if (g_str_equal(figure, cas_row_confusion_figure.id)) {
    narrow(self, part < errors->rows->model->n_classes * errors->rows->model->n_classes ? part : -1,
           -1);
  } else {
    if (self->cell >= 0 || self->group >= 0)
      list_all(self);
    cas_row_list_select(self->worst_rows, part);
    cas_answer_panel_select(self->errors_panel, part);
  }
}

static void on_answered(CasErrorsView *self) {
  const CasErrors *errors = errors_of(self);
  g_autofree char *headline = errors ? cas_errors_headline(errors) : g_strdup("");
  g_autofree char *detail = errors ? cas_errors_whereabouts(errors) : g_strdup("");
  gtk_label_set_text(self->errors_headline, headline);
  gtk_label_set_text(self->errors_detail, detail);
  gtk_widget_set_visible(self->list_card, errors != NULL);
  gtk_widget_set_visible(GTK_WIDGET(self->groups_panel), errors && !has_pictures(errors->rows));
  gtk_label_set_text(self->list_hint, errors && has_pictures(errors->rows)
                                          ? _("Open a picture to see why.")
                                          : _("Open a row to see why."));
  gtk_widget_set_visible(GTK_WIDGET(self->list_hint), self->question.background != NULL);
  list_all(self);
}

static void ask(CasErrorsView *self) {
  if (self->filling || !self->question.rows)
    return;
  self->question.column = cas_chooser_get_input(self->group_chooser);
  cas_answer_panel_ask(self->errors_panel, cas_misclassified_figure.id, &self->question);
}

void cas_errors_view_show(CasErrorsView *self, const CasQuestion *question) {
  if (!cas_questions_share_columns(&self->question, question)) {
    self->filling = TRUE;
    cas_chooser_fill_inputs(self->group_chooser, question->rows->model, _("Automatic"), -1);
    self->filling = FALSE;
    if (has_pictures(question->rows))
      cas_figure_panel_choose(cas_answer_panel_get_panel(self->errors_panel),
                              cas_misclassified_figure.id);
  }
  if (cas_question_follow(&self->question, question))
    ask(self);
}

static void dispose(GObject *object) {
  cas_question_follow(&CAS_ERRORS_VIEW(object)->question, NULL);
  G_OBJECT_CLASS(cas_errors_view_parent_class)->dispose(object);
}

static void cas_errors_view_class_init(CasErrorsViewClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  g_signal_new("row-opened", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_INT);
  g_type_ensure(cas_answer_panel_get_type());
  g_type_ensure(cas_figure_panel_get_type());
  g_type_ensure(cas_row_list_get_type());
  gtk_widget_class_install_action(widget, "page.select-part", "(si)", select_part);
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("explain/errors-view"));
  gtk_widget_class_bind_template_child(widget, CasErrorsView, errors_headline);
  gtk_widget_class_bind_template_child(widget, CasErrorsView, errors_detail);
  gtk_widget_class_bind_template_child(widget, CasErrorsView, list_title);
  gtk_widget_class_bind_template_child(widget, CasErrorsView, list_hint);
  gtk_widget_class_bind_template_child(widget, CasErrorsView, list_card);
  gtk_widget_class_bind_template_child(widget, CasErrorsView, all_button);
  gtk_widget_class_bind_template_child(widget, CasErrorsView, worst_rows);
  gtk_widget_class_bind_template_child(widget, CasErrorsView, errors_panel);
  gtk_widget_class_bind_template_child(widget, CasErrorsView, groups_panel);
  gtk_widget_class_bind_template_child(widget, CasErrorsView, group_chooser);
  gtk_widget_class_bind_template_callback(widget, ask);
  gtk_widget_class_bind_template_callback(widget, list_all);
  gtk_widget_class_bind_template_callback(widget, on_answered);
  gtk_widget_class_bind_template_callback(widget, on_row_selected);
  gtk_widget_class_bind_template_callback(widget, on_row_activated);
}

static void cas_errors_view_init(CasErrorsView *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  CasFigurePanel *panel = cas_answer_panel_get_panel(self->errors_panel);
  cas_figure_panel_add_figure(panel, &cas_misclassified_figure, NULL);
  cas_figure_panel_add_figure(panel, &cas_residuals_figure, NULL);
  cas_figure_panel_add_figure(panel, &cas_row_confusion_figure, N_("Confusion"));
  cas_figure_panel_add_figure(panel, &cas_worst_rows_figure, NULL);
  /* The tabs' parts are of different kinds. */
  g_signal_connect_swapped(panel, "tab-chosen", G_CALLBACK(list_all), self);
  cas_figure_panel_add_figure(self->groups_panel, &cas_error_groups_figure, N_("By input"));
  cas_figure_panel_add_control(self->groups_panel, GTK_WIDGET(self->group_chooser));
  cas_row_list_activate_at_once(self->worst_rows);
}
