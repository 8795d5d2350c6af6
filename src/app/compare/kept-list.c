#include "app/compare/kept-list.h"

#include "app/session/background.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/template.h"
#include "core/error.h"
#include "study/kept.h"

struct _CasKeptList {
  AdwBin parent;
  GtkStack *contents;
  GtkListBox *kept_studies;

  CasStudyModel *model;
  GPtrArray *studies; /* CasKeptStudy, one a row */
  char *doomed;       /* the folder that the user is being asked about */
  guint n_readings;   /* that have begun */
  gboolean was_busy;
};

G_DEFINE_FINAL_TYPE(CasKeptList, cas_kept_list, ADW_TYPE_BIN)

typedef struct {
  guint number;
  char *doomed; /* to delete first, or NULL */
  GPtrArray *studies;
} Reading;

static gboolean read_studies(gpointer data, GError **error) {
  Reading *reading = data;
  gboolean went_well = !reading->doomed || cas_delete_kept_study(reading->doomed, error);
  reading->studies = cas_kept_studies();
  return went_well;
}

static void free_reading(gpointer data) {
  Reading *reading = data;
  g_free(reading->doomed);
  g_clear_pointer(&reading->studies, g_ptr_array_unref);
  g_free(reading);
}

static const CasKeptStudy *study_of(CasKeptList *self, GtkWidget *widget) {
  GtkWidget *row = gtk_widget_get_ancestor(widget, GTK_TYPE_LIST_BOX_ROW);
  return self->studies->pdata[gtk_list_box_row_get_index(GTK_LIST_BOX_ROW(row))];
}

static char *title_of(const CasKeptStudy *study) {
  return g_strdup_printf(_("%s on %s"), cas_study_kind_label(study->kind), study->data);
}

static void read_anew(CasKeptList *self, char *doomed);

static void on_confirmed(CasKeptList *self) {
  const CasStudy *shown = cas_study_model_get_study(self->model);
  if (shown && g_strcmp0(shown->folder, self->doomed) == 0) {
    if (cas_study_model_is_busy(self->model)) {
      cas_show_error(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))), _("Nothing Was Deleted"),
                     _("A study is under way. Stop it first."));
      return;
    }
    cas_study_model_forget(self->model);
  }
  read_anew(self, g_steal_pointer(&self->doomed));
}

static void on_delete(CasKeptList *self, GtkWidget *button) {
  const CasKeptStudy *study = study_of(self, button);
  g_autofree char *title = title_of(study);
  g_autofree char *question =
      g_strdup_printf(_("“%s” (%s) and all its runs will be gone for good."), title, study->name);
  g_free(self->doomed);
  self->doomed = g_strdup(study->folder);
  cas_confirm(GTK_WINDOW(gtk_widget_get_root(button)), _("Delete the Study?"), question,
              _("_Delete"), G_CALLBACK(on_confirmed), self);
}

static GtkWidget *new_row(CasKeptList *self, const CasKeptStudy *study) {
  g_autofree char *title = title_of(study);
  g_autoptr(GDateTime) local = g_date_time_to_local(study->started);
  /* Translators: when a study began, as g_date_time_format() takes it. */
  g_autofree char *date = g_date_time_format(local, _("%-e %b %Y, %H:%M"));
  g_autofree char *runs =
      study->n_done < study->n_jobs
          ? g_strdup_printf(_("unfinished: %d of %d runs"), study->n_done, study->n_jobs)
          : g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%d run", "%d runs", study->n_done),
                            study->n_done);
  g_autofree char *details = g_strjoin(" · ", study->name, runs, date, NULL);
  AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "activatable", TRUE,
                                   "title-lines", 1, "subtitle-lines", 2, NULL);
  g_object_set(row, "title", title, "subtitle", details, NULL);
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", "user-trash-symbolic", "name",
                                   "delete_study_button", "has-frame", FALSE, "valign",
                                   GTK_ALIGN_CENTER, "tooltip-text", _("Delete This Study"), NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Delete This Study"), -1);
  g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_delete), self);
  adw_action_row_add_suffix(row, button);
  return GTK_WIDGET(row);
}

static void on_read(gpointer list, gpointer data, const GError *error) {
  CasKeptList *self = list;
  Reading *reading = data;
  if (!gtk_widget_get_mapped(list))
    return;
  if (error)
    cas_show_error(GTK_WINDOW(gtk_widget_get_root(list)), _("The Study Could Not Be Deleted"),
                   error->message);
  if (reading->number != self->n_readings)
    return;
  while (gtk_list_box_get_row_at_index(self->kept_studies, 0))
    gtk_list_box_remove(self->kept_studies,
                        GTK_WIDGET(gtk_list_box_get_row_at_index(self->kept_studies, 0)));
  g_clear_pointer(&self->studies, g_ptr_array_unref);
  self->studies = g_steal_pointer(&reading->studies);
  for (guint i = 0; i < self->studies->len; i++)
    gtk_list_box_append(self->kept_studies, new_row(self, self->studies->pdata[i]));
  gtk_stack_set_visible_child_name(self->contents, self->studies->len > 0 ? "list" : "none");
}

/* Takes `doomed`. */
static void read_anew(CasKeptList *self, char *doomed) {
  Reading *reading = g_new0(Reading, 1);
  reading->number = ++self->n_readings;
  reading->doomed = doomed;
  cas_background_run(self, (CasBackgroundJob){read_studies, on_read, reading, free_reading});
}

static void on_mapped(CasKeptList *self) {
  read_anew(self, NULL);
}

static void on_study_changed(CasKeptList *self) {
  gboolean has_ended = self->was_busy && !cas_study_model_is_busy(self->model);
  self->was_busy = cas_study_model_is_busy(self->model);
  if (has_ended && gtk_widget_get_mapped(GTK_WIDGET(self)))
    read_anew(self, NULL);
}

static void on_row_activated(CasKeptList *self, GtkWidget *row) {
  g_signal_emit_by_name(self, "chosen", study_of(self, row)->folder);
}

void cas_kept_list_follow(CasKeptList *self, CasStudyModel *model) {
  self->model = g_object_ref(model);
  g_signal_connect_object(model, "changed", G_CALLBACK(on_study_changed), self, G_CONNECT_SWAPPED);
}

static void finalize(GObject *object) {
  CasKeptList *self = CAS_KEPT_LIST(object);
  g_clear_object(&self->model);
  g_clear_pointer(&self->studies, g_ptr_array_unref);
  g_free(self->doomed);
  G_OBJECT_CLASS(cas_kept_list_parent_class)->finalize(object);
}

static void cas_kept_list_class_init(CasKeptListClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  g_signal_new("chosen", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_STRING);
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("compare/kept-list"));
  gtk_widget_class_bind_template_child(widget, CasKeptList, contents);
  gtk_widget_class_bind_template_child(widget, CasKeptList, kept_studies);
  gtk_widget_class_bind_template_callback(widget, on_mapped);
  gtk_widget_class_bind_template_callback(widget, on_row_activated);
}

static void cas_kept_list_init(CasKeptList *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
