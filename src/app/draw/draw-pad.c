#include "app/draw/draw-pad.h"

#include "app/widgets/screen-theme.h"
#include "core/error.h"
#include "figures/plot.h"

#define KEY_STEP 0.25
#define DOT_RADIUS 3.2
#define SWATCH_SIDE 14

struct _CasDrawPad {
  GtkDrawingArea parent;
  CasDrawing *drawing;
  int brush;
  CasPlot plot; /* as last drawn */
  double x, y;  /* of the brush, in the drawing's units */
  gboolean shows_brush;
  gboolean is_erasing; /* with the other button, whatever the brush */
  gboolean has_painted;
};

G_DEFINE_FINAL_TYPE(CasDrawPad, cas_draw_pad, GTK_TYPE_DRAWING_AREA)

static int tool_of(CasDrawPad *self) {
  return self->is_erasing ? CAS_ERASER : self->brush;
}

static void draw_brush(CasDrawPad *self, CasCanvas *canvas) {
  const CasAxis *axis = &self->plot.x;
  int tool = tool_of(self);
  double radius =
      cas_axis_pixel(axis, cas_drawing_brush_radius(self->drawing, tool)) - cas_axis_pixel(axis, 0);
  cairo_arc(canvas->cr, cas_axis_pixel(axis, self->x), cas_axis_pixel(&self->plot.y, self->y),
            radius, 0, 2 * G_PI);
  cas_set_colour(canvas, tool == CAS_ERASER ? canvas->theme->ink : canvas->theme->series[tool], 1);
  cas_set_dash(canvas, tool == CAS_ERASER ? 2 : 0);
  cairo_set_line_width(canvas->cr, 1.5);
  cairo_stroke(canvas->cr);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height,
                 G_GNUC_UNUSED gpointer data) {
  CasDrawPad *self = CAS_DRAW_PAD(area);
  CasTheme theme = cas_screen_theme();
  g_auto(CasCanvas) canvas;
  cas_canvas_init(&canvas, cr, &theme, width, height);
  CasPlot *plot = &self->plot;
  *plot = (CasPlot){{"x", -CAS_DRAWING_REACH, CAS_DRAWING_REACH, .tight = TRUE},
                    {"y", -CAS_DRAWING_REACH, CAS_DRAWING_REACH, .tight = TRUE},
                    .square = !self->drawing->is_curve};
  cas_plot_begin(plot, &canvas);
  const GArray *dots = self->drawing->dots;
  for (guint i = 0; i < dots->len; i++) {
    const CasDot *dot = &g_array_index(dots, CasDot, i);
    cas_draw_marker(&canvas, cas_axis_pixel(&plot->x, dot->x), cas_axis_pixel(&plot->y, dot->y),
                    DOT_RADIUS, dot->label, theme.series[dot->label]);
  }
  if (dots->len == 0)
    cas_draw_text(
        &canvas, plot->area.x + plot->area.width / 2, plot->area.y + plot->area.height / 4,
        self->drawing->is_curve ? _("Drag here to draw a curve") : _("Drag here to paint a class"),
        (CasTextStyle){0.5, 0.5, 18, plot->area.width, .colour = &theme.muted});
  if (self->shows_brush)
    draw_brush(self, &canvas);
}

