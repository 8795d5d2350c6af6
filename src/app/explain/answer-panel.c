#include "app/explain/answer-panel.h"

#include "app/session/background.h"
#include "app/session/data-model.h"
#include "app/widgets/template.h"
#include "core/error.h"

struct _CasAnswerPanel {
  AdwBin parent;
  GtkStack *stack;
  CasFigurePanel *panel;
  GtkLabel *status;
  GtkSpinner *spinner;

  GCancellable *wanted; /* of the question that is being worked on */
  CasScene scene;
  int part;
};

G_DEFINE_FINAL_TYPE(CasAnswerPanel, cas_answer_panel, ADW_TYPE_BIN)

typedef struct {
  const CasRowFigure *kind;
  CasQuestion question;
  GCancellable *wanted;
  CasScene scene;
} Work;

gboolean cas_question_follow(CasQuestion *kept, const CasQuestion *other) {
  CasQuestion old = *kept;
  kept->rows = other ? cas_explained_rows_ref(other->rows) : NULL;
  kept->background = other && other->background ? cas_background_ref(other->background) : NULL;
  kept->output = other ? other->output : -1;
  gboolean has_changed =
      old.rows != kept->rows || old.background != kept->background || old.output != kept->output;
  g_clear_pointer(&old.rows, cas_explained_rows_unref);
  g_clear_pointer(&old.background, cas_background_unref);
  return has_changed;
}

gboolean cas_questions_share_columns(const CasQuestion *a, const CasQuestion *b) {
  return a->rows && b->rows && a->rows->model->encoding == b->rows->model->encoding;
}

gboolean cas_questions_share_rows(const CasQuestion *a, const CasQuestion *b) {
  return cas_questions_share_columns(a, b) && a->rows->kept == b->rows->kept &&
         a->rows->prediction->n_rows == b->rows->prediction->n_rows &&
         g_str_equal(a->rows->description, b->rows->description);
}

static void free_work(gpointer data) {
  Work *work = data;
  cas_question_follow(&work->question, NULL);
  g_free((double *)work->question.values);
  g_object_unref(work->wanted);
  cas_scene_release(&work->scene);
  g_free(work);
}

static gboolean prepare(gpointer data, GError **error) {
  Work *work = data;
  return !g_cancellable_set_error_if_cancelled(work->wanted, error) &&
         work->kind->prepare(&work->question, &work->scene, work->wanted, error);
}

static void show_status(CasAnswerPanel *self, const char *text) {
  cas_scene_release(&self->scene);
  gtk_label_set_text(self->status, text);
  gtk_stack_set_visible_child_name(self->stack, "status");
  g_signal_emit_by_name(self, "answered");
}

static void on_prepared(gpointer panel, gpointer data, const GError *error) {
  CasAnswerPanel *self = panel;
  const Work *work = data;
  if (g_cancellable_is_cancelled(work->wanted))
    return;
  gtk_spinner_stop(self->spinner);
  if (error) {
    g_autofree char *message = cas_without_options(error->message);
    show_status(self, message);
    return;
  }
  cas_scene_release(&self->scene);
  self->scene = cas_scene_hold(&work->scene);
  cas_answer_panel_select(self, self->part);
  gtk_stack_set_visible_child_name(self->stack, "figure");
  g_signal_emit_by_name(self, "answered");
}

void cas_answer_panel_ask(CasAnswerPanel *self, const char *kind, const CasQuestion *question) {
  g_cancellable_cancel(self->wanted);
  g_clear_object(&self->wanted);
  self->wanted = g_cancellable_new();
  gtk_spinner_start(self->spinner);
  /* The last answer stays in view meanwhile, unless it is about another run. */
  if (!self->scene.run || self->scene.run->setup != question->rows->run->setup)
    show_status(self, _("Working…"));
  Work work = {cas_row_figure_find(kind), *question, .wanted = g_object_ref(self->wanted)};
  work.question.rows = NULL;
  work.question.background = NULL;
  cas_question_follow(&work.question, question);
  work.question.values =
      g_memdup2(question->values, question->rows->model->inputs->len * sizeof(double));
  cas_background_run(
      self, (CasBackgroundJob){prepare, on_prepared, g_memdup2(&work, sizeof work), free_work});
}

CasFigurePanel *cas_answer_panel_get_panel(CasAnswerPanel *self) {
  return self->panel;
}

const CasScene *cas_answer_panel_get_scene(CasAnswerPanel *self) {
  return self->scene.subject ? &self->scene : NULL;
}

void cas_answer_panel_select(CasAnswerPanel *self, int part) {
  self->part = self->scene.part = part;
  if (self->scene.subject)
    cas_figure_panel_show(self->panel, &self->scene);
}

static void dispose(GObject *object) {
  CasAnswerPanel *self = CAS_ANSWER_PANEL(object);
  g_cancellable_cancel(self->wanted);
  g_clear_object(&self->wanted);
  cas_scene_release(&self->scene);
  G_OBJECT_CLASS(cas_answer_panel_parent_class)->dispose(object);
}

static void cas_answer_panel_class_init(CasAnswerPanelClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  g_signal_new("answered", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
  g_type_ensure(cas_figure_panel_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("explain/answer-panel"));
  gtk_widget_class_bind_template_child(widget, CasAnswerPanel, stack);
  gtk_widget_class_bind_template_child(widget, CasAnswerPanel, panel);
  gtk_widget_class_bind_template_child(widget, CasAnswerPanel, status);
  gtk_widget_class_bind_template_child(widget, CasAnswerPanel, spinner);
}

static void cas_answer_panel_init(CasAnswerPanel *self) {
  self->part = -1;
  gtk_widget_init_template(GTK_WIDGET(self));
}
