#include "app/widgets/figure-view.h"

#include "app/widgets/picking.h"
#include "app/widgets/screen-theme.h"
#include "core/error.h"
#include "figures/export.h"
#include "figures/memo.h"

#define MAX_ZOOM 16
#define ZOOM_STEP 1.2
#define KEY_PAN_PIXELS 40
#define KEY_STEPS_ACROSS 50 /* of the cross-hair */
#define CLICK_PIXELS 4      /* a longer drag is no click */

/* An enlarged figure is laid out at about this size, and magnified to fit. */
#define LAYOUT_WIDTH 840.0
#define LAYOUT_HEIGHT 420.0
#define MIN_MAGNIFICATION 1.25

#define USUAL_XFT_DPI (96.0 * 1024)
#define SMALL_WINDOW_WIDTH 1024.0
#define SMALL_WINDOW_HEIGHT 640.0

struct _CasFigureView {
  GtkDrawingArea parent;
  GtkWidget *home;
  gboolean is_enlarged;
  const CasFigure *figure;
  CasScene scene;
  gboolean has_pointer;
  double pointer_x, pointer_y; /* in the widget's pixels */
  double mouse_x, mouse_y;     /* keys may have moved the pointer on from here */
  double dragged_x, dragged_y;
  gboolean picks_on_release;
  GArray *targets; /* CasTarget, as last drawn */
  GArray *memos;
};

G_DEFINE_FINAL_TYPE(CasFigureView, cas_figure_view, GTK_TYPE_DRAWING_AREA)

/* As large as the desktop's text, where the window has the room for that. */
static double text_scale(GtkWidget *window) {
  int dpi = 0;
  g_object_get(gtk_widget_get_settings(window), "gtk-xft-dpi", &dpi, NULL);
  double spare = fmin(gtk_widget_get_width(window) / SMALL_WINDOW_WIDTH,
                      gtk_widget_get_height(window) / SMALL_WINDOW_HEIGHT);
  return fmax(fmin(dpi / USUAL_XFT_DPI, spare), 1);
}

/* By the window's width, which two enlarged figures may share. */
static double magnification(CasFigureView *self) {
  GtkWidget *window = GTK_WIDGET(gtk_widget_get_root(GTK_WIDGET(self)));
  double fitting = fmin(gtk_widget_get_width(window) / LAYOUT_WIDTH,
                        gtk_widget_get_height(GTK_WIDGET(self)) / LAYOUT_HEIGHT);
  return self->is_enlarged ? fmax(fitting, MIN_MAGNIFICATION) : text_scale(window);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height,
                 G_GNUC_UNUSED gpointer data) {
  CasFigureView *self = CAS_FIGURE_VIEW(area);
  if (!self->figure)
    return;
  CasTheme theme = cas_screen_theme();
  double scale = magnification(self);
  cairo_scale(cr, scale, scale);
  g_auto(CasCanvas) canvas;
  cas_canvas_init(&canvas, cr, &theme, width / scale, height / scale);
  canvas.has_pointer = self->has_pointer;
  canvas.pointer_x = self->pointer_x / scale;
  canvas.pointer_y = self->pointer_y / scale;
  canvas.memos = g_array_ref(self->memos);
  cas_figure_draw(self->figure, &canvas, &self->scene);
  cas_memos_sweep(self->memos);
  g_array_unref(self->targets);
  self->targets = g_array_ref(canvas.targets);
}

static void point_at(CasFigureView *self, double x, double y) {
  self->has_pointer = TRUE;
  self->pointer_x = x;
  self->pointer_y = y;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_motion(CasFigureView *self, double x, double y) {
  if (x == self->mouse_x && y == self->mouse_y)
    return;
  self->mouse_x = x;
  self->mouse_y = y;
  point_at(self, x, y);
}

static void on_leave(CasFigureView *self) {
  if (self->has_pointer)
    gtk_widget_queue_draw(GTK_WIDGET(self));
  self->has_pointer = FALSE;
  self->mouse_x = NAN;
}

static void show_zoom(CasFigureView *self) {
  gtk_widget_set_cursor_from_name(GTK_WIDGET(self), self->scene.zoom > 1 ? "grab" : NULL);
  g_object_notify(G_OBJECT(self), "zoomed");
}

/* The pan that brings a point of the zoomed figure (in view sizes) to a place in the view. */
static double pan_for(double point, double place, double zoom) {
  return zoom > 1 ? CLAMP((point - place) / (zoom - 1), 0, 1) : 0;
}

/* Zooms about the pointer, or the middle, and then moves by some pixels. */
static gboolean transform(CasFigureView *self, double factor, double move_x, double move_y) {
  if (!self->figure)
    return FALSE;
  GtkWidget *widget = GTK_WIDGET(self);
  CasScene *scene = &self->scene;
  double width = MAX(gtk_widget_get_width(widget), 1);
  double height = MAX(gtk_widget_get_height(widget), 1);
  double x = self->has_pointer ? self->pointer_x / width : 0.5;
  double y = self->has_pointer ? self->pointer_y / height : 0.5;
  double zoom = scene->zoom * factor < 1.01 ? 1 : fmin(scene->zoom * factor, MAX_ZOOM);
  double growth = zoom / scene->zoom;
  scene->pan_x = pan_for((x + scene->pan_x * (scene->zoom - 1)) * growth, x + move_x / width, zoom);
  scene->pan_y =
      pan_for((y + scene->pan_y * (scene->zoom - 1)) * growth, y + move_y / height, zoom);
  scene->zoom = zoom;
  show_zoom(self);
  gtk_widget_queue_draw(widget);
  return TRUE;
}

void cas_figure_view_show_all(CasFigureView *self) {
  transform(self, 0, 0, 0);
}

/* On a page that scrolls, the wheel alone is the page's. */
static gboolean on_scroll(CasFigureView *self, G_GNUC_UNUSED double dx, double dy,
                          GtkEventController *wheel) {
  GtkWidget *scroller = gtk_widget_get_ancestor(GTK_WIDGET(self), GTK_TYPE_SCROLLED_WINDOW);
  GtkAdjustment *range =
      scroller ? gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(scroller)) : NULL;
  if (range && gtk_adjustment_get_upper(range) > gtk_adjustment_get_page_size(range) &&
      self->scene.zoom == 1 &&
      !(gtk_event_controller_get_current_event_state(wheel) & GDK_CONTROL_MASK))
    return FALSE;
  return transform(self, pow(ZOOM_STEP, -CLAMP(dy, -1, 1)), 0, 0);
}

