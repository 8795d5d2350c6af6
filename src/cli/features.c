/* The weights of pretrained networks: fetching, listing and removing them. */
#include "cli/cli.h"
#include "cli/signals.h"
#include "pretrained/fetch.h"

#include <unistd.h>

/* Without a terminal, progress is a line for each of these. */
#define LOG_STEP_PERCENT 25

typedef struct {
  gboolean is_quiet;
  gboolean as_json;
} Arguments;

static const CasOption fetch_options[] = {
    {"quiet", 'q', G_OPTION_ARG_NONE, offsetof(Arguments, is_quiet), N_("Print nothing but errors"),
     NULL},
    {0},
};

static const CasOption list_options[] = {
    {"json", 0, G_OPTION_ARG_NONE, offsetof(Arguments, as_json), N_("Print one JSON object"), NULL},
    {0},
};

static gboolean check_names(char **operands, GError **error) {
  g_autofree char *names = cas_pretrained_names();
  if (!*operands)
    return cas_fail(error, CAS_ERROR_USAGE, _("Name a pretrained network: %s."), names);
  for (; *operands; operands++)
    if (!cas_pretrained_find(*operands)) {
      g_autofree char *shown = g_filename_display_name(*operands);
      return cas_fail(error, CAS_ERROR_USAGE,
                      _("There is no pretrained network “%s”. The choices are: %s."), shown, names);
    }
  return TRUE;
}

typedef struct {
  const CasPretrained *pretrained;
  gboolean is_quiet;
  GCancellable *stop;
  int percent; /* last shown; -1 before the download starts */
} Follower;

static void follow(double fraction, gpointer data) {
  Follower *follower = data;
  const CasPretrained *pretrained = follower->pretrained;
  if (cas_cli_is_stopped())
    g_cancellable_cancel(follower->stop);
  gboolean terminal = isatty(STDERR_FILENO);
  int step = terminal ? 1 : LOG_STEP_PERCENT;
  int percent = (int)(100 * fraction) / step * step;
  if (follower->is_quiet || percent == follower->percent)
    return;
  g_autofree char *size = g_format_size(pretrained->size);
  g_autofree char *received = g_format_size((guint64)(fraction * (double)pretrained->size));
  g_autofree char *line = g_strdup_printf(_("Downloading %s (licence %s): %s of %s"),
                                          pretrained->title, pretrained->licence, received, size);
  g_printerr(terminal ? "\r\033[K%s" : "%s\n", line);
  follower->percent = percent;
}

static gboolean fetch_one(const CasPretrained *pretrained, gboolean is_quiet, GError **error) {
  g_autoptr(GCancellable) stop = g_cancellable_new();
  g_autoptr(GError) failure = NULL;
  Follower follower = {pretrained, is_quiet, stop, -1};
  cas_pretrained_fetch(pretrained, follow, &follower, stop, &failure);
  if (follower.percent >= 0 && isatty(STDERR_FILENO))
    g_printerr("\n");
  if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return cas_fail(error, CAS_ERROR_STOPPED, _("The download was stopped. Nothing was saved."));
  if (failure) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
  }
  g_autofree char *path = cas_pretrained_path(pretrained);
  g_autofree char *shown = g_filename_display_name(path);
  if (!is_quiet)
    g_print(follower.percent < 0 ? _("%s is already in “%s”.\n") : _("Saved %s in “%s”.\n"),
            pretrained->title, shown);
  return TRUE;
}

static gboolean fetch(const CasCall *call, GError **error) {
  const Arguments *arguments = call->arguments;
  if (!check_names(call->operands, error))
    return FALSE;
  cas_cli_catch_signals();
  for (char **name = call->operands; *name; name++)
    if (!fetch_one(cas_pretrained_find(*name), arguments->is_quiet, error))
      return FALSE;
  return TRUE;
}

