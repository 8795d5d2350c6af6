#include "app/widgets/figure-view.h"

#include "figures/committee.h"
#include "figures/export.h"
#include "figures/memo.h"

#define MAX_ZOOM 16
#define ZOOM_STEP 1.2
#define KEY_PAN_PIXELS 40

struct _CasFigureView {
  GtkDrawingArea parent;
  const CasFigure *figure;
  CasScene scene;
  gboolean has_pointer;
  double pointer_x, pointer_y;
  double dragged_x, dragged_y;
  GArray *targets; /* CasTarget, as last drawn */
  GArray *memos;
};

G_DEFINE_FINAL_TYPE(CasFigureView, cas_figure_view, GTK_TYPE_DRAWING_AREA)

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height,
                 G_GNUC_UNUSED gpointer data) {
  CasFigureView *self = CAS_FIGURE_VIEW(area);
  if (!self->figure)
    return;
  AdwStyleManager *style = adw_style_manager_get_default();
  gboolean dark = adw_style_manager_get_dark(style);
  CasTheme theme =
      adw_style_manager_get_high_contrast(style) ? cas_contrasting_theme(dark) : *cas_theme(dark);
  g_auto(CasCanvas) canvas;
  cas_canvas_init(&canvas, cr, &theme, width, height);
  canvas.has_pointer = self->has_pointer;
  canvas.pointer_x = self->pointer_x;
  canvas.pointer_y = self->pointer_y;
  canvas.memos = g_array_ref(self->memos);
  cas_figure_draw(self->figure, &canvas, &self->scene);
  cas_memos_sweep(self->memos);
  g_array_unref(self->targets);
  self->targets = g_array_ref(canvas.targets);
}