static CasPicking picking_of(CasFigureView *self) {
  return (CasPicking){self->home, self->figure, &self->scene, self->targets};
}

static const CasTarget *target_at(CasFigureView *self, double x, double y) {
  CasPicking picking = picking_of(self);
  return cas_picking_find(&picking, x / magnification(self), y / magnification(self));
}

static void click(CasFigureView *self, double x, double y) {
  CasPicking picking = picking_of(self);
  const CasTarget *target = target_at(self, x, y);
  if (target)
    cas_picking_click(&picking, target);
}

static void on_press(CasFigureView *self, int presses, double x, double y) {
  const CasTarget *target = target_at(self, x, y);
  /* Each click on a committee's thumbnail goes on to the next member of its kind. */
  gboolean counts_clicks = target && !target->is_unit && self->figure->picks == CAS_PICKS_MEMBER;
  gboolean is_double = presses == 2 && !counts_clicks;
  self->dragged_x = self->dragged_y = 0;
  self->picks_on_release = !is_double && self->scene.zoom > 1;
  gtk_widget_grab_focus(GTK_WIDGET(self));
  if (is_double)
    g_signal_emit_by_name(self, "enlarge");
  else if (!self->picks_on_release)
    click(self, x, y);
}

static void on_release(CasFigureView *self, G_GNUC_UNUSED int presses, double x, double y) {
  if (self->picks_on_release)
    click(self, x, y);
  self->picks_on_release = FALSE;
}

static void on_drag(CasFigureView *self, double x, double y) {
  self->picks_on_release &= hypot(x, y) < CLICK_PIXELS;
  if (self->scene.zoom > 1)
    transform(self, 1, x - self->dragged_x, y - self->dragged_y);
  self->dragged_x = x;
  self->dragged_y = y;
}

/* So that values can be read without a mouse. */
static void move_pointer(CasFigureView *self, int right, int down) {
  double width = gtk_widget_get_width(GTK_WIDGET(self));
  double height = gtk_widget_get_height(GTK_WIDGET(self));
  if (self->has_pointer)
    point_at(self, CLAMP(self->pointer_x + right * width / KEY_STEPS_ACROSS, 0, width),
             CLAMP(self->pointer_y + down * height / KEY_STEPS_ACROSS, 0, height));
  else
    point_at(self, width / 2, height / 2);
}

static gboolean on_key(CasFigureView *self, guint key, G_GNUC_UNUSED guint code,
                       GdkModifierType modifiers) {
  int right = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
  int down = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
  CasPicking picking = picking_of(self);
  /* With Alt, the arrows move along the timeline. An enlarged figure's Escape is its stage's. */
  if (!self->figure || modifiers & GDK_ALT_MASK || (key == GDK_KEY_Escape && self->is_enlarged))
    return FALSE;
  if (key == GDK_KEY_plus || key == GDK_KEY_equal || key == GDK_KEY_KP_Add)
    return transform(self, ZOOM_STEP, 0, 0);
  if (key == GDK_KEY_minus || key == GDK_KEY_KP_Subtract)
    return transform(self, 1 / ZOOM_STEP, 0, 0);
  if (key == GDK_KEY_0 || key == GDK_KEY_KP_0)
    return transform(self, 0, 0, 0);
  if (modifiers & GDK_CONTROL_MASK)
    return FALSE;
  if (gdk_keyval_to_lower(key) == GDK_KEY_f) {
    g_signal_emit_by_name(self, "enlarge");
    return TRUE;
  }
  if (!(modifiers & GDK_SHIFT_MASK) && cas_picking_press(&picking, key)) {
    /* A mouse at rest must not cover what the keys select. */
    self->has_pointer = FALSE;
    gtk_widget_queue_draw(GTK_WIDGET(self));
    return TRUE;
  }
  if (!right && !down)
    return FALSE;
  if (modifiers & GDK_SHIFT_MASK)
    return transform(self, 1, -right * KEY_PAN_PIXELS, -down * KEY_PAN_PIXELS);
  move_pointer(self, right, down);
  return TRUE;
}

