#include "pipeline/chain.h"

#include "cli/cli.h"

#include <agriseg/stage.h>

#include <gst/base/gstbasetransform.h>

#define PLUGIN_NAME "agriseg"

void
chain_options_clear (ChainOptions *options)
{
  g_free (options->model);
  g_free (options->preset);
  g_strfreev (options->settings);
}

const char *
chain_default_method (const ChainOptions *options)
{
  g_autofree char *name = g_ascii_strdown (options->model ? options->model : "", -1);

  if (g_str_has_suffix (name, ".onnx"))
    return ONNX_METHOD;
  return options->model ? MODEL_METHOD : DEFAULT_METHOD;
}

char *
chain_describe_methods (void)
{
  g_auto (GStrv) names = ags_method_names ();
  g_autofree char *others = g_strjoinv (", ", names + 1);

  return g_strdup_printf ("Segmenter: %s (the default), %s", names[0], others);
}

/* From the program's own folder: in the build tree, and once installed. */
static char *
find_own_plugin (void)
{
  static const char *const folders[] = { "../plugin", INSTALLED_PLUGIN_FOLDER };
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *home = g_path_get_dirname (program ? program : "/");

  for (guint i = 0; i < G_N_ELEMENTS (folders); i++) {
    g_autofree char *folder = g_canonicalize_filename (folders[i], home);
    g_autofree char *path = g_build_filename (folder, "libgst" PLUGIN_NAME ".so", NULL);

    if (g_file_test (path, G_FILE_TEST_EXISTS))
      return g_steal_pointer (&path);
  }
  return NULL;
}

static gboolean
start_gstreamer (gboolean needs_registry, GError **error)
{
  g_autofree char *path = find_own_plugin ();
  g_autoptr (GstPlugin) plugin = NULL;

  if (path && !needs_registry && !g_getenv ("GST_TRACERS"))
    g_setenv ("GST_REGISTRY_DISABLE", "yes", FALSE);
  if (!gst_init_check (NULL, NULL, error))
    return FALSE;
  if (path)
    return (plugin = gst_plugin_load_file (path, error)) != NULL;
  return (plugin = gst_plugin_load_by_name (PLUGIN_NAME)) ||
      bad_data (error, "The agriseg plugin is not installed: add its folder to GST_PLUGIN_PATH");
}

gboolean
chain_init (GError **error)
{
  return start_gstreamer (FALSE, error);
}

gboolean
chain_init_for_video (GError **error)
{
  return start_gstreamer (TRUE, error);
}

static void
add_in_stream_order (GstElement *bin, GPtrArray *elements)
{
  g_autoptr (GstIterator) iterator = gst_bin_iterate_sorted (GST_BIN (bin));
  g_auto (GValue) item = G_VALUE_INIT;
  guint first = elements->len;

  while (gst_iterator_next (iterator, &item) == GST_ITERATOR_OK)
    g_ptr_array_insert (elements, first, g_value_get_object (&item));
}

/* The elements of @chain and, if @nested, after them those within its bins. */
static GPtrArray *
list_elements (GstElement *chain, gboolean nested)
{
  GPtrArray *elements = g_ptr_array_new ();

  add_in_stream_order (chain, elements);
  for (guint i = 0; nested && i < elements->len; i++)
    if (GST_IS_BIN (elements->pdata[i]))
      add_in_stream_order (elements->pdata[i], elements);
  return elements;
}

static GParamSpec *
find_property (gpointer element, const char *name)
{
  GParamSpec *property = g_object_class_find_property (G_OBJECT_GET_CLASS (element), name);

  return property && property->flags & G_PARAM_WRITABLE ? property : NULL;
}

static const char *
factory_name (GstElement *element)
{
  GstElementFactory *factory = gst_element_get_factory (element);

  return factory ? GST_OBJECT_NAME (factory) : "";
}

static void
set_all (GstElement *chain, const char *property, const char *value)
{
  g_autoptr (GPtrArray) elements = list_elements (chain, FALSE);

  for (guint i = 0; i < elements->len; i++)
    if (find_property (elements->pdata[i], property))
      gst_util_set_object_arg (elements->pdata[i], property, value);
}

static gboolean
set_from_text (GstElement *element, GParamSpec *property, const char *text, GError **error)
{
  g_auto (GValue) value = G_VALUE_INIT;

  g_value_init (&value, property->value_type);
  if (G_VALUE_HOLDS_STRING (&value))
    g_value_set_string (&value, text);
  else if (!gst_value_deserialize (&value, text) || g_param_value_validate (property, &value) ||
      (G_VALUE_HOLDS_DOUBLE (&value) && isnan (g_value_get_double (&value))))
    return bad_data (error, "%s cannot be \"%s\"; `gst-inspect-1.0 %s` lists what it can be",
        property->name, text, factory_name (element));
  g_object_set_property (G_OBJECT (element), property->name, &value);
  return TRUE;
}

