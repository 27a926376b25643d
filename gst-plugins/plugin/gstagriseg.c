#include "base/gstagriseganalyser.h"

#define PACKAGE "agriseg"

GST_DEBUG_CATEGORY (gst_agriseg_debug);

static gboolean
is_registered (const char *name)
{
  g_autoptr (GstPluginFeature) feature = gst_registry_lookup_feature (gst_registry_get (), name);

  /* A factory from the registry's cache has no type yet. */
  return feature && gst_element_factory_get_element_type (GST_ELEMENT_FACTORY (feature));
}

static gboolean
plugin_init (GstPlugin *plugin)
{
  gboolean registered = TRUE;

  GST_DEBUG_CATEGORY_INIT (gst_agriseg_debug, "agriseg", 0, "Crop segmentation");
#define REGISTER(name) registered &= GST_ELEMENT_REGISTER (name, plugin);
  GST_AGRISEG_FOR_EACH_ELEMENT (REGISTER)
  for (const AgsStage *const *stage = ags_stages (); *stage; stage++)
    if (!is_registered ((*stage)->name))
      registered &= gst_agriseg_analyser_register (plugin, *stage);
  /* Last, since a bin copies properties from its children's classes. */
  return registered && GST_ELEMENT_REGISTER (lesion_segment, plugin);
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, agriseg,
    "Finds disease lesions, pests and green fruit in video", plugin_init, AGS_VERSION, "LGPL",
    PACKAGE, "Unknown package origin")
