#include "cli/cli.h"
gboolean cas_command_figure(int argc, char **argv, GError **error) { return argc && argv && error; }
