#include "gstagriseganalyser.h"

#include "gstagrisegcommon.h"
#include "gstagrisegpresets.h"
#include "gstagrisegproperties.h"
#include "gstagrisegstream.h"
#include "gstagrisegvideo.h"

typedef GstAgrisegSettings Settings;

static const AgsParam settings_params[] = {
  AGS_PARAM_INT (Settings, n_threads, 0, 256, 0, AGS_ANY, "Threads to use (0 = all cores)"),
  AGS_PARAM_INT (Settings, interval, 1, G_MAXINT, 1, AGS_ANY,
      "Analyse every Nth frame, and reuse the result in between"),
  AGS_PARAM_BOOL (Settings, drop_late, TRUE, AGS_ANY,
      "Drop the frames of a live source that went stale while earlier ones were analysed"),
  AGS_PARAM_INT (
      Settings, roi_x, 0, AGS_MAX_FRAME_SIDE, 0, AGS_ANY, "Left edge of the region of interest"),
  AGS_PARAM_INT (
      Settings, roi_y, 0, AGS_MAX_FRAME_SIDE, 0, AGS_ANY, "Top edge of the region of interest"),
  AGS_PARAM_INT (Settings, roi_width, 0, AGS_MAX_FRAME_SIDE, 0, AGS_ANY,
      "Width of the region of interest (0 = to the frame's edge)"),
  AGS_PARAM_INT (Settings, roi_height, 0, AGS_MAX_FRAME_SIDE, 0, AGS_ANY,
      "Height of the region of interest (0 = to the frame's edge)"),
  { 0 },
};

enum {
  PROP_MODEL = 1,
  PROP_ROI_TYPE,
  PROP_FIRST_PUBLISHER = 10,
  PROP_FIRST_PLACE = 50,
  PROP_FIRST_SETTING = 100,
  PROP_FIRST_STAGE_PARAM = 200,
};

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (GstAgrisegAnalyser, gst_agriseg_analyser, GST_TYPE_BASE_TRANSFORM,
    G_IMPLEMENT_INTERFACE (GST_TYPE_PRESET, gst_agriseg_preset_init))

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_agriseg_analyser_parent_class)

static void
swap_model (GstAgrisegAnalyser *self, AgsModel *model)
{
  GST_OBJECT_LOCK (self);
  g_autoptr (AgsModel) old G_GNUC_UNUSED = self->model;
  self->model = model;
  GST_OBJECT_UNLOCK (self);
}

/* While playing, the caller's thread loads the model, and the old one serves until then. */
static void
set_model_path (GstAgrisegAnalyser *self, const char *path)
{
  GST_OBJECT_LOCK (self);
  gboolean started = self->model != NULL;
  GST_OBJECT_UNLOCK (self);

  if (started) {
    g_autoptr (GError) error = NULL;
    AgsModel *model = ags_stage_load_model (self->stage, path, &error);

    if (!model) {
      GST_ELEMENT_WARNING (
          self, RESOURCE, OPEN_READ, ("%s; keeping the previous model", error->message), (NULL));
      return;
    }
    swap_model (self, model);
  }
  GST_OBJECT_LOCK (self);
  g_free (self->model_path);
  self->model_path = g_strdup (path);
  GST_OBJECT_UNLOCK (self);
}

static gpointer
params_of (GstAgrisegAnalyser *self, guint id)
{
  return id < PROP_FIRST_STAGE_PARAM ? &self->settings : self->params;
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstAgrisegAnalyser *self = GST_AGRISEG_ANALYSER (object);

  if (id == PROP_MODEL) {
    set_model_path (self, g_value_get_string (value));
  } else if (id == PROP_ROI_TYPE) {
    const char *type = g_value_get_string (value);

    GST_OBJECT_LOCK (self);
    self->settings.roi_type = type && *type ? g_quark_from_string (type) : 0;
    GST_OBJECT_UNLOCK (self);
  } else if (id < PROP_FIRST_PLACE) {
    gst_agriseg_publisher_set_property (&self->publisher, object, pspec, value);
  } else if (id < PROP_FIRST_SETTING) {
    gst_agriseg_place_set_property (&self->place, GST_ELEMENT (self), id - PROP_FIRST_PLACE, value);
  } else {
    gst_agriseg_set_param (object, pspec, params_of (self, id), value);
  }
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstAgrisegAnalyser *self = GST_AGRISEG_ANALYSER (object);

  if (id == PROP_MODEL || id == PROP_ROI_TYPE) {
    GST_OBJECT_LOCK (self);
    g_value_set_string (
        value, id == PROP_MODEL ? self->model_path : g_quark_to_string (self->settings.roi_type));
    GST_OBJECT_UNLOCK (self);
  } else if (id < PROP_FIRST_PLACE) {
    gst_agriseg_publisher_get_property (&self->publisher, object, pspec, value);
  } else if (id < PROP_FIRST_SETTING) {
    gst_agriseg_place_get_property (&self->place, GST_ELEMENT (self), id - PROP_FIRST_PLACE, value);
  } else {
    gst_agriseg_get_param (object, pspec, params_of (self, id), value);
  }
}

