#pragma once

#include <gtk/gtk.h>

/* A small bar chart of counts, in the widget's text colour. */
G_DECLARE_FINAL_TYPE(CasDataChart, cas_data_chart, CAS, DATA_CHART, GtkWidget)

void cas_data_chart_set_counts(CasDataChart *self, const int *counts, int n_counts);

/* Gives the chart one lying bar, with a shade for each count, in place of standing ones. */
void cas_data_chart_set_stacked(CasDataChart *self);