static void move_brush(CasDrawPad *self, double x, double y, gboolean paints) {
  if (paints)
    self->has_painted |= cas_drawing_paint(self->drawing, tool_of(self), self->x, self->y, x, y);
  self->x = x;
  self->y = y;
  self->shows_brush = TRUE;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void move_to_pixel(CasDrawPad *self, double x, double y, gboolean paints) {
  if (self->plot.area.width == 0)
    return;
  x = cas_axis_value(&self->plot.x, x);
  y = cas_axis_value(&self->plot.y, y);
  if (x != self->x || y != self->y)
    move_brush(self, x, y, paints);
}

static void end_stroke(CasDrawPad *self) {
  gboolean has_painted = self->has_painted;
  self->has_painted = self->is_erasing = FALSE;
  if (!has_painted)
    return;
  cas_drawing_end_stroke(self->drawing);
  g_signal_emit_by_name(self, "painted");
}

static void on_drag_begin(CasDrawPad *self, double x, double y, GtkGestureSingle *drag) {
  gtk_widget_grab_focus(GTK_WIDGET(self));
  self->is_erasing = gtk_gesture_single_get_current_button(drag) == GDK_BUTTON_SECONDARY;
  move_to_pixel(self, x, y, FALSE);
  move_brush(self, self->x, self->y, TRUE);
}

static void on_drag(CasDrawPad *self, double across, double down, GtkGestureDrag *drag) {
  double x = 0;
  double y = 0;
  gtk_gesture_drag_get_start_point(drag, &x, &y);
  move_to_pixel(self, x + across, y + down, TRUE);
}

static void on_motion(CasDrawPad *self, double x, double y, GtkEventController *motion) {
  if (!(gtk_event_controller_get_current_event_state(motion) &
        (GDK_BUTTON1_MASK | GDK_BUTTON3_MASK)))
    move_to_pixel(self, x, y, FALSE);
}

static void hide_brush(CasDrawPad *self) {
  self->shows_brush = FALSE;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static gboolean on_key(CasDrawPad *self, guint key, G_GNUC_UNUSED guint code,
                       GdkModifierType modifiers) {
  int right = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
  int up = (key == GDK_KEY_Up) - (key == GDK_KEY_Down);
  gboolean paints = key == GDK_KEY_space || modifiers & GDK_SHIFT_MASK;
  if (modifiers & (GDK_ALT_MASK | GDK_CONTROL_MASK) || (!right && !up && key != GDK_KEY_space))
    return FALSE;
  move_brush(self, CLAMP(self->x + right * KEY_STEP, -CAS_DRAWING_REACH, CAS_DRAWING_REACH),
             CLAMP(self->y + up * KEY_STEP, -CAS_DRAWING_REACH, CAS_DRAWING_REACH), paints);
  if (!(modifiers & GDK_SHIFT_MASK))
    end_stroke(self);
  return TRUE;
}

/* All that is painted while Shift is held is one stroke. */
static void on_key_released(CasDrawPad *self, guint key) {
  if (key == GDK_KEY_Shift_L || key == GDK_KEY_Shift_R)
    end_stroke(self);
}

static void listen(CasDrawPad *self, gpointer controller, const char *signal, GCallback handler,
                   const char *last_signal, GCallback last_handler) {
  g_signal_connect_swapped(controller, signal, handler, self);
  g_signal_connect_swapped(controller, last_signal, last_handler, self);
  gtk_widget_add_controller(GTK_WIDGET(self), controller);
}

static void unmap(GtkWidget *widget) {
  end_stroke(CAS_DRAW_PAD(widget));
  GTK_WIDGET_CLASS(cas_draw_pad_parent_class)->unmap(widget);
}

static void cas_draw_pad_class_init(CasDrawPadClass *class) {
  GTK_WIDGET_CLASS(class)->unmap = unmap;
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "figure");
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
  g_signal_new("painted", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
}

static void follow_style(GtkWidget *widget) {
  g_signal_connect_object(adw_style_manager_get_default(), "notify",
                          G_CALLBACK(gtk_widget_queue_draw), widget, G_CONNECT_SWAPPED);
}

static void cas_draw_pad_init(CasDrawPad *self) {
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
  gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
  gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "crosshair");
  GtkGesture *drag = gtk_gesture_drag_new();
  gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(drag), 0);
  g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag), self);
  listen(self, drag, "drag-begin", G_CALLBACK(on_drag_begin), "drag-end", G_CALLBACK(end_stroke));
  listen(self, gtk_event_controller_motion_new(), "motion", G_CALLBACK(on_motion), "leave",
         G_CALLBACK(hide_brush));
  listen(self, gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(on_key), "key-released",
         G_CALLBACK(on_key_released));
  follow_style(GTK_WIDGET(self));
}

void cas_draw_pad_show(CasDrawPad *self, CasDrawing *drawing, int brush) {
  self->drawing = drawing;
  self->brush = brush;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void draw_swatch(G_GNUC_UNUSED GtkDrawingArea *area, cairo_t *cr, int width, int height,
                        gpointer label) {
  CasTheme theme = cas_screen_theme();
  g_auto(CasCanvas) canvas;
  cas_canvas_init(&canvas, cr, &theme, width, height);
  cas_draw_marker(&canvas, width / 2.0, height / 2.0, SWATCH_SIDE / 3.0, GPOINTER_TO_INT(label),
                  theme.series[GPOINTER_TO_INT(label)]);
}

GtkWidget *cas_draw_pad_new_swatch(int label) {
  GtkWidget *swatch =
      g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", SWATCH_SIDE, "content-height",
                   SWATCH_SIDE, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(swatch), draw_swatch, GINT_TO_POINTER(label),
                                 NULL);
  follow_style(swatch);
  return swatch;
}
