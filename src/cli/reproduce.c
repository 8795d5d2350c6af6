#include "cli/reproduce.h"

static const struct {
  const char *name;
  CasCommand *run;
} papers[] = {
    {"gedeon", cas_reproduce_gedeon},
    {"xiong", cas_reproduce_xiong},
};

const char *cas_reproduce_paper_at(int index) {
  return index < (int)G_N_ELEMENTS(papers) ? papers[index].name : NULL;
}

gboolean cas_command_reproduce(int argc, char **argv, GError **error) {
  g_autoptr(GString) names = g_string_new(NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(papers); i++) {
    if (argc > 1 && g_str_equal(argv[1], papers[i].name))
      return papers[i].run(argc - 1, argv + 1, error);
    g_string_append_printf(names, "%s%s", i > 0 ? "|" : "", papers[i].name);
  }
  g_autofree char *usage =
      g_strdup_printf(_("Usage: %s %s --data DIR --output DIR"), g_get_prgname(), names->str);
  if (argc > 1 && (g_str_equal(argv[1], "--help") || g_str_equal(argv[1], "-h"))) {
    g_print("%s\n", usage);
    return TRUE;
  }
  return cas_fail(error, CAS_ERROR_USAGE, _("Name the paper first. %s"), usage);
}
