#include "measure/depth/silhouette.h"
#include "measure/depth/surface.h"

#include <agriseg/track.h>

enum {
  GRID_SIDE = 20,
};

/* Samples stay within this part of the box's ellipse, since depth cameras smear edges. */
#define INTERIOR 0.9

static const AgsParam depth_params[] = {
  AGS_PARAM_DOUBLE (AgsDepthParams, fx, 0, 1e6, 0, AGS_ANY,
      "Horizontal focal length in the video's pixels; must be set"),
  AGS_PARAM_DOUBLE (
      AgsDepthParams, fy, 0, 1e6, 0, AGS_ANY, "Vertical focal length in pixels (0 = as fx)"),
  AGS_PARAM_DOUBLE (AgsDepthParams, cx, -1, AGS_MAX_FRAME_SIDE, -1, AGS_ANY,
      "Column of the principal point (-1 = the frame's centre)"),
  AGS_PARAM_DOUBLE (AgsDepthParams, cy, -1, AGS_MAX_FRAME_SIDE, -1, AGS_ANY,
      "Row of the principal point (-1 = the frame's centre)"),
  AGS_PARAM_DOUBLE (AgsDepthParams, depth_scale, 1e-9, 1000, 0.001, AGS_ANY,
      "Metres per unit of the depth stream"),
  AGS_PARAM_DOUBLE (AgsDepthParams, min_share, 0.01, 1, 0.25, AGS_ANY,
      "Share of a region's valid depths that a surface behind a nearer one needs to be the object"),
  AGS_PARAM_BOOL (AgsDepthParams, fit_edges, TRUE, AGS_ANY,
      "Measure a detector's round objects by their edges in the picture, and not by their boxes"),
  { 0 },
};

static double
grid_place (int index, int side)
{
  return (2.0 * index + 1) / side - 1;
}

static AgsPoint
box_point (AgsRect box, double u, double v)
{
  return (
      AgsPoint){ box.x + (1 + u) * box.width / 2 - 0.5, box.y + (1 + v) * box.height / 2 - 0.5 };
}

/* Bit i is set if grid point i of the row at @y lies within the region's outline. */
static guint32
row_within_outline (const AgsFindings *findings, const AgsRegion *region, double y, int columns)
{
  guint32 inside = 0;

  if (region->n_vertices < 3)
    return G_MAXUINT32;

  const AgsPoint *outline = &g_array_index (findings->vertices, AgsPoint, region->first_vertex);

  for (guint i = 0; i < region->n_vertices; i++) {
    AgsPoint a = outline[i], b = outline[i ? i - 1 : region->n_vertices - 1];

    if ((a.y <= y) != (b.y <= y)) {
      double x = a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y);
      double first_beyond = ceil ((x + 0.5 - region->box.x) * columns / region->box.width - 0.5);

      inside ^= G_MAXUINT32 << (int) CLAMP (first_beyond, 0, columns);
    }
  }
  return inside;
}

/* Takes the valid depths on a grid, within the outline and @limit times the box's ellipse. */
static int
sample_region (const AgsJob *job, const AgsRegion *region, double limit, AgsDepthSample *samples)
{
  const AgsDepthParams *params = job->params;
  const AgsPlane *depth = job->depth;
  double x_scale = (double) depth->width / job->analysis->frame_width;
  double y_scale = (double) depth->height / job->analysis->frame_height;
  int columns = MIN (region->box.width, GRID_SIDE), rows = MIN (region->box.height, GRID_SIDE);
  int count = 0;

  for (int j = 0; j < rows; j++) {
    double v = grid_place (j, rows), y = box_point (region->box, 0, v).y;
    guint32 inside = row_within_outline (job->analysis->findings, region, y, columns);
    const guint16 *row =
        ags_plane_row (depth, CLAMP ((int) ((y + 0.5) * y_scale), 0, depth->height - 1));

    for (int i = 0; i < columns; i++) {
      double u = grid_place (i, columns), x = box_point (region->box, u, 0).x;
      guint16 value = row[CLAMP ((int) ((x + 0.5) * x_scale), 0, depth->width - 1)];

      if ((inside >> i & 1) && u * u + v * v <= limit * limit && value && value != G_MAXUINT16)
        samples[count++] = (AgsDepthSample){ u, v, value * params->depth_scale };
    }
  }
  return count;
}

