#include "app/widgets/stage.h"

#define COMPANION_CLASS "stays-enlarged"
#define ROOMY_WIDTH 1500
#define ROOMY_HEIGHT 850

typedef struct {
  GtkWidget *widget;
  GtkWidget *place; /* an unseen stand-in, among its siblings */
} Companion;

struct _CasStage {
  AdwBin parent;
  GtkBox *sheet;
  GtkBox *frames;               /* in the sheet */
  AdwBin *frame, *detail_frame; /* around what is borrowed */

  AdwBin *panel;  /* NULL unless one is enlarged */
  AdwBin *detail; /* likewise, or if it has none */
  GBinding *detail_shown;
  GArray *companions;
};

G_DEFINE_FINAL_TYPE(CasStage, cas_stage, ADW_TYPE_BIN)

/* The stage has larger type, and GTK 4.18 keeps the sizes that a moved label had in the old. */
static void measure_anew(GtkWidget *widget) { // NOLINT(misc-no-recursion)
  gtk_widget_queue_resize(widget);
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
       child = gtk_widget_get_next_sibling(child))
    measure_anew(child);
}

static void move_child(AdwBin *from, AdwBin *to) {
  g_autoptr(GtkWidget) child = g_object_ref(adw_bin_get_child(from));
  adw_bin_set_child(from, NULL);
  adw_bin_set_child(to, child);
  measure_anew(child);
}

static void move_after(GtkWidget *widget, GtkBox *box, GtkWidget *sibling) {
  g_object_ref(widget);
  gtk_box_remove(GTK_BOX(gtk_widget_get_parent(widget)), widget);
  gtk_box_insert_child_after(box, widget, sibling);
  measure_anew(widget);
  g_object_unref(widget);
}

/* Lists the companions and the panel, in the order in which they stand. */
static void find_on_screen(CasStage *self, GtkWidget *parent, // NOLINT(misc-no-recursion)
                           GPtrArray *found) {
  GtkWidget *panel = GTK_WIDGET(self->panel);
  for (GtkWidget *child = gtk_widget_get_first_child(parent); child;
       child = gtk_widget_get_next_sibling(child))
    if (child == panel || (gtk_widget_has_css_class(child, COMPANION_CLASS) && GTK_IS_BOX(parent) &&
                           !gtk_widget_is_ancestor(panel, child)))
      g_ptr_array_add(found, child);
    else if (gtk_widget_get_mapped(child))
      find_on_screen(self, child, found);
}

static void borrow_companions(CasStage *self) {
  g_autoptr(GPtrArray) found = g_ptr_array_new();
  find_on_screen(self, adw_bin_get_child(ADW_BIN(self)), found);
  GtkWidget *last = NULL;
  for (guint i = 0; i < found->len; i++) {
    if (found->pdata[i] == self->panel) {
      last = GTK_WIDGET(self->frames);
      continue;
    }
    Companion companion = {found->pdata[i], g_object_new(ADW_TYPE_BIN, "visible", FALSE, NULL)};
    gtk_box_insert_child_after(GTK_BOX(gtk_widget_get_parent(companion.widget)), companion.place,
                               companion.widget);
    move_after(companion.widget, self->sheet, last);
    g_array_append_val(self->companions, companion);
    last = companion.widget;
  }
}

static void show_sheet(CasStage *self, gboolean shown) {
  GtkWidget *pages = adw_bin_get_child(ADW_BIN(self));
  gtk_widget_set_visible(GTK_WIDGET(self->sheet), shown);
  gtk_widget_set_can_focus(pages, !shown);
  gtk_widget_set_can_target(pages, !shown);
}

/* A window would otherwise move the focus on by itself, when what has it is taken out. */
static void drop_focus(CasStage *self) {
  GtkRoot *root = gtk_widget_get_root(GTK_WIDGET(self));
  if (root)
    gtk_root_set_focus(root, NULL);
}

static void borrow_detail(CasStage *self, AdwBin *detail) {
  self->detail = g_object_ref(detail);
  move_child(detail, self->detail_frame);
  self->detail_shown = g_object_bind_property(detail, "visible", self->detail_frame, "visible",
                                              G_BINDING_SYNC_CREATE);
}

static void return_detail(CasStage *self) {
  g_autoptr(AdwBin) detail = g_steal_pointer(&self->detail);
  g_clear_pointer(&self->detail_shown, g_binding_unbind);
  gtk_widget_hide(GTK_WIDGET(self->detail_frame));
  move_child(self->detail_frame, detail);
}

void cas_stage_restore(CasStage *self) {
  if (!self->panel)
    return;
  g_autoptr(AdwBin) panel = g_steal_pointer(&self->panel);
  g_signal_handlers_disconnect_by_func(panel, cas_stage_restore, self);
  drop_focus(self);
  for (guint i = 0; i < self->companions->len; i++) {
    const Companion *companion = &g_array_index(self->companions, Companion, i);
    GtkBox *home = GTK_BOX(gtk_widget_get_parent(companion->place));
    move_after(companion->widget, home, companion->place);
    gtk_box_remove(home, companion->place);
  }
  g_array_set_size(self->companions, 0);
  if (self->detail)
    return_detail(self);
  move_child(self->frame, panel);
  show_sheet(self, FALSE);
  g_object_set(panel, "enlarged", FALSE, NULL);
}

