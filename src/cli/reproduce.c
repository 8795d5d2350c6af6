#include "cli/command.h"

static const CasCommand *const papers[] = {&cas_reproduce_gedeon, &cas_reproduce_xiong, NULL};

static gboolean ask_for_a_paper(const CasCall *call, GError **error) {
  g_autoptr(GString) names = g_string_new(NULL);
  for (int i = 0; papers[i]; i++)
    g_string_append_printf(names, "%s%s", i > 0 ? "|" : "", papers[i]->name);
  g_autofree char *usage =
      g_strdup_printf(_("Usage: %s %s --data DIR --output DIR"), g_get_prgname(), names->str);
  if (g_strcmp0(call->words[1], "--help") != 0 && g_strcmp0(call->words[1], "-h") != 0)
    return cas_fail(error, CAS_ERROR_USAGE, _("Name the paper first. %s"), usage);
  g_print("%s\n", usage);
  return TRUE;
}

const CasCommand cas_command_reproduce = {
    .name = "reproduce",
    .brief = N_("Repeat a paper’s experiments"),
    .subcommands = papers,
    .run = ask_for_a_paper,
};
