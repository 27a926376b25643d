#include "import/masks.h"

#include "image/components/components.h"
#include "image/resize.h"

#include <gst/analytics/analytics.h>

#include <string.h>

/* Of the parts of a mask that come without boxes, only the largest become objects. */
#define MAX_PARTS 10000

typedef struct {
  AgsPlane *values; /* U8, with a sample for each pixel of the box */
  AgsRect box; /* within the frame */
  GQuark classes[256]; /* of each value, or 0 */
  double confidences[256];
} Segmentation;

static void
segmentation_clear (gpointer data)
{
  g_clear_pointer (&((Segmentation *) data)->values, ags_plane_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Segmentation, segmentation_clear)

/* NULL unless it is GRAY8. */
static AgsPlane *
copy_values (AgsContext *context, GstBuffer *mask)
{
  const GstVideoMeta *layout = gst_buffer_get_video_meta (mask);
  gsize size = gst_buffer_get_size (mask);

  if (!layout || layout->format != GST_VIDEO_FORMAT_GRAY8 || !layout->width || !layout->height ||
      MAX (layout->width, layout->height) > AGS_MAX_FRAME_SIDE || layout->stride[0] < 0)
    return NULL;

  /* GStreamer's YOLO decoder packs a small mask into a large buffer, and leaves its stride. */
  gsize stride = size > layout->offset[0] + (gsize) layout->stride[0] * layout->height
      ? layout->width
      : (gsize) layout->stride[0];

  if (size < layout->offset[0] + stride * (layout->height - 1) + layout->width)
    return NULL;

  AgsPlane *values = ags_plane_new (context, AGS_U8, (int) layout->width, (int) layout->height);

  for (int y = 0; y < values->height; y++)
    gst_buffer_extract (
        mask, layout->offset[0] + y * stride, ags_plane_row (values, y), layout->width);
  return values;
}

/* The nth class of a related classification names the nth region. */
static void
read_classes (GstAnalyticsSegmentationMtd *entry, Segmentation *segmentation)
{
  GstAnalyticsClsMtd classes;

  for (int value = 0; value < 256; value++)
    segmentation->confidences[value] = NAN;
  if (!gst_analytics_relation_meta_get_direct_related (entry->meta, entry->id,
          GST_ANALYTICS_REL_TYPE_ANY, gst_analytics_cls_mtd_get_mtd_type (), NULL, &classes))
    return;

  gsize count = MIN (gst_analytics_cls_mtd_get_length (&classes),
      gst_analytics_segmentation_mtd_get_region_count (entry));

  for (gsize i = 0; i < count; i++) {
    guint value = gst_analytics_segmentation_mtd_get_region_id (entry, i);
    float level = gst_analytics_cls_mtd_get_level (&classes, i);

    if (value < 256) {
      segmentation->classes[value] = gst_analytics_cls_mtd_get_quark (&classes, i);
      segmentation->confidences[value] = level >= 0 && level <= 1 ? level : NAN;
    }
  }
}

/* Its values are NULL if it cannot be read, or lies outside the frame. */
static Segmentation
read_segmentation (const AgsJob *job, GstAnalyticsSegmentationMtd *entry)
{
  Segmentation segmentation = { 0 };
  int x, y;
  guint width, height;
  g_autoptr (GstBuffer) mask =
      gst_analytics_segmentation_mtd_get_mask (entry, &x, &y, &width, &height);
  g_autoptr (AgsPlane) values = mask ? copy_values (job->context, mask) : NULL;

  if (!values || MAX (width, height) > AGS_MAX_FRAME_SIDE || x > AGS_MAX_FRAME_SIDE ||
      y > AGS_MAX_FRAME_SIDE)
    return segmentation;

  AgsRect box = segmentation.box = ags_rect_intersect ((AgsRect){ x, y, (int) width, (int) height },
      (AgsRect){ 0, 0, job->frame->width, job->frame->height });

  if (box.width == 0)
    return segmentation;

  g_autoptr (AgsPlane) full =
      ags_plane_resize_nearest (job->context, values, (int) width, (int) height);

  segmentation.values =
      ags_plane_crop (job->context, full, (AgsRect){ box.x - x, box.y - y, box.width, box.height });
  read_classes (entry, &segmentation);
  return segmentation;
}

/* What @box shows of the values that have the class @type, or of all but 0 if that is 0. NULL if
 * there is nothing. */
static AgsPlane *
cut_mask (AgsContext *context, const Segmentation *segmentation, AgsRect box, GQuark type)
{
  AgsRect part = ags_rect_intersect (box, segmentation->box);
  g_autoptr (AgsPlane) mask = ags_plane_new_zeroed (context, AGS_U8, box.width, box.height);
  gboolean any = FALSE;

  for (int y = part.y; segmentation->values && y < part.y + part.height; y++) {
    const guint8 *values = ags_plane_row (segmentation->values, y - segmentation->box.y);
    guint8 *row = ags_plane_row (mask, y - box.y);

    for (int x = part.x; x < part.x + part.width; x++) {
      guint8 value = values[x - segmentation->box.x];

      any |= row[x - box.x] = type ? segmentation->classes[value] == type : value != 0;
    }
  }
  return any ? g_steal_pointer (&mask) : NULL;
}

static gboolean
find_related (
    GstAnalyticsRelationMeta *meta, guint id, GstAnalyticsMtdType type, GstAnalyticsMtd *to)
{
  return gst_analytics_relation_meta_get_direct_related (
      meta, id, GST_ANALYTICS_REL_TYPE_ANY, type, NULL, to);
}

/* A box's own mask, or else its class's part of a mask that belongs to no box. */
static AgsPlane *
find_mask (const AgsJob *job, GstAnalyticsRelationMeta *meta, const GstAgrisegBox *found,
    const GArray *shared)
{
  GstAnalyticsSegmentationMtd entry;
  AgsPlane *mask = NULL;

  if (found->entry >= 0 &&
      find_related (meta, found->entry, gst_analytics_segmentation_mtd_get_mtd_type (), &entry)) {
    g_auto (Segmentation) own = read_segmentation (job, &entry);

    mask = found->type ? cut_mask (job->context, &own, found->box, found->type) : NULL;
    return mask ? mask : cut_mask (job->context, &own, found->box, 0);
  }
  for (guint i = 0; i < shared->len && found->type && !mask; i++)
    mask =
        cut_mask (job->context, &g_array_index (shared, Segmentation, i), found->box, found->type);
  return mask;
}

/* Each connected part of one value is an object, unless that value is the background. */
static void
add_parts (const AgsJob *job, const Segmentation *segmentation)
{
  g_autoptr (AgsComponents) parts =
      ags_components_find (job->context, segmentation->values, AGS_CONNECT_EQUAL);
  g_autofree AgsPlane **masks = g_new0 (AgsPlane *, parts->n_blobs);
  g_autofree int *ranking = g_new (int, MAX_PARTS);
  int count = ags_components_rank (parts, NULL, MAX_PARTS, ranking);

  for (int i = 0; i < count; i++) {
    const AgsBlob *blob = &parts->blobs[ranking[i]];
    const char *name = g_quark_to_string (segmentation->classes[blob->value]);
    AgsRect box = blob->box;

    if (g_strcmp0 (name, "background") == 0)
      continue;
    box.x += segmentation->box.x;
    box.y += segmentation->box.y;
    masks[ranking[i]] = ags_plane_new_zeroed (job->context, AGS_U8, box.width, box.height);
    finds_add (job->state, box, name, segmentation->confidences[blob->value], masks[ranking[i]]);
  }
  for (const AgsRun *run = parts->runs; run < parts->runs + parts->n_runs; run++) {
    AgsRect box = parts->blobs[run->blob].box;

    if (masks[run->blob])
      memset ((guint8 *) ags_plane_row (masks[run->blob], run->y - box.y) + run->begin - box.x, 255,
          run->end - run->begin);
  }
}

void
import_with_masks (const AgsJob *job, GstBuffer *buffer, const GArray *boxes)
{
  GstAnalyticsRelationMeta *meta = gst_buffer_get_analytics_relation_meta (buffer);
  g_autoptr (GArray) shared = g_array_new (FALSE, FALSE, sizeof (Segmentation));
  GstAnalyticsMtd entry, detection;
  gpointer position = NULL;

  g_array_set_clear_func (shared, segmentation_clear);
  while (meta &&
      gst_analytics_relation_meta_iterate (
          meta, &position, gst_analytics_segmentation_mtd_get_mtd_type (), &entry)) {
    if (find_related (meta, entry.id, gst_analytics_od_mtd_get_mtd_type (), &detection))
      continue;

    Segmentation segmentation = read_segmentation (job, &entry);

    if (segmentation.values)
      g_array_append_val (shared, segmentation);
  }
  for (guint i = 0; i < boxes->len; i++) {
    const GstAgrisegBox *found = &g_array_index (boxes, GstAgrisegBox, i);

    finds_add (job->state, found->box, g_quark_to_string (found->type), found->confidence,
        find_mask (job, meta, found, shared));
  }
  for (guint i = 0; i < shared->len && boxes->len == 0; i++)
    add_parts (job, &g_array_index (shared, Segmentation, i));
}
