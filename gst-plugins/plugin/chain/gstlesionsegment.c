/* The network and the five stages in a bin. The properties that users set on the chain as a whole
 * are the bin's; any other is reached through its child, as in `lesion-segment sffcm::clusters=6`.
 */
#include "base/gstagrisegcommon.h"
#include "base/gstagrisegpresets.h"
#include "base/gstagrisegproperties.h"
#include "base/gstagrisegvideo.h"
#include "gstagrisegelements.h"

#include <agriseg/refine.h>
#include <agriseg/sffcm.h>
#include <agriseg/superpixels.h>
#include <gst/base/gstbasetransform.h>

/* Forwarded beside the base class's own, to the stages from first to last. */
static const struct {
  const char *name;
  const AgsStage *first, *last;
} stage_properties[] = {
  { "analysis-size", &ags_evidence_stage, &ags_saliency_stage },
  { "target", &ags_evidence_stage, &ags_evidence_stage },
  { "host", &ags_evidence_stage, &ags_evidence_stage },
  { "certainty", &ags_sffcm_stage, &ags_sffcm_stage },
  { "seed", &ags_refine_stage, &ags_refine_stage },
};

enum {
  PROP_FIRST_STAGE_PROPERTY = 1,
  PROP_FIRST_COMMON = 100,
};

#define GST_TYPE_LESION_SEGMENT (gst_lesion_segment_get_type ())
G_DECLARE_FINAL_TYPE (GstLesionSegment, gst_lesion_segment, GST, LESION_SEGMENT, GstBin)

struct _GstLesionSegment {
  GstBin parent;
  GPtrArray *stages; /* the children, in order */
};

G_DEFINE_TYPE_WITH_CODE (GstLesionSegment, gst_lesion_segment, GST_TYPE_BIN,
    G_IMPLEMENT_INTERFACE (GST_TYPE_PRESET, gst_agriseg_preset_init))

static guint
index_of (const AgsStage *stage)
{
  guint index = 0;

  while (ags_lesion_chain ()[index] != stage)
    index++;
  return index;
}

static guint
first_stage (guint id)
{
  return id < PROP_FIRST_COMMON ? index_of (stage_properties[id - PROP_FIRST_STAGE_PROPERTY].first)
                                : 0;
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GPtrArray *stages = GST_LESION_SEGMENT (object)->stages;
  guint last = id < PROP_FIRST_COMMON
      ? index_of (stage_properties[id - PROP_FIRST_STAGE_PROPERTY].last)
      : stages->len - 1;

  for (guint i = first_stage (id); i <= last; i++)
    g_object_set_property (stages->pdata[i], pspec->name, value);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_object_get_property (
      GST_LESION_SEGMENT (object)->stages->pdata[first_stage (id)], pspec->name, value);
}

static GstPadProbeReturn
sync_controllers (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GstLesionSegment *self = data;

  gst_agriseg_sync_controllers (GST_OBJECT (self),
      &GST_BASE_TRANSFORM (self->stages->pdata[0])->segment, GST_PAD_PROBE_INFO_BUFFER (info));
  return GST_PAD_PROBE_OK;
}

/* By default the pad's template would keep grey and Bayer video from the stage that explains. */
static gboolean
query_stage (GstPad *pad, GstObject *parent, GstQuery *query)
{
  g_autoptr (GstPad) inner = GST_PAD (gst_proxy_pad_get_internal (GST_PROXY_PAD (pad)));

  return gst_pad_peer_query (inner, query);
}

static GstPad *
add_ghost_pad (GstLesionSegment *self, GstElement *stage, const char *name)
{
  g_autoptr (GstPad) target = gst_element_get_static_pad (stage, name);
  GstPad *pad = gst_ghost_pad_new_from_template (
      name, target, gst_element_get_pad_template (GST_ELEMENT (self), name));

  gst_pad_set_query_function (pad, query_stage);
  gst_element_add_pad (GST_ELEMENT (self), pad);
  return pad;
}

static void
gst_lesion_segment_init (GstLesionSegment *self)
{
  GstElement *last = NULL;

  self->stages = g_ptr_array_new ();
  for (const AgsStage *const *stage = ags_lesion_chain (); *stage; stage++) {
    GstElement *child = gst_element_factory_make ((*stage)->name, (*stage)->name);

    gst_bin_add (GST_BIN (self), child);
    g_ptr_array_add (self->stages, child);
    if (last)
      gst_element_link_pads_full (last, "src", child, "sink", GST_PAD_LINK_CHECK_NOTHING);
    last = child;
  }
  add_ghost_pad (self, last, "src");
  gst_pad_add_probe (add_ghost_pad (self, self->stages->pdata[0], "sink"),
      GST_PAD_PROBE_TYPE_BUFFER, sync_controllers, self, NULL);
}

static void
finalize (GObject *object)
{
  g_ptr_array_unref (GST_LESION_SEGMENT (object)->stages);
  G_OBJECT_CLASS (gst_lesion_segment_parent_class)->finalize (object);
}

static GObjectClass *
stage_class (const AgsStage *stage)
{
  g_autoptr (GstElementFactory) factory = gst_element_factory_find (stage->name);

  return g_type_class_ref (gst_element_factory_get_element_type (factory));
}

static void
install_forwarded_properties (GObjectClass *klass)
{
  GObjectClass *analyser_class = g_type_class_peek_parent (stage_class (ags_lesion_chain ()[0]));
  guint n_common;
  g_autofree GParamSpec **common = g_object_class_list_properties (analyser_class, &n_common);

  for (guint i = 0; i < n_common; i++)
    if (common[i]->owner_type == G_OBJECT_CLASS_TYPE (analyser_class))
      g_object_class_install_property (
          klass, PROP_FIRST_COMMON + i, gst_agriseg_copy_param_spec (common[i]));
  for (guint i = 0; i < G_N_ELEMENTS (stage_properties); i++)
    g_object_class_install_property (klass, PROP_FIRST_STAGE_PROPERTY + i,
        gst_agriseg_copy_param_spec (g_object_class_find_property (
            stage_class (stage_properties[i].first), stage_properties[i].name)));
}

static void
gst_lesion_segment_class_init (GstLesionSegmentClass *klass)
{
  G_OBJECT_CLASS (klass)->set_property = set_property;
  G_OBJECT_CLASS (klass)->get_property = get_property;
  G_OBJECT_CLASS (klass)->finalize = finalize;
  install_forwarded_properties (G_OBJECT_CLASS (klass));

  gst_agriseg_element_class_describe (klass, "Lesion and pest segmenter", "Filter/Analyzer/Video",
      "Finds lesions or pests with lesion-evidence, lab-gradient, spectral-residual, "
      "mmgr-watershed, sffcm and "
      "svm-refine",
      "seg-testsrc num-buffers=30 ! lesion-segment ! seg-regions ! seg-overlay ! fakesink");
  gst_agriseg_element_class_add_pad (klass, GST_PAD_SINK, GST_AGRISEG_VIDEO_CAPS);
  gst_agriseg_element_class_add_pad (klass, GST_PAD_SRC, GST_AGRISEG_VIDEO_CAPS);
}

GST_ELEMENT_REGISTER_DEFINE (
    lesion_segment, "lesion-segment", GST_RANK_NONE, GST_TYPE_LESION_SEGMENT)
