#include "app/explain/explain-page.h"

struct _CasExplainPage {
  CasSessionPage parent;
};

G_DEFINE_FINAL_TYPE(CasExplainPage, cas_explain_page, cas_session_page_get_type())

static void cas_explain_page_class_init(G_GNUC_UNUSED CasExplainPageClass *class) {}

static void cas_explain_page_init(G_GNUC_UNUSED CasExplainPage *self) {}