void cas_stage_enlarge(CasStage *self, AdwBin *panel, AdwBin *detail) {
  cas_stage_restore(self);
  self->panel = g_object_ref(panel);
  drop_focus(self);
  borrow_companions(self);
  move_child(panel, self->frame);
  if (detail)
    borrow_detail(self, detail);
  gtk_widget_insert_before(GTK_WIDGET(self->sheet), GTK_WIDGET(self), NULL);
  show_sheet(self, TRUE);
  g_signal_connect_swapped(panel, "unmap", G_CALLBACK(cas_stage_restore), self);
  g_object_set(panel, "enlarged", TRUE, NULL);
}

/* The page's own keys still work. */
static gboolean pass_key_on(CasStage *self, guint key, G_GNUC_UNUSED guint code,
                            GdkModifierType modifiers, GtkEventControllerKey *keys) {
  gboolean is_letter = g_unichar_isalpha(gdk_keyval_to_unicode(key)) && !modifiers;
  for (GtkWidget *above = GTK_WIDGET(self->panel); is_letter && above && above != GTK_WIDGET(self);
       above = gtk_widget_get_parent(above))
    if (gtk_event_controller_key_forward(keys, above))
      return TRUE;
  return FALSE;
}

static gboolean on_escape(G_GNUC_UNUSED GtkWidget *widget, G_GNUC_UNUSED GVariant *arguments,
                          gpointer stage) {
  CasStage *self = stage;
  if (self->detail && gtk_widget_get_visible(GTK_WIDGET(self->detail)))
    return gtk_widget_activate_action(GTK_WIDGET(self->detail), "page.close-detail", NULL);
  gboolean was_enlarged = self->panel != NULL;
  cas_stage_restore(self);
  return was_enlarged;
}

static void snapshot(GtkWidget *widget, GtkSnapshot *picture) {
  CasStage *self = CAS_STAGE(widget);
  gtk_widget_snapshot_child(
      widget, self->panel ? GTK_WIDGET(self->sheet) : adw_bin_get_child(ADW_BIN(self)), picture);
}

/* The sentences around a figure grow with it. */
static void fit_type(CasStage *self, int width, int height) {
  if (self->sheet && width >= ROOMY_WIDTH && height >= ROOMY_HEIGHT)
    gtk_widget_add_css_class(GTK_WIDGET(self->sheet), "roomy");
  else if (self->sheet)
    gtk_widget_remove_css_class(GTK_WIDGET(self->sheet), "roomy");
}

static void realize(GtkWidget *widget) {
  GTK_WIDGET_CLASS(cas_stage_parent_class)->realize(widget);
  g_signal_connect_object(gtk_native_get_surface(gtk_widget_get_native(widget)), "layout",
                          G_CALLBACK(fit_type), widget, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

static void dispose(GObject *object) {
  CasStage *self = CAS_STAGE(object);
  cas_stage_restore(self);
  if (self->sheet)
    gtk_widget_unparent(GTK_WIDGET(g_steal_pointer(&self->sheet)));
  g_clear_pointer(&self->companions, g_array_unref);
  G_OBJECT_CLASS(cas_stage_parent_class)->dispose(object);
}

static void cas_stage_class_init(CasStageClass *class) {
  G_OBJECT_CLASS(class)->dispose = dispose;
  GTK_WIDGET_CLASS(class)->snapshot = snapshot;
  GTK_WIDGET_CLASS(class)->realize = realize;
}

static AdwBin *add_frame(CasStage *self, const char *name) {
  GtkWidget *frame = g_object_new(ADW_TYPE_BIN, "name", name, NULL);
  gtk_widget_add_css_class(frame, "figure-panel");
  gtk_box_append(self->frames, frame);
  return ADW_BIN(frame);
}

static void cas_stage_init(CasStage *self) {
  self->companions = g_array_new(FALSE, FALSE, sizeof(Companion));
  self->frames =
      g_object_new(GTK_TYPE_BOX, "homogeneous", TRUE, "spacing", 8, "vexpand", TRUE, NULL);
  self->frame = add_frame(self, "frame");
  self->detail_frame = add_frame(self, "detail");
  gtk_widget_hide(GTK_WIDGET(self->detail_frame));
  self->sheet = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6,
                             "visible", FALSE, "name", "enlarged", NULL);
  gtk_widget_add_css_class(GTK_WIDGET(self->sheet), "enlarged");
  gtk_box_append(self->sheet, GTK_WIDGET(self->frames));
  gtk_widget_set_parent(GTK_WIDGET(self->sheet), GTK_WIDGET(self));

  GtkEventController *keys = gtk_event_controller_key_new();
  g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(pass_key_on), self);
  gtk_widget_add_controller(GTK_WIDGET(self->sheet), keys);

  /* Wherever the focus is, even in the header bar. */
  GtkShortcutController *escape = GTK_SHORTCUT_CONTROLLER(gtk_shortcut_controller_new());
  gtk_shortcut_controller_set_scope(escape, GTK_SHORTCUT_SCOPE_GLOBAL);
  gtk_shortcut_controller_add_shortcut(
      escape, gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Escape, 0),
                               gtk_callback_action_new(on_escape, self, NULL)));
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(escape));
}
