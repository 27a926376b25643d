/* The plugin's elements, linked and set up as the command line asks. */
#pragma once

#include "cli/cli.h"
#include "pipeline/feed.h"

#include <agriseg/agriseg.h>

#define DEFAULT_METHOD AGS_DEFAULT_METHOD
#define MODEL_METHOD "pixel-rf"
#define ONNX_METHOD "seg-onnx"

typedef struct {
  char *model, *preset;
  char **settings; /* [ELEMENT.]PROPERTY=VALUE */
  int jobs; /* 0 for one a core */
  gboolean pins_threads; /* the settings cannot change n-threads */
} ChainOptions;

/* clang-format off */
#define SETTING_OPTION_ENTRIES(options) \
  { "set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(options).settings, \
    "Set an element's property; may be repeated", "PROPERTY=VALUE" }, \
  JOBS_OPTION_ENTRY ((options).jobs)
#define CHAIN_OPTION_ENTRIES(options) \
  { "model", 0, 0, G_OPTION_ARG_FILENAME, &(options).model, "Trained model to use", "FILE" }, \
  { "preset", 0, 0, G_OPTION_ARG_FILENAME, &(options).preset, \
    "Preset to load, such as published", "NAME" }, \
  SETTING_OPTION_ENTRIES (options)
/* clang-format on */

void chain_options_clear (ChainOptions *options);
const char *chain_default_method (const ChainOptions *options);

/* For --help: the methods, between commas. */
char *chain_describe_methods (void);

/* Starts GStreamer, with the plugin that was built or installed with this program. Pictures need
 * no other, so only the second call reads GStreamer's registry, or takes seconds to build it. */
gboolean chain_init (GError **error);
gboolean chain_init_for_video (GError **error);

/* Starts @count chains, as an array of Feed. Each is @method, which is a segmenter's name or a
 * launch line of the plugin's elements or NULL for none, and then the launch line @tail. The model
 * goes to the last element that takes one, and a setting to the first that has its property. */
GPtrArray *chains_start (const char *method, const char *tail, const ChainOptions *options,
    int count, int n_threads, GError **error);

/* A line for each element of that chain, with its model's checksum and all its settings. */
char *chain_describe (
    const char *method, const char *tail, const ChainOptions *options, GError **error);

/* Sets the scale for the frames that follow; 0 for none. */
void chain_set_scale (Feed *feed, double mm_per_pixel);

/* Builds each of @methods, or without any the @tail alone, as a trial. On bad usage it says why and
 * returns FALSE. */
gboolean chain_check_usage (
    const char *const *methods, const char *tail, const ChainOptions *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ChainOptions, chain_options_clear)