static gpointer listen(CasFigureView *self, gpointer controller, const char *signal,
                       GCallback handler) {
  g_signal_connect_swapped(controller, signal, handler, self);
  gtk_widget_add_controller(GTK_WIDGET(self), controller);
  return controller;
}

static void get_property(GObject *object, G_GNUC_UNUSED guint id, GValue *value,
                         G_GNUC_UNUSED GParamSpec *spec) {
  g_value_set_boolean(value, CAS_FIGURE_VIEW(object)->scene.zoom > 1);
}

static void finalize(GObject *object) {
  cas_scene_release(&CAS_FIGURE_VIEW(object)->scene);
  g_array_unref(CAS_FIGURE_VIEW(object)->targets);
  g_array_unref(CAS_FIGURE_VIEW(object)->memos);
  G_OBJECT_CLASS(cas_figure_view_parent_class)->finalize(object);
}

static void cas_figure_view_class_init(CasFigureViewClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  G_OBJECT_CLASS(class)->get_property = get_property;
  g_object_class_install_property(
      G_OBJECT_CLASS(class), 1,
      g_param_spec_boolean("zoomed", NULL, NULL, FALSE, G_PARAM_READABLE));
  g_signal_new("enlarge", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "figure");
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
}

static void cas_figure_view_init(CasFigureView *self) {
  self->targets = g_array_new(FALSE, FALSE, sizeof(CasTarget));
  self->memos = cas_memos_new();
  self->home = GTK_WIDGET(self);
  self->mouse_x = NAN;
  gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
  gpointer motion =
      listen(self, gtk_event_controller_motion_new(), "motion", G_CALLBACK(on_motion));
  g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
  listen(self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL), "scroll",
         G_CALLBACK(on_scroll));
  gpointer clicks = listen(self, gtk_gesture_click_new(), "pressed", G_CALLBACK(on_press));
  g_signal_connect_swapped(clicks, "released", G_CALLBACK(on_release), self);
  listen(self, gtk_event_controller_focus_new(), "leave", G_CALLBACK(on_leave));
  listen(self, gtk_gesture_drag_new(), "drag-update", G_CALLBACK(on_drag));
  listen(self, gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(on_key));
  g_signal_connect_object(adw_style_manager_get_default(), "notify",
                          G_CALLBACK(gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
}

static gboolean looks_the_same(CasFigureView *self, const CasScene *scene) {
  const CasScene *shown = &self->scene;
  return shown->run == scene->run && shown->study == scene->study &&
         shown->subject == scene->subject && shown->part == scene->part &&
         shown->dataset == scene->dataset && shown->side_by_side == scene->side_by_side &&
         shown->frame == scene->frame && shown->linear_loss == scene->linear_loss &&
         shown->selected == scene->selected && shown->descendant == scene->descendant &&
         shown->member == scene->member && shown->unit == scene->unit &&
         (!self->figure->by_epoch || shown->epoch == scene->epoch) &&
         (!self->figure->zooms || shown->arrival == scene->arrival);
}

void cas_figure_view_show(CasFigureView *self, const CasFigure *figure, const CasScene *scene) {
  gboolean same_subject =
      figure == self->figure &&
      (scene->run && self->scene.run ? scene->run->setup == self->scene.run->setup
                                     : scene->dataset == self->scene.dataset);
  if (same_subject && looks_the_same(self, scene))
    return;
  CasScene next = cas_scene_hold(scene);
  next.zoom = 1;
  if (same_subject) {
    next.zoom = self->scene.zoom;
    next.pan_x = self->scene.pan_x;
    next.pan_y = self->scene.pan_y;
  } else {
    g_array_set_size(self->targets, 0);
  }
  if (!same_subject || scene->subject) {
    g_autofree char *title = cas_scene_title(figure, scene);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   figure->help ? _(figure->help) : "", -1);
  }
  cas_scene_release(&self->scene);
  self->figure = figure;
  self->scene = next;
  if (!same_subject)
    show_zoom(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void cas_figure_view_set_home(CasFigureView *self, GtkWidget *home) {
  self->home = home;
}

void cas_figure_view_set_enlarged(CasFigureView *self, gboolean enlarged) {
  self->is_enlarged = enlarged;
  self->has_pointer = FALSE;
  g_array_set_size(self->targets, 0);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

const CasScene *cas_figure_view_get_scene(CasFigureView *self) {
  return &self->scene;
}

const CasFigure *cas_figure_view_get_figure(CasFigureView *self) {
  return self->figure;
}
