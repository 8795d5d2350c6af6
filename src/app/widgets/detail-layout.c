#include "app/widgets/detail-layout.h"

#define DETAIL_SHARE (3.0 / 7)
#define SPACING 8

struct _CasDetailLayout {
  GtkLayoutManager parent;
};

G_DEFINE_FINAL_TYPE(CasDetailLayout, cas_detail_layout, GTK_TYPE_LAYOUT_MANAGER)

static int least_width(GtkWidget *widget) {
  int width = 0;
  gtk_widget_measure(widget, GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
  return width;
}

static int main_width(GtkWidget *widget, int width) {
  GtkWidget *detail = gtk_widget_get_last_child(widget);
  if (!gtk_widget_should_layout(detail))
    return width;
  int wanted = width - SPACING - MAX((int)(DETAIL_SHARE * width), least_width(detail));
  return MAX(wanted, least_width(gtk_widget_get_first_child(widget)));
}

static void measure(G_GNUC_UNUSED GtkLayoutManager *layout, GtkWidget *widget,
                    GtkOrientation orientation, int for_size, int *least, int *natural,
                    int *least_baseline, int *natural_baseline) {
  gboolean has_width = orientation == GTK_ORIENTATION_VERTICAL && for_size >= 0;
  int width = has_width ? main_width(widget, for_size) : -1;
  gtk_widget_measure(gtk_widget_get_first_child(widget), orientation, width, least, natural, NULL,
                     NULL);
  *least_baseline = *natural_baseline = -1;
  GtkWidget *detail = gtk_widget_get_last_child(widget);
  if (!gtk_widget_should_layout(detail))
    return;
  int its_least = 0;
  int its_natural = 0;
  gtk_widget_measure(detail, orientation, has_width ? for_size - SPACING - width : -1, &its_least,
                     &its_natural, NULL, NULL);
  gboolean adds = orientation == GTK_ORIENTATION_HORIZONTAL;
  *least = adds ? *least + SPACING + its_least : MAX(*least, its_least);
  *natural = adds ? *natural + SPACING + its_natural : MAX(*natural, its_natural);
}

static void allocate(G_GNUC_UNUSED GtkLayoutManager *layout, GtkWidget *widget, int width,
                     int height, G_GNUC_UNUSED int baseline) {
  int first = main_width(widget, width);
  gtk_widget_size_allocate(gtk_widget_get_first_child(widget),
                           &(GtkAllocation){0, 0, first, height}, -1);
  GtkWidget *detail = gtk_widget_get_last_child(widget);
  if (gtk_widget_should_layout(detail))
    gtk_widget_size_allocate(
        detail, &(GtkAllocation){first + SPACING, 0, width - first - SPACING, height}, -1);
}

static void cas_detail_layout_class_init(CasDetailLayoutClass *class) {
  GTK_LAYOUT_MANAGER_CLASS(class)->measure = measure;
  GTK_LAYOUT_MANAGER_CLASS(class)->allocate = allocate;
}

static void cas_detail_layout_init(G_GNUC_UNUSED CasDetailLayout *self) {}