static void print_json(void) {
  g_autoptr(JsonBuilder) json = json_builder_new();
  cas_json_begin_object(json, NULL);
  cas_json_begin_array(json, "networks");
  for (int i = 0; cas_pretrained_at(i); i++) {
    const CasPretrained *pretrained = cas_pretrained_at(i);
    g_autofree char *path = cas_pretrained_path(pretrained);
    g_autofree char *shown = g_filename_display_name(path);
    cas_json_begin_object(json, NULL);
    cas_json_add_text(json, "name", pretrained->name);
    cas_json_add_text(json, "repository", pretrained->repository);
    cas_json_add_int(json, "features", pretrained->n_features);
    cas_json_add_int(json, "bytes", (gint64)pretrained->size);
    cas_json_add_text(json, "licence", pretrained->licence);
    cas_json_add_text(json, "sha256", pretrained->checksum);
    cas_json_add_text(json, "file", shown);
    cas_json_add_flag(json, "downloaded", cas_pretrained_is_there(pretrained));
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  cas_cli_print_json(json);
}

static void print_list(void) {
  for (int i = 0; cas_pretrained_at(i); i++) {
    const CasPretrained *pretrained = cas_pretrained_at(i);
    g_autofree char *size = g_format_size(pretrained->size);
    cas_cli_print_padded(pretrained->name, 10);
    g_print(g_dngettext(GETTEXT_PACKAGE, "%d feature, %s, licence %s, %s\n",
                        "%d features, %s, licence %s, %s\n", pretrained->n_features),
            pretrained->n_features, size, pretrained->licence,
            cas_pretrained_is_there(pretrained) ? _("downloaded") : _("not downloaded"));
  }
  g_autofree char *folder = cas_pretrained_folder();
  g_autofree char *shown = g_filename_display_name(folder);
  g_print(_("Weights are kept in “%s”.\n"), shown);
}

static gboolean list(const CasCall *call, G_GNUC_UNUSED GError **error) {
  if (((const Arguments *)call->arguments)->as_json)
    print_json();
  else
    print_list();
  return TRUE;
}

static gboolean remove_all(const CasCall *call, GError **error) {
  if (!check_names(call->operands, error))
    return FALSE;
  for (char **name = call->operands; *name; name++)
    if (!cas_pretrained_remove(cas_pretrained_find(*name), error))
      return FALSE;
  return TRUE;
}

static const CasCommand fetch_command = {
    .name = "fetch",
    .usage = N_("NETWORK…"),
    .summary = N_("Download a pretrained network’s weights from the Hugging Face hub, or from the "
                  "server in HF_ENDPOINT. No other command uses the network."),
    .operands = CAS_ANY_OPERANDS,
    .size = sizeof(Arguments),
    .options = {{fetch_options, 0}},
    .run = fetch,
};

static const CasCommand list_command = {
    .name = "list",
    .summary = N_("List the pretrained networks, and say which are downloaded."),
    .size = sizeof(Arguments),
    .options = {{list_options, 0}},
    .run = list,
};

static const CasCommand remove_command = {
    .name = "remove",
    .usage = N_("NETWORK…"),
    .summary = N_("Delete a pretrained network’s weights."),
    .operands = CAS_ANY_OPERANDS,
    .run = remove_all,
};

static const CasCommand *const actions[] = {&fetch_command, &list_command, &remove_command, NULL};

static gboolean ask_for_an_action(const CasCall *call, GError **error) {
  g_autofree char *names = cas_pretrained_names();
  g_autofree char *usage =
      g_strdup_printf(_("Usage: %s fetch NETWORK… | list | remove NETWORK…\nThe networks are: %s."),
                      g_get_prgname(), names);
  if (g_strcmp0(call->words[1], "--help") != 0 && g_strcmp0(call->words[1], "-h") != 0)
    return cas_fail(error, CAS_ERROR_USAGE, _("Say what to do first. %s"), usage);
  g_print("%s\n", usage);
  return TRUE;
}

const CasCommand cas_command_features = {
    .name = "features",
    .brief = N_("Download, list or remove pretrained networks"),
    .subcommands = actions,
    .run = ask_for_an_action,
};
