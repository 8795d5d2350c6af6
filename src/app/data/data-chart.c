#include "app/data/data-chart.h"

#include <math.h>

#define MAX_BAR_PITCH 24.0

struct _CasDataChart {
  GtkWidget parent;
  int *counts;
  int n_counts;
  gboolean stacked;
};

G_DEFINE_FINAL_TYPE(CasDataChart, cas_data_chart, GTK_TYPE_WIDGET)

void cas_data_chart_set_counts(CasDataChart *self, const int *counts, int n_counts) {
  g_free(self->counts);
  self->counts = g_memdup2(counts, n_counts * sizeof(int));
  self->n_counts = n_counts;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void cas_data_chart_set_stacked(CasDataChart *self) {
  self->stacked = TRUE;
}

static void fill(GtkSnapshot *snapshot, GdkRGBA colour, double alpha, double left, double right,
                 double top, double bottom) {
  colour.alpha *= (float)alpha;
  gtk_snapshot_append_color(
      snapshot, &colour,
      &GRAPHENE_RECT_INIT((float)left, (float)top, (float)(right - left), (float)(bottom - top)));
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
  CasDataChart *self = CAS_DATA_CHART(widget);
  double width = gtk_widget_get_width(widget);
  double height = gtk_widget_get_height(widget);
  GdkRGBA colour;
  gtk_style_context_get_color(gtk_widget_get_style_context(widget), &colour);
  double largest = 1;
  double total = 0;
  for (int i = 0; i < self->n_counts; i++) {
    largest = MAX(largest, self->counts[i]);
    total += self->counts[i];
  }
  double pitch = MIN(width / MAX(self->n_counts, 1), MAX_BAR_PITCH);
  double left = 0;
  for (int i = 0; i < self->n_counts && total > 0; i++) {
    double right = left + (self->stacked ? width * self->counts[i] / total : pitch);
    double top = self->stacked ? 0 : floor(height * (1 - self->counts[i] / largest));
    if (!self->stacked)
      fill(snapshot, colour, 0.25, round(left), round(right), height - 1, height);
    if (self->counts[i] > 0 && round(right) > round(left))
      fill(snapshot, colour, self->stacked ? pow(0.5, i) : 0.85, round(left),
           round(right) - (right - left > 3), MIN(top, height - 2), height);
    left = right;
  }
}

static void finalize(GObject *object) {
  g_free(CAS_DATA_CHART(object)->counts);
  G_OBJECT_CLASS(cas_data_chart_parent_class)->finalize(object);
}

static void cas_data_chart_class_init(CasDataChartClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  GTK_WIDGET_CLASS(class)->snapshot = snapshot;
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
}

static void cas_data_chart_init(CasDataChart *self) {
  gtk_widget_add_css_class(GTK_WIDGET(self), "accent");
}
