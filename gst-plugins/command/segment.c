#include "batch/batch.h"
#include "cli/cli.h"
#include "commands.h"

int
command_segment (int argc, char **argv)
{
  g_auto (BatchOptions) options = { 0 };
  g_autofree char *method = NULL;
  g_autofree char *methods = chain_describe_methods ();
  const GOptionEntry entries[] = {
    { "method", 0, 0, G_OPTION_ARG_FILENAME, &method, methods, "NAME" },
    { "count", 0, 0, G_OPTION_ARG_NONE, &options.count,
        "Follow the objects through each video, and count each once" },
    BATCH_OPTION_ENTRIES (options),
    { 0 },
  };
  const Usage usage = {
    "INPUT...",
    "Finds and measures lesions, pests or fruit. An INPUT is a picture, a folder, a video, a URI "
    "or a camera.",
    "  agriseg segment --csv severity.csv --annotated checked leaves\n"
    "  agriseg segment --set mm-per-pixel=0.2 --csv lesions.csv --table regions scan.tif\n"
    "  agriseg segment --recursive --plan plan.csv --group-by treatment --report trial.html trial\n"
    "  agriseg segment --method greenapple-rf --count --annotated counted.mp4 row.mp4\n"
    "  agriseg segment --model crop.model --json - /dev/video0\n",
    { entries },
  };

  if (!cli_parse (&usage, argc, argv))
    return EXIT_USAGE;
  return batch_run (&options, method ? method : chain_default_method (&options.chain),
      "seg-regions", describe_regions);
}
