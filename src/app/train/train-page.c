#include "app/train/train-page.h"

#include "app/train/data-panel.h"
#include "app/train/method-panel.h"
#include "app/train/question-bar.h"
#include "app/train/run-row.h"
#include "app/train/run-view.h"
#include "app/widgets/template.h"
#include "core/error.h"

struct _CasTrainPage {
  CasSessionPage parent;
  CasDataPanel *data_panel;
  CasMethodPanel *method_panel;
  CasQuestionBar *question;
  GtkStack *controls;
  GtkButton *pause_button;
  GtkWidget *runs_group;
  GtkListBox *run_list;
  CasRunView *run_view;
};

G_DEFINE_FINAL_TYPE(CasTrainPage, cas_train_page, cas_session_page_get_type())

CasScene cas_train_page_get_scene(CasTrainPage *self) {
  return cas_run_view_get_scene(self->run_view);
}

static void on_changed(CasTrainPage *self, CasSession *session) {
  CasPlayback *training = cas_session_get_training(session);
  const char *pause = training && cas_playback_is_paused(training) ? _("Resume") : _("Pause");
  if (g_strcmp0(pause, gtk_button_get_label(self->pause_button)) != 0)
    gtk_button_set_label(self->pause_button, pause);
  gtk_stack_set_visible_child_name(self->controls, training ? "training" : "idle");
  gtk_widget_set_visible(self->runs_group,
                         g_list_model_get_n_items(cas_session_get_runs(session)) > 0);
}

static void on_data_changed(CasTrainPage *self, CasDataModel *data) {
  cas_run_view_set_data(self->run_view, cas_data_model_get_state(data));
}

static void on_run_shown(CasTrainPage *self) {
  CasSession *session = cas_session_of(self);
  CasPlayback *shown = cas_session_get_shown_run(session);
  GtkListBoxRow *row = NULL;
  for (int i = 0; (row = gtk_list_box_get_row_at_index(self->run_list, i)); i++) {
    g_autoptr(CasPlayback) playback = g_list_model_get_item(cas_session_get_runs(session), i);
    if (playback == shown)
      break;
  }
  gtk_list_box_select_row(self->run_list, row);
  cas_run_view_set_playback(self->run_view, shown);
}

static void on_row_selected(CasTrainPage *self, GtkListBoxRow *row) {
  CasSession *session = cas_session_of(self);
  g_autoptr(CasPlayback) playback =
      row ? g_list_model_get_item(cas_session_get_runs(session), gtk_list_box_row_get_index(row))
          : NULL;
  cas_session_set_shown_run(session, playback);
}

static void constructed(GObject *object) {
  CasTrainPage *self = CAS_TRAIN_PAGE(object);
  CasSession *session = cas_session_of(self);
  G_OBJECT_CLASS(cas_train_page_parent_class)->constructed(object);
  cas_data_panel_set_model(self->data_panel, cas_session_get_data(session));
  cas_question_bar_set_model(self->question, cas_session_get_data(session));
  cas_method_panel_set_method(self->method_panel, cas_session_get_method(session));
  gtk_list_box_bind_model(self->run_list, cas_session_get_runs(session), cas_run_row_new, NULL,
                          NULL);
  g_signal_connect_swapped(self->run_list, "row-selected", G_CALLBACK(on_row_selected), self);
  g_signal_connect_object(session, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(session, "notify::shown-run", G_CALLBACK(on_run_shown), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(cas_session_get_data(session), "changed", G_CALLBACK(on_data_changed),
                          self, G_CONNECT_SWAPPED);
  on_changed(self, session);
}

static void dispose(GObject *object) {
  CasTrainPage *self = CAS_TRAIN_PAGE(object);
  /* The list deselects its row as it goes. */
  if (self->run_list)
    g_signal_handlers_disconnect_by_data(g_steal_pointer(&self->run_list), self);
  G_OBJECT_CLASS(cas_train_page_parent_class)->dispose(object);
}

static void cas_train_page_class_init(CasTrainPageClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->constructed = constructed;
  G_OBJECT_CLASS(class)->dispose = dispose;
  g_type_ensure(cas_data_panel_get_type());
  g_type_ensure(cas_method_panel_get_type());
  g_type_ensure(cas_question_bar_get_type());
  g_type_ensure(cas_run_view_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("train/train-page"));
  gtk_widget_class_bind_template_child(widget, CasTrainPage, data_panel);
  gtk_widget_class_bind_template_child(widget, CasTrainPage, method_panel);
  gtk_widget_class_bind_template_child(widget, CasTrainPage, question);
  gtk_widget_class_bind_template_child(widget, CasTrainPage, controls);
  gtk_widget_class_bind_template_child(widget, CasTrainPage, pause_button);
  gtk_widget_class_bind_template_child(widget, CasTrainPage, runs_group);
  gtk_widget_class_bind_template_child(widget, CasTrainPage, run_list);
  gtk_widget_class_bind_template_child(widget, CasTrainPage, run_view);
}

static void cas_train_page_init(CasTrainPage *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  /* Otherwise "Resume" could widen the side bar. */
  g_object_set(gtk_button_get_child(self->pause_button), "ellipsize", PANGO_ELLIPSIZE_END,
               "max-width-chars", 1, NULL);
}