static gboolean
apply_setting (GstElement *chain, const char *setting, gboolean *used, GError **error)
{
  g_autoptr (GPtrArray) elements = list_elements (chain, TRUE);
  g_auto (GStrv) sides = g_strsplit (setting, "=", 2);

  if (g_strv_length (sides) != 2)
    return bad_data (error, "--set takes PROPERTY=VALUE, not \"%s\"", setting);

  char *dot = strchr (sides[0], '.');
  const char *name = dot ? dot + 1 : sides[0];

  if (dot)
    *dot = '\0';
  for (guint i = 0; i < elements->len; i++) {
    GstElement *element = elements->pdata[i];
    GParamSpec *property = find_property (element, name);

    if (property && (!dot || g_str_equal (sides[0], factory_name (element)))) {
      *used = TRUE;
      return set_from_text (element, property, sides[1], error);
    }
  }
  return TRUE;
}

static gboolean
apply_preset (const GPtrArray *elements, const char *preset, GError **error)
{
  gboolean loaded = !preset || g_str_equal (preset, "default");

  for (guint i = 0; preset && i < elements->len; i++)
    loaded |= GST_IS_PRESET (elements->pdata[i]) &&
        gst_preset_load_preset (GST_PRESET (elements->pdata[i]), preset);
  return loaded || bad_data (error, "there is no preset \"%s\": try published", preset);
}

static gboolean
is_ours (GstElement *element, GError **error)
{
  GstElementFactory *factory = gst_element_get_factory (element);

  if (factory &&
      !g_strcmp0 (gst_plugin_feature_get_plugin_name (GST_PLUGIN_FEATURE (factory)), PLUGIN_NAME))
    return TRUE;
  return bad_data (error, "%s is not one of agriseg's elements", factory_name (element));
}

/* The start of a launch line, with the stages that the first element of @method reads from. */
static char *
stages_before (const char *method)
{
  g_autofree char *name = g_strndup (method, strcspn (method, " !"));
  g_autofree const AgsStage **stages = ags_stage_find (name) ? ags_method_stages (name) : NULL;
  GString *line = g_string_new (NULL);

  for (int i = 0; stages && stages[i + 1]; i++)
    g_string_append_printf (line, "%s ! ", stages[i]->name);
  return g_string_free (line, FALSE);
}

static GstElement *
parse_chain (const char *method, const char *tail, GError **error)
{
  if (!method)
    return gst_parse_bin_from_description_full (
        tail, TRUE, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);

  /* The tail would measure the mask again, and lose their results. */
  if (strstr (method, "seg-regions") || strstr (method, "seg-track")) {
    bad_data (error,
        "a method ends with its mask: seg-regions follows by itself and takes --set, "
        "and `agriseg segment --count` adds seg-track");
    return NULL;
  }

  if (g_str_equal (method, ONNX_METHOD) && !g_type_from_name ("GstSegOnnx")) {
    bad_data (error,
        "this agriseg was built without ONNX Runtime, which an ONNX model needs: "
        "build it with -Donnxruntime=PREFIX");
    return NULL;
  }

  g_autofree char *before = stages_before (method);
  g_autofree char *line = g_strconcat (before, method, " ! ", tail, NULL);
  GstElement *chain =
      gst_parse_bin_from_description_full (line, TRUE, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);

  if (!chain)
    g_prefix_error (error, "\"%s\" is not a method (the default is " DEFAULT_METHOD "): ", method);
  return chain;
}

/* What no element takes is left out; its entry in @used, if given, stays as it is and the others
 * are set: the model's first, then each setting's. Errors are bad usage. */
static GstElement *
chain_new (const char *method, const char *tail, const ChainOptions *options, int n_threads,
    gboolean *used, GError **error)
{
  g_autoptr (GstElement) chain = parse_chain (method, tail, error);

  if (!chain)
    return NULL;

  g_autoptr (GPtrArray) elements = list_elements (chain, FALSE);
  g_autofree char *threads = g_strdup_printf ("%d", n_threads);
  gboolean ignored;

  for (guint i = 0; i < elements->len; i++)
    if (!is_ours (elements->pdata[i], error))
      return NULL;
  if (chain->numsinkpads != 1 || chain->numsrcpads != 1) {
    bad_data (error, "\"%s\" is not a segmenter", method);
    return NULL;
  }
  if (!apply_preset (elements, options->preset, error))
    return NULL;
  set_all (chain, "n-threads", threads);
  set_all (chain, "post-messages", "false");
  for (guint i = elements->len; options->model && i-- > 0;)
    if (find_property (elements->pdata[i], "model")) {
      g_object_set (elements->pdata[i], "model", options->model, NULL);
      *(used ? used : &ignored) = TRUE;
      break;
    }
  for (int i = 0; options->settings && options->settings[i]; i++)
    if (!apply_setting (chain, options->settings[i], used ? &used[i + 1] : &ignored, error))
      return NULL;
  if (options->pins_threads)
    set_all (chain, "n-threads", threads);
  return g_steal_pointer (&chain);
}

