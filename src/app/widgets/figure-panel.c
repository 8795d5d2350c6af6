#include "app/widgets/figure-panel.h"

#include "app/widgets/export-dialog.h"
#include "app/widgets/figure-view.h"
#include "app/widgets/stage.h"
#include "app/widgets/template.h"
#include "core/error.h"
#include "figures/study/figures.h"
#include "run/choice.h"

typedef struct {
  const char *id, *label;
  const CasFigure *figure; /* NULL where a registry has it */
} Tab;

struct _CasFigurePanel {
  AdwBin parent;
  GtkBox *tab_box, *control_box;
  GtkButton *enlarge_button;
  GtkLabel *title, *help;
  CasFigureView *view;
  CasFigurePanel *detail; /* or NULL */

  GArray *tabs; /* Tab */
  GPtrArray *buttons;
  int chosen; /* the tab that the user last picked */
  gboolean updating;
  gboolean is_enlarged;
};

G_DEFINE_FINAL_TYPE(CasFigurePanel, cas_figure_panel, ADW_TYPE_BIN)

static const Tab *tab_at(CasFigurePanel *self, int tab) {
  return &g_array_index(self->tabs, Tab, tab);
}

static const CasFigure *figure_of(CasFigurePanel *self, int tab, const CasScene *scene) {
  const char *id = tab_at(self, tab)->id;
  if (tab_at(self, tab)->figure)
    return tab_at(self, tab)->figure;
  return scene->study ? &cas_study_figure_find(id, NULL)->figure : cas_figure_find(id, NULL);
}

/* A single size leaves nothing to choose. */
static gboolean applies_to(const CasFigure *figure, const CasScene *scene) {
  const CasRun *run = scene->run;
  if (figure->applies && !figure->applies(scene))
    return FALSE;
  if (scene->study || !run)
    return TRUE;
  return !cas_figure_objection(figure, run->setup) &&
         (figure->picks != CAS_PICKS_POINT || cas_run_has_choice(run));
}

/* Returns whether it was another. Setting the same text would lay the page out again. */
static gboolean set_text(GtkLabel *label, const char *text) {
  gboolean differs = !g_str_equal(gtk_label_get_text(label), text);
  if (differs)
    gtk_label_set_text(label, text);
  return differs;
}

static void show_caption(CasFigurePanel *self) {
  const CasFigure *figure = cas_figure_view_get_figure(self->view);
  if (!self->is_enlarged || !figure)
    return;
  g_autofree char *title = cas_scene_title(figure, cas_figure_view_get_scene(self->view));
  set_text(self->title, title);
  set_text(self->help, figure->help ? _(figure->help) : "");
}

static const char *title_of(const CasFigure *figure, const CasScene *scene) {
  if (scene->run)
    return cas_figure_title(figure, scene->run->setup);
  gboolean is_regression =
      scene->study &&
      cas_plan_data(scene->study->plan, scene->dataset)->task == CAS_TASK_REGRESSION;
  return _(is_regression && figure->regression_title ? figure->regression_title : figure->title);
}

/* Returns the tab to show, or -1. */
static int offer_tabs(CasFigurePanel *self, const CasScene *scene) {
  int shown = -1;
  for (int tab = 0; tab < (int)self->buttons->len; tab++) {
    const CasFigure *figure = figure_of(self, tab, scene);
    GtkButton *button = self->buttons->pdata[tab];
    gboolean applies = applies_to(figure, scene);
    gtk_widget_set_visible(GTK_WIDGET(button), applies);
    const char *label =
        tab_at(self, tab)->label ? _(tab_at(self, tab)->label) : title_of(figure, scene);
    GtkLabel *child = GTK_LABEL(gtk_button_get_child(button));
    if (set_text(child, label) && figure->help)
      gtk_widget_set_tooltip_text(GTK_WIDGET(button), _(figure->help));
    if (applies && (shown < 0 || tab == self->chosen))
      shown = tab;
  }
  return shown;
}

void cas_figure_panel_show(CasFigurePanel *self, const CasScene *scene) {
  int tab = offer_tabs(self, scene);
  gtk_widget_set_visible(GTK_WIDGET(self), tab >= 0);
  if (tab < 0)
    return;
  self->updating = TRUE;
  gtk_toggle_button_set_active(self->buttons->pdata[tab], TRUE);
  self->updating = FALSE;
  cas_figure_view_show(self->view, figure_of(self, tab, scene), scene);
  show_caption(self);
}

static void on_toggled(CasFigurePanel *self, GtkToggleButton *button) {
  guint tab = 0;
  CasScene scene = *cas_figure_view_get_scene(self->view);
  if (self->updating || !gtk_toggle_button_get_active(button) ||
      !cas_figure_view_get_figure(self->view) || !g_ptr_array_find(self->buttons, button, &tab))
    return;
  self->chosen = (int)tab;
  cas_figure_panel_show(self, &scene);
  g_signal_emit_by_name(self, "tab-chosen");
}

const CasFigure *cas_figure_panel_get_figure(CasFigurePanel *self) {
  return cas_figure_view_get_figure(self->view);
}