static gboolean
start (GstBaseTransform *transform)
{
  GstAgrisegAnalyser *self = GST_AGRISEG_ANALYSER (transform);

  if (!gst_agriseg_place_check (&self->place, GST_ELEMENT (self)))
    return FALSE;
  if (self->stage->model_kind) {
    g_autoptr (GError) error = NULL;
    g_autofree char *path = NULL;

    g_object_get (self, "model", &path, NULL);
    swap_model (self, ags_stage_load_model (self->stage, path, &error));
    if (error) {
      gst_agriseg_post_error (GST_ELEMENT (self), error);
      return FALSE;
    }
  }
  self->stream = gst_agriseg_stream_new (self->stage);
  return TRUE;
}

static gboolean
stop (GstBaseTransform *transform)
{
  GstAgrisegAnalyser *self = GST_AGRISEG_ANALYSER (transform);

  gst_agriseg_publisher_end_stream (&self->publisher);
  swap_model (self, NULL);
  gst_agriseg_stream_free (g_steal_pointer (&self->stream));
  gst_agriseg_pace_reset (&self->pace);
  return TRUE;
}

static void
constructed (GObject *object)
{
  GstAgrisegAnalyser *self = GST_AGRISEG_ANALYSER (object);

  self->stage = GST_AGRISEG_ANALYSER_GET_CLASS (self)->stage;
  self->params = g_malloc0 (self->stage->params_size);
  ags_params_init (self->stage->params, self->params, AGS_PRESET_DEFAULT);
  G_OBJECT_CLASS (PARENT_CLASS)->constructed (object);
}

static void
finalize (GObject *object)
{
  GstAgrisegAnalyser *self = GST_AGRISEG_ANALYSER (object);

  g_clear_pointer (&self->model, ags_model_unref);
  gst_agriseg_publisher_clear (&self->publisher);
  gst_agriseg_place_clear (&self->place);
  g_free (self->model_path);
  g_free (self->params);
  G_OBJECT_CLASS (PARENT_CLASS)->finalize (object);
}

static void
gst_agriseg_analyser_init (GstAgrisegAnalyser *self)
{
  ags_params_init (settings_params, &self->settings, AGS_PRESET_DEFAULT);
  gst_agriseg_publisher_init (&self->publisher);
  self->pace.element = GST_BASE_TRANSFORM (self);
}

static void
gst_agriseg_analyser_class_init (GstAgrisegAnalyserClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->constructed = constructed;
  object_class->finalize = finalize;
  gst_agriseg_install_params (object_class, PROP_FIRST_SETTING, settings_params);
  g_object_class_install_property (object_class, PROP_ROI_TYPE,
      g_param_spec_string ("roi-type", NULL,
          "Analyse only within the regions of this type that an upstream detector attached "
          "(* = any type; unset = everywhere)",
          NULL, G_PARAM_READWRITE | GST_PARAM_MUTABLE_PLAYING));

  transform_class->start = start;
  transform_class->stop = stop;
  transform_class->before_transform = gst_agriseg_sync_properties;
  gst_agriseg_stream_install (transform_class);
}

void
gst_agriseg_analyser_class_set_stage (gpointer klass, const AgsStage *stage)
{
  GObjectClass *object_class = klass;
  const char *caps = stage->takes_grey ? GST_AGRISEG_VIDEO_CAPS : GST_AGRISEG_COLOUR_CAPS;

  ((GstAgrisegAnalyserClass *) klass)->stage = stage;
  object_class->set_property = set_property;
  object_class->get_property = get_property;
  gst_agriseg_install_params (object_class, PROP_FIRST_STAGE_PARAM, stage->params);
  if (stage->reports) {
    gst_agriseg_publisher_install (object_class, PROP_FIRST_PUBLISHER);
    gst_agriseg_place_install (object_class, PROP_FIRST_PLACE);
  }
  if (stage->model_kind)
    g_object_class_install_property (object_class, PROP_MODEL,
        g_param_spec_string ("model", NULL,
            stage->bundled_model ? "Model file (unset = the bundled model)" : "Model file", NULL,
            G_PARAM_READWRITE | GST_PARAM_MUTABLE_PLAYING));

  gst_agriseg_element_class_describe (
      klass, stage->title, "Filter/Analyzer/Video", stage->description, stage->example);
  gst_agriseg_element_class_add_pad (klass, GST_PAD_SINK, caps);
  gst_agriseg_element_class_add_pad (klass, GST_PAD_SRC, caps);
}

gboolean
gst_agriseg_analyser_register (GstPlugin *plugin, const AgsStage *stage)
{
  g_autoptr (GString) type_name = g_string_new ("Gst");
  GTypeInfo type_info = {
    .class_size = sizeof (GstAgrisegAnalyserClass),
    .class_init = (GClassInitFunc) gst_agriseg_analyser_class_set_stage,
    .class_data = stage,
    .instance_size = sizeof (GstAgrisegAnalyser),
  };

  for (const char *c = stage->name; *c; c++)
    if (*c != '-')
      g_string_append_c (type_name, c == stage->name || c[-1] == '-' ? g_ascii_toupper (*c) : *c);
  return gst_element_register (plugin, stage->name, GST_RANK_NONE,
      g_type_register_static (gst_agriseg_analyser_get_type (), type_name->str, &type_info, 0));
}
