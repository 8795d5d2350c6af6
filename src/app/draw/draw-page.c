#include "app/draw/draw-page.h"

#include "app/draw/draw-pad.h"
#include "app/draw/drawing-file.h"
#include "app/session/background.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/template.h"
#include "core/error.h"
#include "core/file.h"

#define MIN_CURVE_POINTS 5

/* There is one for classes and one for a curve. */
typedef struct {
  CasDrawing *drawing;
  CasDrawingFile *file;
} Sheet;

struct _CasDrawPage {
  CasSessionPage parent;
  CasDrawPad *pad;
  GtkToggleButton *classes, *curve, *eraser;
  GtkGrid *brush_grid;
  GtkLabel *summary;

  GtkToggleButton *brushes[CAS_DRAWING_CLASSES];
  Sheet sheets[2];
  gboolean awaits_file; /* to train on */
  gboolean has_open_data;
  gboolean has_warned;
};

G_DEFINE_FINAL_TYPE(CasDrawPage, cas_draw_page, cas_session_page_get_type())

static Sheet *sheet_of(CasDrawPage *self) {
  return &self->sheets[gtk_toggle_button_get_active(self->curve)];
}

static int brush_of(CasDrawPage *self) {
  for (int label = 0; label < CAS_DRAWING_CLASSES; label++)
    if (gtk_toggle_button_get_active(self->brushes[label]))
      return sheet_of(self)->drawing->is_curve ? 0 : label;
  return CAS_ERASER;
}

static gboolean is_enough(const CasDrawing *drawing) {
  return drawing->is_curve ? drawing->dots->len >= MIN_CURVE_POINTS
                           : cas_drawing_count_classes(drawing) > 1;
}

static void show_summary(CasDrawPage *self) {
  const Sheet *sheet = sheet_of(self);
  guint count = sheet->drawing->dots->len;
  const char *path = cas_drawing_file_get_path(sheet->file);
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, g_dngettext(GETTEXT_PACKAGE, "%u point.", "%u points.", count), count);
  g_string_append_c(text, ' ');
  if (!is_enough(sheet->drawing)) {
    g_string_append(text, sheet->drawing->is_curve ? _("Draw a curve from left to right.")
                                                   : _("Paint at least two classes."));
  } else if (path) {
    g_autofree char *name = g_filename_display_basename(path);
    g_string_append_printf(text, _("Kept as %s, under Open."), name);
  }
  gtk_label_set_text(self->summary, g_strchomp(text->str));
}

static void enable_actions(CasDrawPage *self) {
  GtkWidget *widget = GTK_WIDGET(self);
  const CasDrawing *drawing = sheet_of(self)->drawing;
  gtk_widget_action_set_enabled(widget, "draw.undo", drawing->past->len > 0);
  gtk_widget_action_set_enabled(widget, "draw.redo", drawing->future->len > 0);
  gtk_widget_action_set_enabled(widget, "draw.clear", drawing->dots->len > 0);
  gtk_widget_action_set_enabled(widget, "draw.save", drawing->dots->len > 0);
  gtk_widget_action_set_enabled(
      widget, "draw.train", is_enough(drawing) && !cas_session_get_training(cas_session_of(self)));
}

static void refresh(CasDrawPage *self) {
  CasDrawing *drawing = sheet_of(self)->drawing;
  for (int label = 1; label < CAS_DRAWING_CLASSES; label++)
    gtk_widget_set_visible(GTK_WIDGET(self->brushes[label]), !drawing->is_curve);
  gtk_label_set_text(
      GTK_LABEL(gtk_widget_get_last_child(gtk_button_get_child(GTK_BUTTON(self->brushes[0])))),
      drawing->is_curve ? _("Pen") : "A");
  cas_draw_pad_show(self->pad, drawing, brush_of(self));
  enable_actions(self);
  show_summary(self);
}

static void on_kind_chosen(CasDrawPage *self) {
  self->awaits_file = FALSE;
  gtk_toggle_button_set_active(self->brushes[0], TRUE);
  refresh(self);
}