void cas_figure_panel_choose(CasFigurePanel *self, const char *id) {
  CasScene scene = *cas_figure_view_get_scene(self->view);
  for (int tab = 0; tab < (int)self->tabs->len; tab++)
    if (g_str_equal(tab_at(self, tab)->id, id))
      self->chosen = tab;
  if (cas_figure_panel_get_figure(self))
    cas_figure_panel_show(self, &scene);
}

static void on_enlarge(CasFigurePanel *self) {
  GtkWidget *stage = gtk_widget_get_ancestor(GTK_WIDGET(self), cas_stage_get_type());
  if (stage && self->is_enlarged)
    cas_stage_restore(CAS_STAGE(stage));
  else if (stage)
    cas_stage_enlarge(CAS_STAGE(stage), ADW_BIN(self), ADW_BIN(self->detail));
}

static void set_property(GObject *object, G_GNUC_UNUSED guint id, const GValue *value,
                         G_GNUC_UNUSED GParamSpec *spec) {
  CasFigurePanel *self = CAS_FIGURE_PANEL(object);
  gboolean enlarged = self->is_enlarged = g_value_get_boolean(value);
  const char *label = enlarged ? _("Back to All Figures (Escape)") : _("Enlarge This Figure (F)");
  gtk_button_set_icon_name(self->enlarge_button,
                           enlarged ? "view-restore-symbolic" : "view-fullscreen-symbolic");
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->enlarge_button), label);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->enlarge_button),
                                 GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  cas_figure_view_set_enlarged(self->view, enlarged);
  if (self->detail)
    cas_figure_view_set_enlarged(self->detail->view, enlarged);
  show_caption(self);
  if (gtk_widget_get_mapped(GTK_WIDGET(self->view)))
    gtk_widget_grab_focus(GTK_WIDGET(self->view));
}

static void get_property(GObject *object, G_GNUC_UNUSED guint id, GValue *value,
                         G_GNUC_UNUSED GParamSpec *spec) {
  g_value_set_boolean(value, CAS_FIGURE_PANEL(object)->is_enlarged);
}

void cas_figure_panel_set_detail(CasFigurePanel *self, CasFigurePanel *detail) {
  self->detail = detail;
}

void cas_figure_panel_add_control(CasFigurePanel *self, GtkWidget *control) {
  gtk_box_append(self->control_box, control);
}

static void on_export(CasFigurePanel *self) {
  cas_export_dialog_show(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))),
                         cas_figure_view_get_figure(self->view),
                         cas_figure_view_get_scene(self->view));
}

static void add_tab(CasFigurePanel *self, Tab tab) {
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  GtkWidget *button = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", label, "has-frame", FALSE,
                                   "name", tab.id, "visible", FALSE, NULL);
  gtk_accessible_update_relation(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_RELATION_LABELLED_BY, label,
                                 NULL, -1);
  if (self->buttons->len > 0)
    gtk_toggle_button_set_group(GTK_TOGGLE_BUTTON(button), self->buttons->pdata[0]);
  g_signal_connect_swapped(button, "toggled", G_CALLBACK(on_toggled), self);
  g_array_append_val(self->tabs, tab);
  g_ptr_array_add(self->buttons, button);
  gtk_box_append(self->tab_box, button);
}

void cas_figure_panel_set_tabs(CasFigurePanel *self, const CasFigureTab *tabs) {
  for (; tabs->figure; tabs++)
    add_tab(self, (Tab){tabs->figure, tabs->label, NULL});
}

void cas_figure_panel_add_figure(CasFigurePanel *self, const CasFigure *figure, const char *label) {
  g_warn_if_fail(figure->help);
  add_tab(self, (Tab){figure->id, label, figure});
}

static void finalize(GObject *object) {
  g_array_unref(CAS_FIGURE_PANEL(object)->tabs);
  g_ptr_array_unref(CAS_FIGURE_PANEL(object)->buttons);
  G_OBJECT_CLASS(cas_figure_panel_parent_class)->finalize(object);
}

static void cas_figure_panel_class_init(CasFigurePanelClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  G_OBJECT_CLASS(class)->set_property = set_property;
  G_OBJECT_CLASS(class)->get_property = get_property;
  g_object_class_install_property(
      G_OBJECT_CLASS(class), 1,
      g_param_spec_boolean("enlarged", NULL, NULL, FALSE, G_PARAM_READWRITE));
  g_signal_new("tab-chosen", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
  g_type_ensure(cas_figure_view_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("widgets/figure-panel"));
  gtk_widget_class_bind_template_child(widget, CasFigurePanel, tab_box);
  gtk_widget_class_bind_template_child(widget, CasFigurePanel, view);
  gtk_widget_class_bind_template_child(widget, CasFigurePanel, control_box);
  gtk_widget_class_bind_template_child(widget, CasFigurePanel, enlarge_button);
  gtk_widget_class_bind_template_child(widget, CasFigurePanel, title);
  gtk_widget_class_bind_template_child(widget, CasFigurePanel, help);
  gtk_widget_class_bind_template_callback(widget, on_export);
  gtk_widget_class_bind_template_callback(widget, on_enlarge);
  gtk_widget_class_bind_template_callback(widget, cas_figure_view_show_all);
}

static void cas_figure_panel_init(CasFigurePanel *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  cas_figure_view_set_home(self->view, GTK_WIDGET(self));
  self->tabs = g_array_new(FALSE, FALSE, sizeof(Tab));
  self->buttons = g_ptr_array_new();
}