GPtrArray *
chains_start (const char *method, const char *tail, const ChainOptions *options, int count,
    int n_threads, GError **error)
{
  g_autoptr (GPtrArray) feeds = g_ptr_array_new_with_free_func ((GDestroyNotify) feed_free);

  for (int i = 0; i < count; i++) {
    GstElement *chain = chain_new (method, tail, options, n_threads, NULL, error);
    Feed *feed = chain ? feed_new (chain, error) : NULL;

    if (!feed)
      return NULL;
    g_ptr_array_add (feeds, feed);
  }
  return g_steal_pointer (&feeds);
}

static void
describe_model (GstElement *element, GString *text)
{
  const AgsStage *stage = ags_stage_find (factory_name (element));
  g_autofree char *path = NULL;

  if (!stage || !stage->model_kind)
    return;
  g_object_get (element, "model", &path, NULL);

  g_autoptr (AgsModel) model = ags_stage_load_model (stage, path, NULL);
  g_autofree char *checksum =
      model ? g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, model->bytes) : NULL;

  if (model)
    g_string_append_printf (text, "  model: %s%s, SHA-256 %s\n", path ? "" : "bundled ",
        path ? path : stage->bundled_model, checksum);
}

static void
describe_settings (GstElement *element, GString *text)
{
  guint count;
  g_autofree GParamSpec **properties =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (element), &count);

  g_string_append (text, factory_name (element));
  for (guint i = 0; i < count; i++) {
    const GParamSpec *property = properties[i];
    g_auto (GValue) value = G_VALUE_INIT;

    /* Those of GStreamer's base classes, and the threads, change no result. */
    if (g_type_is_a (GST_TYPE_BASE_TRANSFORM, property->owner_type) ||
        G_IS_PARAM_SPEC_STRING (property) || !(property->flags & G_PARAM_READABLE) ||
        g_str_equal (property->name, "n-threads"))
      continue;
    g_object_get_property (G_OBJECT (element), property->name, &value);

    g_autofree char *shown = G_VALUE_HOLDS_DOUBLE (&value)
        ? g_strdup_printf ("%.10g", g_value_get_double (&value))
        : gst_value_serialize (&value);

    g_string_append_printf (text, " %s=%s", property->name, shown);
  }
  g_string_append_c (text, '\n');
}

char *
chain_describe (const char *method, const char *tail, const ChainOptions *options, GError **error)
{
  g_autoptr (GstElement) chain = chain_new (method, tail, options, 1, NULL, error);

  if (!chain)
    return NULL;

  g_autoptr (GPtrArray) elements = list_elements (chain, TRUE);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < elements->len; i++) {
    if (GST_IS_BIN (elements->pdata[i])) {
      g_string_append_printf (
          text, "%s, whose stages follow the rest\n", factory_name (elements->pdata[i]));
    } else {
      describe_settings (elements->pdata[i], text);
      describe_model (elements->pdata[i], text);
    }
  }
  return g_string_free (text, FALSE);
}

void
chain_set_scale (Feed *feed, double mm_per_pixel)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  set_all (feed_get_bin (feed), "mm-per-pixel", g_ascii_dtostr (text, sizeof text, mm_per_pixel));
}

gboolean
chain_check_usage (const char *const *methods, const char *tail, const ChainOptions *options)
{
  guint n_settings = options->settings ? g_strv_length (options->settings) : 0;
  g_autofree gboolean *used = g_new0 (gboolean, n_settings + 1);

  if (!cli_check_jobs (options->jobs))
    return FALSE;
  for (int i = 0; i == 0 || (methods[0] && methods[i]); i++) {
    g_autoptr (GError) error = NULL;
    g_autoptr (GstElement) chain = chain_new (methods[i], tail, options, 1, used, &error);

    if (!chain)
      return !cli_usage_error ("%s", error->message);
  }
  if (options->model && !used[0])
    return !cli_usage_error ("that method takes no model: try --method " MODEL_METHOD);
  for (guint i = 0; i < n_settings; i++)
    if (!used[i + 1])
      return !cli_usage_error (
          "no element in use has the property of --set %s", options->settings[i]);
  return TRUE;
}
