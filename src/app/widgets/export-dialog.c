#include "app/widgets/export-dialog.h"

#include "app/session/background.h"
#include "app/widgets/choice-row.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/template.h"
#include "core/error.h"
#include "figures/export.h"

#define PREVIEW_PIXELS 1100

enum { SIZE_USUAL, SIZE_ONE_COLUMN, SIZE_TWO_COLUMNS, SIZE_CUSTOM };

struct _CasExportDialog {
  AdwWindow parent;
  AdwToastOverlay *toasts;
  GtkPicture *preview;
  GtkLabel *dimensions;
  AdwComboRow *format;
  AdwComboRow *size;
  GtkSpinButton *width, *height, *dpi;
  GtkSwitch *greyscale, *titled;

  const CasFigure *figure;
  CasScene scene;
  gboolean updating;
  gboolean is_previewing, is_preview_stale;
};

G_DEFINE_FINAL_TYPE(CasExportDialog, cas_export_dialog, ADW_TYPE_WINDOW)

/* An export on its way to a file or, with no path, to the clipboard or the preview. */
typedef struct {
  const CasFigure *figure;
  CasScene scene;
  CasPage page;
  char *path;
  GBytes *png;
  GdkTexture *texture; /* of a preview */
} Export;

static CasPage chosen_page(CasExportDialog *self) {
  return (CasPage){gtk_spin_button_get_value(self->width), gtk_spin_button_get_value(self->height),
                   gtk_spin_button_get_value_as_int(self->dpi),
                   gtk_switch_get_active(self->greyscale), !gtk_switch_get_active(self->titled)};
}

static void free_export(gpointer data) {
  Export *export = data;
  cas_scene_release(&export->scene);
  g_free(export->path);
  g_clear_pointer(&export->png, g_bytes_unref);
  g_clear_object(&export->texture);
  g_free(export);
}

static gboolean render(gpointer data, GError **error) {
  Export *export = data;
  if (export->path)
    return cas_figure_write(export->figure, &export->scene, &export->page, export->path, error);
  export->png = cas_figure_render(export->figure, &export->scene, &export->page, ".png", error);
  return export->png != NULL;
}

static gboolean render_preview(gpointer data, GError **error) {
  Export *export = data;
  export->texture = render(export, error) ? gdk_texture_new_from_bytes(export->png, error) : NULL;
  return export->texture != NULL;
}

static void refresh(CasExportDialog *self);

static void on_previewed(gpointer dialog, gpointer data, const GError *error) {
  CasExportDialog *self = dialog;
  self->is_previewing = FALSE;
  if (!gtk_widget_get_visible(dialog))
    return;
  gtk_picture_set_paintable(self->preview, GDK_PAINTABLE(((Export *)data)->texture));
  if (error)
    gtk_label_set_text(self->dimensions, error->message);
  if (self->is_preview_stale)
    refresh(self);
}

/* One preview is drawn at a time, and what changes meanwhile goes into the next. */
static void refresh(CasExportDialog *self) {
  if (self->updating || !self->figure)
    return;
  CasPage page = chosen_page(self);
  g_autofree char *text = g_strdup_printf(
      _("%.0f × %.0f mm; as PNG, %.0f × %.0f pixels"), page.width_mm, page.height_mm,
      page.width_mm / 25.4 * page.dpi, page.height_mm / 25.4 * page.dpi);
  gtk_label_set_text(self->dimensions, text);
  self->is_preview_stale = self->is_previewing;
  if (self->is_previewing)
    return;
  self->is_previewing = TRUE;
  page.dpi = (int)CLAMP(PREVIEW_PIXELS * 25.4 / fmax(page.width_mm, page.height_mm), CAS_MIN_DPI,
                        CAS_USUAL_DPI);
  Export export = {self->figure, cas_scene_hold(&self->scene), .page = page};
  cas_background_run(self, (CasBackgroundJob){render_preview, on_previewed,
                                              g_memdup2(&export, sizeof export), free_export});
}

static void on_size_chosen(CasExportDialog *self) {
  const double widths[] = {0, CAS_ONE_COLUMN_MM, CAS_TWO_COLUMNS_MM};
  guint size = adw_combo_row_get_selected(self->size);
  if (self->updating || !self->figure || size >= SIZE_CUSTOM)
    return;
  CasPage page = cas_page_for(self->figure, &(CasPage){.width_mm = widths[size]});
  self->updating = TRUE;
  gtk_spin_button_set_value(self->width, page.width_mm);
  gtk_spin_button_set_value(self->height, page.height_mm);
  self->updating = FALSE;
  refresh(self);
}

static void on_side_typed(CasExportDialog *self) {
  if (!self->updating && self->figure)
    adw_combo_row_set_selected(self->size, SIZE_CUSTOM);
  refresh(self);
}

static void on_rendered(gpointer widget, gpointer data, const GError *error) {
  const Export *export = data;
  if (!gtk_widget_get_visible(widget))
    return;
  gtk_widget_set_sensitive(widget, TRUE);
  if (error) {
    cas_show_error(GTK_WINDOW(widget), _("Nothing Was Exported"), error->message);
  } else if (export->path) {
    gtk_window_destroy(GTK_WINDOW(widget));
  } else {
    g_autoptr(GdkContentProvider) content =
        gdk_content_provider_new_for_bytes("image/png", export->png);
    gdk_clipboard_set_content(gtk_widget_get_clipboard(widget), content);
    adw_toast_overlay_add_toast(CAS_EXPORT_DIALOG(widget)->toasts,
                                adw_toast_new(_("Copied as an image")));
  }
}