/* An emptied drawing's file stays, and the next drawing gets another. */
static void on_changed(CasDrawPage *self) {
  const Sheet *sheet = sheet_of(self);
  g_autofree char *text = cas_drawing_to_csv(sheet->drawing);
  if (sheet->drawing->dots->len > 0)
    cas_drawing_file_write(sheet->file, text);
  else
    cas_drawing_file_freeze(sheet->file);
  refresh(self);
}

/* Nothing is left to guess. The file is frozen, because runs and studies refer to it. */
static void train_on_file(CasDrawPage *self) {
  const Sheet *sheet = sheet_of(self);
  const char *path = cas_drawing_file_get_path(sheet->file);
  if (!self->awaits_file || !path)
    return;
  self->awaits_file = FALSE;
  cas_drawing_file_freeze(sheet->file);
  gboolean is_curve = sheet->drawing->is_curve;
  CasDataChoices *choices = cas_data_choices_new(path);
  cas_data_choices_set_role(choices, (const char *[]){"x", "y", NULL}, CAS_ROLE_INPUT);
  cas_data_choices_set_role(choices, (const char *[]){is_curve ? "y" : "class", NULL},
                            CAS_ROLE_TARGET);
  choices->task = is_curve ? CAS_TASK_REGRESSION : CAS_TASK_CLASSIFICATION;
  if (sheet->drawing->dots->len >= CAS_MIN_SPLIT_ROWS)
    choices->split_by = CAS_SPLIT_RANDOM;
  cas_session_train_on_drawing(cas_session_of(self), choices);
}

static void on_written(CasDrawPage *self) {
  self->has_warned = FALSE;
  show_summary(self);
  train_on_file(self);
}

/* The session's, so that a drawing is listed even if its window has closed meanwhile. */
static void list_file(CasSession *session, const char *path) {
  g_signal_emit_by_name(session, "file-used", path);
}

static void on_failed(CasDrawPage *self, const char *message) {
  if (!self->has_warned || self->awaits_file)
    cas_messages_warn(cas_session_get_messages(cas_session_of(self)),
                      _("The drawing cannot be kept. Save it as CSV, and open that."), message);
  self->has_warned = TRUE;
  self->awaits_file = FALSE;
  show_summary(self);
}

static void on_train(GtkWidget *page, G_GNUC_UNUSED const char *action,
                     G_GNUC_UNUSED GVariant *parameter) {
  CAS_DRAW_PAGE(page)->awaits_file = TRUE;
  on_changed(CAS_DRAW_PAGE(page));
  train_on_file(CAS_DRAW_PAGE(page));
}

static void on_edit(GtkWidget *page, const char *action, G_GNUC_UNUSED GVariant *parameter) {
  CasDrawing *drawing = sheet_of(CAS_DRAW_PAGE(page))->drawing;
  if (g_str_equal(action, "draw.undo"))
    cas_drawing_undo(drawing);
  else if (g_str_equal(action, "draw.redo"))
    cas_drawing_redo(drawing);
  else
    cas_drawing_clear(drawing);
  on_changed(CAS_DRAW_PAGE(page));
}

static void on_brush_key(GtkWidget *page, G_GNUC_UNUSED const char *action, GVariant *brush) {
  CasDrawPage *self = CAS_DRAW_PAGE(page);
  int label = g_variant_get_int32(brush);
  if (label == CAS_ERASER)
    gtk_toggle_button_set_active(self->eraser, TRUE);
  else
    gtk_toggle_button_set_active(self->brushes[sheet_of(self)->drawing->is_curve ? 0 : label],
                                 TRUE);
}

typedef struct {
  char *path, *text;
} Copy;

static gboolean write_copy(gpointer data, GError **error) {
  const Copy *copy = data;
  return cas_file_write(copy->path, copy->text, strlen(copy->text), error);
}

