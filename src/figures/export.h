#pragma once

#include "figures/figure.h"

#define CAS_USUAL_DPI 300
#define CAS_ONE_COLUMN_MM 85
#define CAS_TWO_COLUMNS_MM 178
#define CAS_MIN_PAGE_MM 50
#define CAS_MAX_PAGE_MM 1200
#define CAS_MIN_DPI 50
#define CAS_MAX_DPI 1200

/* The paper that a figure is exported on. Text is 9 points high at any size. */
typedef struct {
  double width_mm;  /* 0 for the figure's usual width */
  double height_mm; /* 0 for its usual proportions */
  int dpi;          /* of a PNG */
  gboolean greyscale;
  gboolean untitled;
} CasPage;

/* "one-column", "two-columns", or millimetres such as "120x80". */
gboolean cas_page_parse_size(CasPage *page, const char *text, GError **error);

/* The page with its zeros filled in. */
CasPage cas_page_for(const CasFigure *figure, const CasPage *page);

/* A copy that keeps its run, study and subject alive, until it is released. */
CasScene cas_scene_hold(const CasScene *scene);
void cas_scene_release(CasScene *scene);

/* Such as "Loss: Casper on iris". */
char *cas_scene_title(const CasFigure *figure, const CasScene *scene);

/* The bytes of a file of the format that the name's extension gives: SVG, PDF or PNG. */
GBytes *cas_figure_render(const CasFigure *figure, const CasScene *scene, const CasPage *page,
                          const char *name, GError **error);

/* Renders, and writes the file atomically. */
gboolean cas_figure_write(const CasFigure *figure, const CasScene *scene, const CasPage *page,
                          const char *path, GError **error);

/* cas_figure_write() on the usual page. */
gboolean cas_figure_export(const CasFigure *figure, const CasScene *scene, const char *path,
                           GError **error);

/* Whether the path names one of the formats. */
gboolean cas_figure_check_path(const char *path, GError **error);