static void export_to(GtkWindow *window, const char *path, G_GNUC_UNUSED gpointer unused) {
  CasExportDialog *self = CAS_EXPORT_DIALOG(window);
  Export export = {self->figure, cas_scene_hold(&self->scene), chosen_page(self),
                   .path = g_strdup(path)};
  gtk_widget_set_sensitive(GTK_WIDGET(self), FALSE);
  cas_background_run(self, (CasBackgroundJob){render, on_rendered,
                                              g_memdup2(&export, sizeof export), free_export});
}

static void on_copy(CasExportDialog *self) {
  gtk_spin_button_update(self->dpi);
  export_to(GTK_WINDOW(self), NULL, NULL);
}

static void on_save(CasExportDialog *self) {
  const CasFileType all[] = {
      {_("SVG drawing"), ".svg"}, {_("PDF document"), ".pdf"}, {_("PNG image"), ".png"}};
  CasFileType types[G_N_ELEMENTS(all)];
  for (gsize i = 0; i < G_N_ELEMENTS(all); i++)
    types[i] = all[(i + adw_combo_row_get_selected(self->format)) % G_N_ELEMENTS(all)];
  const CasScene *scene = &self->scene;
  g_autofree char *stem =
      scene->study ? g_strjoin("-", cas_plan_data(scene->study->plan, scene->dataset)->name,
                               self->figure->id, NULL)
                   : g_strjoin("-", scene->run->setup->data_name, scene->run->setup->algorithm->id,
                               self->figure->id, NULL);
  cas_ask_file_to_save(GTK_WINDOW(self), _("Export Figure"), stem, types, G_N_ELEMENTS(types),
                       export_to, NULL, NULL);
}

/* Work on a thread may hold a closed dialog for longer than its parent lives. */
static void unrealize(GtkWidget *widget) {
  GTK_WIDGET_CLASS(cas_export_dialog_parent_class)->unrealize(widget);
  gtk_window_set_transient_for(GTK_WINDOW(widget), NULL);
}

static void finalize(GObject *object) {
  cas_scene_release(&CAS_EXPORT_DIALOG(object)->scene);
  G_OBJECT_CLASS(cas_export_dialog_parent_class)->finalize(object);
}

static void cas_export_dialog_class_init(CasExportDialogClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  widget->unrealize = unrealize;
  gtk_widget_class_add_binding_action(widget, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("widgets/export-dialog"));
  gtk_widget_class_bind_template_child(widget, CasExportDialog, toasts);
  gtk_widget_class_bind_template_child(widget, CasExportDialog, preview);
  gtk_widget_class_bind_template_child(widget, CasExportDialog, dimensions);
  gtk_widget_class_bind_template_child(widget, CasExportDialog, format);
  gtk_widget_class_bind_template_child(widget, CasExportDialog, size);
  gtk_widget_class_bind_template_child(widget, CasExportDialog, width);
  gtk_widget_class_bind_template_child(widget, CasExportDialog, height);
  gtk_widget_class_bind_template_child(widget, CasExportDialog, dpi);
  gtk_widget_class_bind_template_child(widget, CasExportDialog, greyscale);
  gtk_widget_class_bind_template_child(widget, CasExportDialog, titled);
  gtk_widget_class_bind_template_callback(widget, refresh);
  gtk_widget_class_bind_template_callback(widget, on_size_chosen);
  gtk_widget_class_bind_template_callback(widget, on_side_typed);
  gtk_widget_class_bind_template_callback(widget, on_copy);
  gtk_widget_class_bind_template_callback(widget, on_save);
}

static void cas_export_dialog_init(CasExportDialog *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  cas_choice_row_fill(self->format,
                      gtk_string_list_new((const char *[]){"SVG", "PDF", "PNG", NULL}), 0);
  cas_choice_row_fill(self->size,
                      gtk_string_list_new((const char *[]){_("Usual"), _("One column"),
                                                           _("Two columns"), _("Custom"), NULL}),
                      SIZE_USUAL);
  gtk_spin_button_set_range(self->width, CAS_MIN_PAGE_MM, CAS_MAX_PAGE_MM);
  gtk_spin_button_set_range(self->height, CAS_MIN_PAGE_MM, CAS_MAX_PAGE_MM);
  gtk_spin_button_set_range(self->dpi, CAS_MIN_DPI, CAS_MAX_DPI);
  gtk_spin_button_set_value(self->dpi, CAS_USUAL_DPI);
}

void cas_export_dialog_show(GtkWindow *parent, const CasFigure *figure, const CasScene *scene) {
  CasExportDialog *self = g_object_new(cas_export_dialog_get_type(), "transient-for", parent, NULL);
  self->figure = figure;
  self->scene = cas_scene_hold(scene);
  self->scene.arrival = self->scene.zoom = 1;
  on_size_chosen(self);
  gtk_window_present(GTK_WINDOW(self));
}