static void on_copy_written(gpointer session, gpointer data, const GError *error) {
  cas_messages_saved(cas_session_get_messages(session), ((Copy *)data)->path, error);
  if (!error)
    list_file(session, ((Copy *)data)->path);
}

static void free_copy(gpointer copy) {
  g_free(((Copy *)copy)->path);
  g_free(((Copy *)copy)->text);
  g_free(copy);
}

static void save_copy(G_GNUC_UNUSED GtkWindow *window, const char *path, gpointer page) {
  Copy copy = {g_strdup(path), cas_drawing_to_csv(sheet_of(page)->drawing)};
  cas_background_run(
      cas_session_of(page),
      (CasBackgroundJob){write_copy, on_copy_written, g_memdup2(&copy, sizeof copy), free_copy});
}

static void on_save(GtkWidget *page, G_GNUC_UNUSED const char *action,
                    G_GNUC_UNUSED GVariant *parameter) {
  const CasFileType type = {_("CSV files"), ".csv"};
  cas_ask_file_to_save(GTK_WINDOW(gtk_widget_get_root(page)), _("Save Drawing"), _("drawing"),
                       &type, 1, save_copy, g_object_ref(page), g_object_unref);
}

static void clear_sheet(Sheet *sheet) {
  cas_drawing_free(sheet->drawing);
  g_object_unref(sheet->file);
}

static void release_session(gpointer session, G_GNUC_UNUSED GClosure *closure) {
  g_object_unref(session);
}

/* Takes the drawing. */
static Sheet new_sheet(CasDrawPage *self, CasDrawing *drawing) {
  CasDrawingFile *file = g_object_new(cas_drawing_file_get_type(), NULL);
  g_signal_connect_data(file, "made", G_CALLBACK(list_file), g_object_ref(cas_session_of(self)),
                        release_session, G_CONNECT_SWAPPED);
  g_object_connect(file, "swapped-object-signal::written", on_written, self,
                   "swapped-object-signal::failed", on_failed, self, NULL);
  return (Sheet){drawing, file};
}

/* A drawing that is opened replaces the page's, which stays in its own file. */
static void on_data_opened(CasDrawPage *self, CasDataModel *data) {
  const CasDataState *state = cas_data_model_get_state(data);
  g_autoptr(CasDrawing) drawing = state->table ? cas_drawing_from_table(state->table) : NULL;
  self->has_open_data = drawing != NULL;
  if (!drawing)
    return;
  Sheet *sheet = &self->sheets[drawing->is_curve];
  gboolean is_empty = sheet->drawing->dots->len == 0;
  const char *kept = cas_drawing_file_get_path(sheet->file);
  cas_drawing_file_freeze(sheet->file);
  if (is_empty || (g_strcmp0(kept, state->choices->source) != 0 && (kept || !self->has_warned))) {
    clear_sheet(sheet);
    *sheet = new_sheet(self, g_steal_pointer(&drawing));
  }
  gtk_toggle_button_set_active(sheet->drawing->is_curve ? self->curve : self->classes, TRUE);
  refresh(self);
}

gboolean cas_draw_page_has_open_data(CasDrawPage *self) {
  return self->has_open_data;
}

static void map(GtkWidget *widget) {
  GTK_WIDGET_CLASS(cas_draw_page_parent_class)->map(widget);
  gtk_widget_grab_focus(GTK_WIDGET(CAS_DRAW_PAGE(widget)->pad));
}

static void add_brush(CasDrawPage *self, int label) {
  const char letter[] = {(char)('A' + label), '\0'};
  GtkWidget *box = g_object_new(GTK_TYPE_BOX, "spacing", 6, "halign", GTK_ALIGN_CENTER, NULL);
  gtk_box_append(GTK_BOX(box), cas_draw_pad_new_swatch(label));
  gtk_box_append(GTK_BOX(box), gtk_label_new(letter));
  g_autofree char *name = g_strdup_printf("brush-%s", letter);
  g_autofree char *tip = g_strdup_printf(_("Paint With This (%d)"), label + 1);
  GtkToggleButton *button = self->brushes[label] =
      g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", box, "group", self->eraser, "active",
                   label == 0, "name", name, "tooltip-text", tip, "focus-on-click", FALSE, NULL);
  gtk_accessible_update_relation(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_RELATION_LABELLED_BY,
                                 gtk_widget_get_last_child(box), NULL, -1);
  g_signal_connect_swapped(button, "toggled", G_CALLBACK(refresh), self);
  gtk_grid_attach(self->brush_grid, GTK_WIDGET(button), label % 3, label / 3, 1, 1);
}

