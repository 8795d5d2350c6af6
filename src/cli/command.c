#include "cli/command.h"

const CasCommand *cas_command_find(const CasCommand *const *commands, const char *name) {
  for (; commands && *commands; commands++)
    if (g_strcmp0((*commands)->name, name) == 0)
      return *commands;
  return NULL;
}

GArray *cas_command_options(const CasCommand *command) {
  GArray *options = g_array_new(TRUE, FALSE, sizeof(CasOption));
  for (int table = 0; table < CAS_MAX_OPTION_TABLES; table++)
    for (const CasOption *row = command->options[table].rows; row && row->name; row++) {
      CasOption option = *row;
      option.offset += command->options[table].offset;
      g_array_append_val(options, option);
    }
  return options;
}

/* GOptionEntry, which point into the call. */
static GArray *bind_options(const CasCommand *command, CasCall *call) {
  g_autoptr(GArray) options = cas_command_options(command);
  GArray *entries = g_array_new(TRUE, FALSE, sizeof(GOptionEntry));
  for (const CasOption *option = (CasOption *)options->data; option->name; option++) {
    GOptionEntry entry = {option->name,
                          option->letter,
                          G_OPTION_FLAG_NONE,
                          option->type,
                          G_STRUCT_MEMBER_P(call->arguments, option->offset),
                          option->help,
                          option->value};
    g_array_append_val(entries, entry);
  }
  GOptionEntry rest = {G_OPTION_REMAINING, .arg = G_OPTION_ARG_FILENAME_ARRAY,
                       .arg_data = &call->operands};
  return g_array_append_val(entries, rest);
}

static void free_values(const GOptionEntry *entry) {
  for (; entry->long_name; entry++)
    if (entry->arg == G_OPTION_ARG_STRING || entry->arg == G_OPTION_ARG_FILENAME)
      g_free(*(char **)entry->arg_data);
    else if (entry->arg == G_OPTION_ARG_STRING_ARRAY || entry->arg == G_OPTION_ARG_FILENAME_ARRAY)
      g_strfreev(*(char ***)entry->arg_data);
}

static gboolean parse(const CasCommand *command, const GOptionEntry *entries, CasCall *call,
                      GError **error) {
  g_autoptr(GOptionContext) context =
      g_option_context_new(command->usage ? _(command->usage) : NULL);
  g_autofree char *description = command->describe ? command->describe() : NULL;
  g_option_context_set_summary(context, _(command->summary));
  g_option_context_set_description(context, description);
  g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
  g_auto(GStrv) words = g_strdupv(call->words);
  if (!g_option_context_parse_strv(context, &words, error))
    return FALSE;
  if (!call->operands)
    call->operands = g_new0(char *, 1);
  guint expected = command->operands == CAS_ONE_OPERAND;
  if (g_strv_length(call->operands) < expected)
    return cas_fail(error, CAS_ERROR_USAGE, _("Name the file to work on."));
  return command->operands == CAS_ANY_OPERANDS || !call->operands[expected] ||
         cas_fail(error, CAS_ERROR_USAGE, _("Unexpected argument “%s”."), call->operands[expected]);
}

gboolean cas_command_execute(const CasCommand *command, char **words, GError **error) {
  const CasCommand *subcommand = cas_command_find(command->subcommands, words[1]);
  if (subcommand) {
    g_autofree char *name = g_strjoin(" ", g_get_prgname(), subcommand->name, NULL);
    g_set_prgname(name);
    command = subcommand;
    words++;
  } else if (command->subcommands) {
    return command->run(&(CasCall){.words = words}, error);
  }
  g_autofree gpointer arguments =
      command->defaults ? g_memdup2(command->defaults, command->size) : g_malloc0(command->size);
  CasCall call = {arguments, .words = words};
  g_autoptr(GArray) bound = bind_options(command, &call);
  const GOptionEntry *entries = (GOptionEntry *)bound->data;
  gboolean done = parse(command, entries, &call, error) && command->run(&call, error);
  free_values(entries);
  return done;
}