/* Off the axis, a ball's picture is stretched, and that of a flat thing facing ahead is not. */
static double
angle_across (int pixels, double focal_length, double slope, double roundness)
{
  return pixels / focal_length / (1 + roundness * (sqrt (1 + slope * slope) - 1));
}

static void
locate (const AgsJob *job, const AgsDepthParams *camera, AgsRegion *region)
{
  AgsDepthSample samples[GRID_SIDE * GRID_SIDE];
  int count = sample_region (job, region, INTERIOR, samples);

  /* A crescent or a ring may have nothing in the middle of its box. */
  if (count == 0 && region->n_vertices >= 3)
    count = sample_region (job, region, G_SQRT2, samples);
  if (count == 0)
    return;

  AgsRect box = region->box;
  AgsPoint centre = box_point (box, 0, 0);
  double x = (centre.x - camera->cx) / camera->fx, y = (centre.y - camera->cy) / camera->fy;
  double angle = MAX (box.width / camera->fx, box.height / camera->fy) / 2;
  AgsSurface surface = ags_fit_surface (samples, count, angle, camera->min_share);
  double rim = surface.z + surface.bulge;
  double roundness = MIN (surface.bulge * sqrt (1 + x * x + y * y) / (angle * rim), 1);

  region->position[0] = x * surface.z;
  region->position[1] = y * surface.z;
  region->position[2] = surface.z;

  AgsRect whole = { 0, 0, job->analysis->frame_width, job->analysis->frame_height };
  AgsSilhouette seen = camera->fit_edges && job->analysis->detections && !region->touches_edge
      ? ags_silhouette_fit (job->context, job->frame, whole, box, (AgsPoint){ x, y })
      : (AgsSilhouette){ 0 };
  /* A leaf in front can shorten one side of the box, so the longer one is the diameter. */
  double by_box = MAX (angle_across (box.width, camera->fx, x, roundness),
      angle_across (box.height, camera->fy, y, roundness));
  double by_edges = seen.width / sqrt (camera->fx * camera->fy);

  region->diameter = rim * (by_box + seen.clarity * (by_edges - by_box));
}

static void
locate_regions (const AgsJob *job)
{
  AgsDepthParams camera = *(const AgsDepthParams *) job->params;
  AgsFindings *findings = ags_findings_copy (job->analysis->findings);

  if (camera.fy == 0)
    camera.fy = camera.fx;
  if (camera.cx < 0)
    camera.cx = (job->analysis->frame_width - 1) / 2.0;
  if (camera.cy < 0)
    camera.cy = (job->analysis->frame_height - 1) / 2.0;
  for (guint i = 0; job->depth && camera.fx > 0 && i < findings->regions->len; i++)
    locate (job, &camera, &g_array_index (findings->regions, AgsRegion, i));
  ags_analysis_take_findings (job->analysis, findings);
}

const AgsStage ags_depth_stage = {
  .name = "seg-depth",
  .title = "Region positions",
  .description = "Gives each region's position and diameter in metres, from aligned depth video",
  .example = "seg-testsrc scene=apples truth=true num-buffers=30 ! seg-regions "
             "! seg-depth name=join fx=600 ! seg-export ! fdsink "
             "videotestsrc pattern=solid-color foreground-color=0x030303 num-buffers=30 "
             "! video/x-raw,format=GRAY16_LE ! join.depth",
  .needs = AGS_PART_FINDINGS,
  .takes_grey = TRUE,
  .reports = TRUE,
  .params = depth_params,
  .params_size = sizeof (AgsDepthParams),
  .run = locate_regions,
};