static void constructed(GObject *object) {
  CasDrawPage *self = CAS_DRAW_PAGE(object);
  G_OBJECT_CLASS(cas_draw_page_parent_class)->constructed(object);
  CasSession *session = cas_session_of(self);
  for (int is_curve = 0; is_curve < 2; is_curve++)
    self->sheets[is_curve] = new_sheet(self, cas_drawing_new(is_curve));
  for (int label = 0; label < CAS_DRAWING_CLASSES; label++)
    add_brush(self, label);
  g_signal_connect_object(session, "notify::training", G_CALLBACK(enable_actions), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(cas_session_get_data(session), "opened", G_CALLBACK(on_data_opened), self,
                          G_CONNECT_SWAPPED);
  refresh(self);
}

static void finalize(GObject *object) {
  for (int i = 0; i < 2; i++)
    clear_sheet(&CAS_DRAW_PAGE(object)->sheets[i]);
  G_OBJECT_CLASS(cas_draw_page_parent_class)->finalize(object);
}

static void install_actions(GtkWidgetClass *widget) {
  gtk_widget_class_install_action(widget, "draw.train", NULL, on_train);
  gtk_widget_class_install_action(widget, "draw.save", NULL, on_save);
  gtk_widget_class_install_action(widget, "draw.undo", NULL, on_edit);
  gtk_widget_class_install_action(widget, "draw.redo", NULL, on_edit);
  gtk_widget_class_install_action(widget, "draw.clear", NULL, on_edit);
  gtk_widget_class_install_action(widget, "draw.brush", "i", on_brush_key);
  gtk_widget_class_add_binding_action(widget, GDK_KEY_z, GDK_CONTROL_MASK, "draw.undo", NULL);
  gtk_widget_class_add_binding_action(widget, GDK_KEY_z, GDK_CONTROL_MASK | GDK_SHIFT_MASK,
                                      "draw.redo", NULL);
  gtk_widget_class_add_binding_action(widget, GDK_KEY_Delete, 0, "draw.clear", NULL);
  gtk_widget_class_add_binding_action(widget, GDK_KEY_e, 0, "draw.brush", "i", CAS_ERASER);
  for (int label = 0; label < CAS_DRAWING_CLASSES; label++)
    gtk_widget_class_add_binding_action(widget, GDK_KEY_1 + label, 0, "draw.brush", "i", label);
}

static void cas_draw_page_class_init(CasDrawPageClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->constructed = constructed;
  G_OBJECT_CLASS(class)->finalize = finalize;
  widget->map = map;
  install_actions(widget);
  g_type_ensure(cas_draw_pad_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("draw/draw-page"));
  gtk_widget_class_bind_template_child(widget, CasDrawPage, pad);
  gtk_widget_class_bind_template_child(widget, CasDrawPage, classes);
  gtk_widget_class_bind_template_child(widget, CasDrawPage, curve);
  gtk_widget_class_bind_template_child(widget, CasDrawPage, eraser);
  gtk_widget_class_bind_template_child(widget, CasDrawPage, brush_grid);
  gtk_widget_class_bind_template_child(widget, CasDrawPage, summary);
  gtk_widget_class_bind_template_callback(widget, on_kind_chosen);
  gtk_widget_class_bind_template_callback(widget, on_changed);
  gtk_widget_class_bind_template_callback(widget, refresh);
}

static void cas_draw_page_init(CasDrawPage *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
