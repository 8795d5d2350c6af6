#include "app/widgets/download-button.h"

#include "app/session/data-model.h"
#include "app/widgets/progress.h"
#include "app/widgets/template.h"
#include "core/error.h"
#include "pretrained/fetch.h"

struct _CasDownloadButton {
  AdwBin parent;
  GtkWidget *download_button, *download_box, *stop_download_button;
  GtkLabel *download_title, *download_terms, *download_failure;
  GtkProgressBar *download_progress;

  CasDownload *download; /* of what is offered */
  gboolean has_started;
};

G_DEFINE_FINAL_TYPE(CasDownloadButton, cas_download_button, ADW_TYPE_BIN)

static void update(CasDownloadButton *self) {
  const int *progress = cas_download_get_progress(self->download);
  const char *failure = cas_download_get_failure(self->download);
  g_autofree char *text = cas_without_options(failure ? failure : "");
  gboolean has_focus = gtk_widget_get_focus_child(GTK_WIDGET(self)) != NULL;
  self->has_started &= progress != NULL;
  cas_progress_follow(self->download_progress, progress);
  gtk_widget_set_visible(self->download_box, progress != NULL);
  gtk_widget_set_visible(self->download_button, progress == NULL);
  gtk_label_set_text(self->download_failure, text);
  gtk_widget_set_visible(GTK_WIDGET(self->download_failure), failure != NULL);
  if (has_focus)
    gtk_widget_grab_focus(progress ? self->stop_download_button : self->download_button);
}

static void on_fetched(CasDownloadButton *self) {
  gboolean was_pressed = self->has_started;
  cas_download_button_offer(self, NULL);
  g_signal_emit_by_name(self, "fetched", was_pressed);
}

static void on_start(CasDownloadButton *self) {
  self->has_started = TRUE;
  cas_download_start(self->download);
}

static void on_stop(CasDownloadButton *self) {
  cas_download_stop(self->download);
}

static void let_go(CasDownloadButton *self) {
  if (self->has_started)
    cas_download_stop(self->download);
  if (self->download)
    g_signal_handlers_disconnect_by_data(self->download, self);
  self->download = NULL;
  self->has_started = FALSE;
}

void cas_download_button_offer(CasDownloadButton *self, const CasPretrained *pretrained) {
  gtk_widget_set_visible(GTK_WIDGET(self), pretrained != NULL);
  if (pretrained && self->download == cas_download_of(pretrained))
    return;
  let_go(self);
  cas_progress_follow(self->download_progress, NULL);
  if (!pretrained)
    return;
  self->download = cas_download_of(pretrained);
  g_signal_connect_swapped(self->download, "changed", G_CALLBACK(update), self);
  g_signal_connect_swapped(self->download, "fetched", G_CALLBACK(on_fetched), self);
  g_autofree char *title = g_strdup_printf(_("Download %s"), pretrained->title);
  g_autofree char *size = g_format_size(pretrained->size);
  g_autofree char *terms = g_strdup_printf(_("%s · %s licence"), size, pretrained->licence);
  g_autofree char *name = g_strjoin(", ", title, terms, NULL);
  g_autofree char *address = cas_pretrained_address(pretrained);
  g_autofree char *valid = g_utf8_make_valid(address, -1);
  gtk_label_set_text(self->download_title, title);
  gtk_label_set_text(self->download_terms, terms);
  gtk_widget_set_tooltip_text(self->download_button, valid);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->download_button),
                                 GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  update(self);
}

static void dispose(GObject *object) {
  let_go(CAS_DOWNLOAD_BUTTON(object));
  G_OBJECT_CLASS(cas_download_button_parent_class)->dispose(object);
}

static void cas_download_button_class_init(CasDownloadButtonClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  g_signal_new("fetched", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_BOOLEAN);
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("widgets/download-button"));
  gtk_widget_class_bind_template_child(widget, CasDownloadButton, download_button);
  gtk_widget_class_bind_template_child(widget, CasDownloadButton, download_box);
  gtk_widget_class_bind_template_child(widget, CasDownloadButton, stop_download_button);
  gtk_widget_class_bind_template_child(widget, CasDownloadButton, download_title);
  gtk_widget_class_bind_template_child(widget, CasDownloadButton, download_terms);
  gtk_widget_class_bind_template_child(widget, CasDownloadButton, download_failure);
  gtk_widget_class_bind_template_child(widget, CasDownloadButton, download_progress);
  gtk_widget_class_bind_template_callback(widget, on_start);
  gtk_widget_class_bind_template_callback(widget, on_stop);
}

static void cas_download_button_init(CasDownloadButton *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