static void on_motion(CasFigureView *self, double x, double y) {
  if (self->has_pointer && x == self->pointer_x && y == self->pointer_y)
    return;
  self->has_pointer = TRUE;
  self->pointer_x = x;
  self->pointer_y = y;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_leave(CasFigureView *self) {
  self->has_pointer = FALSE;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* The pan that brings a point of the zoomed figure (in view sizes) to a place in the view. */
static double pan_for(double point, double place, double zoom) {
  return zoom > 1 ? CLAMP((point - place) / (zoom - 1), 0, 1) : 0;
}

/* Zooms about the pointer, or the middle, and then moves by some pixels. */
static gboolean transform(CasFigureView *self, double factor, double move_x, double move_y) {
  if (!self->figure || !self->figure->zooms)
    return FALSE;
  GtkWidget *widget = GTK_WIDGET(self);
  CasScene *scene = &self->scene;
  double width = MAX(gtk_widget_get_width(widget), 1);
  double height = MAX(gtk_widget_get_height(widget), 1);
  double x = self->has_pointer ? self->pointer_x / width : 0.5;
  double y = self->has_pointer ? self->pointer_y / height : 0.5;
  double zoom = CLAMP(scene->zoom * factor, 1, MAX_ZOOM);
  double growth = zoom / scene->zoom;
  scene->pan_x = pan_for((x + scene->pan_x * (scene->zoom - 1)) * growth, x + move_x / width, zoom);
  scene->pan_y =
      pan_for((y + scene->pan_y * (scene->zoom - 1)) * growth, y + move_y / height, zoom);
  scene->zoom = zoom;
  gtk_widget_set_cursor_from_name(widget, zoom > 1 ? "grab" : NULL);
  gtk_widget_queue_draw(widget);
  return TRUE;
}

static gboolean on_scroll(CasFigureView *self, G_GNUC_UNUSED double dx, double dy) {
  return transform(self, pow(ZOOM_STEP, -CLAMP(dy, -1, 1)), 0, 0);
}

static void pick(CasFigureView *self, int id) {
  static const char *const actions[] = {[CAS_PICKS_INDIVIDUAL] = "page.select",
                                        [CAS_PICKS_MEMBER] = "page.show-member",
                                        [CAS_PICKS_POINT] = "page.choose-size"};
  if (self->figure->picks == CAS_PICKS_PART)
    gtk_widget_activate_action(GTK_WIDGET(self), "page.select-part", "(si)", self->figure->id, id);
  else
    gtk_widget_activate_action(GTK_WIDGET(self), actions[self->figure->picks], "i", id);
}

static gboolean pick_unit(CasFigureView *self, int unit) {
  return gtk_widget_activate_action(GTK_WIDGET(self), "page.select-unit", "i", unit);
}

/* Selects the next of the hidden units that are drawn, or with none selected the first or last. */
static gboolean step_to_unit(CasFigureView *self, int step) {
  int from = self->scene.unit > 0 || step > 0 ? self->scene.unit : G_MAXINT;
  int nearest = 0;
  gboolean has_units = FALSE;
  for (guint i = 0; i < self->targets->len; i++) {
    const CasTarget *target = &g_array_index(self->targets, CasTarget, i);
    has_units |= target->is_unit;
    if (target->is_unit && (target->id - from) * step > 0 &&
        (!nearest || (target->id - nearest) * step < 0))
      nearest = target->id;
  }
  if (nearest)
    pick_unit(self, nearest);
  return has_units;
}

/* Members and points stand in a row, along which the keys step. */
static gboolean step_along(CasFigureView *self, guint key, int step) {
  const CasRun *run = self->scene.run;
  gboolean is_point = self->figure->picks == CAS_PICKS_POINT;
  int count = is_point ? cas_frontier_length(run->frontier)
                       : cas_scene_frame(&self->scene)->event.network->n_members;
  int index = (is_point ? run->chosen_point : cas_scene_member(&self->scene)) + step;
  if (key == GDK_KEY_Home || key == GDK_KEY_End)
    index = key == GDK_KEY_Home ? 0 : count - 1;
  pick(self, CLAMP(index, 0, count - 1) + !is_point);
  return TRUE;
}

static gboolean has_row(CasFigureView *self) {
  if (self->figure && self->figure->picks == CAS_PICKS_POINT)
    return self->scene.run->frontier != NULL;
  return self->figure && self->figure->picks == CAS_PICKS_MEMBER && self->scene.zoom == 1 &&
         cas_scene_member(&self->scene) >= 0;
}

/* Selects the target that lies nearest in a direction, straight ahead by preference. */
static gboolean move_selection(CasFigureView *self, int selected, int right, int down) {
  const CasTarget *targets = (const CasTarget *)self->targets->data;
  const CasTarget *end = targets + self->targets->len;
  const CasTarget *current = targets;
  while (current < end && (current->id != selected || current->is_unit))
    current++;
  const CasTarget *nearest = current == end ? targets : NULL;
  double least = G_MAXDOUBLE;
  for (const CasTarget *target = targets; current < end && target < end; target++) {
    double x = target->area.x - current->area.x;
    double y = target->area.y - current->area.y;
    double ahead = x * right + y * down;
    double distance = ahead + 3 * fabs(x * down - y * right);
    if (!target->is_unit && ahead > 0 && distance < least) {
      nearest = target;
      least = distance;
    }
  }
  if (nearest)
    pick(self, nearest->id);
  return TRUE;
}

static void on_press(CasFigureView *self, int presses, double x, double y) {
  for (int i = (int)self->targets->len - 1; i >= 0; i--) {
    const CasTarget *target = &g_array_index(self->targets, CasTarget, i);
    if (cas_rect_contains(target->area, x, y)) {
      if (target->is_unit)
        pick_unit(self, target->id == self->scene.unit ? 0 : target->id);
      else
        pick(self, target->id);
      break;
    }
  }
  self->dragged_x = self->dragged_y = 0;
  gtk_widget_grab_focus(GTK_WIDGET(self));
  if (presses == 2)
    transform(self, 0, 0, 0);
}

static void on_drag(CasFigureView *self, double x, double y) {
  transform(self, 1, x - self->dragged_x, y - self->dragged_y);
  self->dragged_x = x;
  self->dragged_y = y;
}

static gboolean on_key(CasFigureView *self, guint key, G_GNUC_UNUSED guint code,
                       GdkModifierType modifiers) {
  int right = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
  int down = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
  if (!self->figure)
    return FALSE;
  if (key == GDK_KEY_Escape)
    return self->scene.unit > 0 && pick_unit(self, 0);
  /* In a committee, left and right are for its members. */
  if ((down || (right && !has_row(self))) && !modifiers && step_to_unit(self, right + down))
    return TRUE;
  if ((right || down) && self->figure->picks == CAS_PICKS_PART && self->targets->len > 0)
    return move_selection(self, self->scene.part, right, down);
  /* With Alt, these keys move along the timeline. */
  if ((right || down || key == GDK_KEY_Home || key == GDK_KEY_End) && !(modifiers & GDK_ALT_MASK) &&
      has_row(self))
    return step_along(self, key, right + down);
  if ((right || down) && self->targets->len > 0 && self->scene.run &&
      cas_scene_individual(&self->scene))
    return move_selection(self, cas_scene_individual(&self->scene)->id, right, down);
  if (key == GDK_KEY_plus || key == GDK_KEY_equal || key == GDK_KEY_KP_Add)
    return transform(self, ZOOM_STEP, 0, 0);
  if (key == GDK_KEY_minus || key == GDK_KEY_KP_Subtract)
    return transform(self, 1 / ZOOM_STEP, 0, 0);
  if (key == GDK_KEY_0)
    return transform(self, 0, 0, 0);
  return (right || down) && self->scene.zoom > 1 &&
         transform(self, 1, -right * KEY_PAN_PIXELS, -down * KEY_PAN_PIXELS);
}

static gpointer listen(CasFigureView *self, gpointer controller, const char *signal,
                       GCallback handler) {
  g_signal_connect_swapped(controller, signal, handler, self);
  gtk_widget_add_controller(GTK_WIDGET(self), controller);
  return controller;
}

static void finalize(GObject *object) {
  cas_scene_release(&CAS_FIGURE_VIEW(object)->scene);
  g_array_unref(CAS_FIGURE_VIEW(object)->targets);
  g_array_unref(CAS_FIGURE_VIEW(object)->memos);
  G_OBJECT_CLASS(cas_figure_view_parent_class)->finalize(object);
}

static void cas_figure_view_class_init(CasFigureViewClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "figure");
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
}

static void cas_figure_view_init(CasFigureView *self) {
  self->targets = g_array_new(FALSE, FALSE, sizeof(CasTarget));
  self->memos = cas_memos_new();
  gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
  gpointer motion =
      listen(self, gtk_event_controller_motion_new(), "motion", G_CALLBACK(on_motion));
  g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
  listen(self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL), "scroll",
         G_CALLBACK(on_scroll));
  listen(self, gtk_gesture_click_new(), "pressed", G_CALLBACK(on_press));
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
    gtk_widget_set_cursor(GTK_WIDGET(self), NULL);
    g_array_set_size(self->targets, 0);
  }
  if (!same_subject || scene->subject) {
    g_autofree char *title = cas_scene_title(figure, scene);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
  }
  cas_scene_release(&self->scene);
  self->figure = figure;
  self->scene = next;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

const CasScene *cas_figure_view_get_scene(CasFigureView *self) {
  return &self->scene;
}

const CasFigure *cas_figure_view_get_figure(CasFigureView *self) {
  return self->figure;
}
