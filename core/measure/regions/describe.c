/* Makes regions of blobs, side by side. */
#include "image/frame-kernels.h"
#include "measure/regions/measure.h"
#include "measure/regions/sums-kernels.h"

#include <agriseg/regions.h>

enum {
  REGIONS_PER_PIECE = 4,
  RUNS_WORTH_THREADS = 1000,
};

typedef struct {
  const AgsJob *job;
  const AgsScale *scale;
  AgsColourMatrix matrix;
  AgsRegion *regions;
  int *starts; /* of each region's runs */
  AgsRun *runs;
  AgsNeighbours *neighbours;
  AgsVertex *outlines;
} Description;

static void
measure_colour (const Description *description, AgsShape shape, AgsRegion *region)
{
  const AgsFrame *frame = description->job->frame;
  double mean[3];

  for (int c = 0; c < 3; c++)
    mean[c] = c > 0 && frame->model == AGS_FRAME_GREY
        ? mean[0]
        : (double) AGS_CALL (ags_sum_component, frame, c, shape) / region->area;
  for (int c = 0; c < 3; c++) {
    const float *weight = description->matrix.weight[c];
    double value = mean[0] * weight[0] + mean[1] * weight[1] + mean[2] * weight[2] + weight[3];

    region->colour[c] = CLAMP (value, 0, 255);
  }
}

static double
mean_probability (const AgsPlane *probability, AgsRect area, AgsShape shape, double n_pixels)
{
  double sum = 0;

  for (const AgsRun *run = shape.runs; run < shape.runs + shape.n_runs; run++) {
    int y = ags_nearest_sample (run->y, area.height, probability->height);
    int begin = ags_nearest_sample (run->begin, area.width, probability->width);
    int end = ags_nearest_sample (run->end - 1, area.width, probability->width) + 1;

    sum += (double) AGS_CALL (ags_sum_samples, ags_plane_row (probability, y), begin, end) *
        (run->end - run->begin) / (end - begin);
  }
  return sum / (255 * n_pixels);
}

static void
measure_regions (gpointer data, int begin, int end)
{
  const Description *description = data;
  const AgsRegionsParams *params = description->job->params;
  const AgsAnalysis *analysis = description->job->analysis;
  const AgsPlane *probability = analysis->planes[AGS_PLANE_PROBABILITY];

  for (int i = begin; i < end; i++) {
    AgsRegion *region = &description->regions[i];
    ptrdiff_t start = description->starts[i];
    AgsShape shape = { description->runs + start, description->starts[i + 1] - (int) start };

    region->n_vertices =
        ags_shape_measure (shape, description->scale, params->outline_tolerance, region,
            description->neighbours + start, description->outlines + start * AGS_VERTICES_PER_RUN);
    measure_colour (description, shape, region);
    if (probability)
      region->confidence = mean_probability (probability, analysis->area, shape, region->area);
  }
}

/* A counting sort. @starts has room for two more than there are regions, and is zeroed. */
static AgsRun *
sort_runs (AgsContext *context, const AgsComponents *blobs, const int *ids, int count, int *starts)
{
  const AgsRun *end = blobs->runs + blobs->n_runs;

  for (const AgsRun *run = blobs->runs; run < end; run++)
    starts[ids[run->blob] + 1] += ids[run->blob] != 0;
  for (int id = 1; id <= count; id++)
    starts[id + 1] += starts[id];

  AgsRun *runs = ags_new (context, AgsRun, starts[count + 1]);

  for (const AgsRun *run = blobs->runs; run < end; run++)
    if (ids[run->blob])
      runs[starts[ids[run->blob]]++] = *run;
  return runs;
}

static void
add_outline (AgsFindings *findings, AgsRegion *region, const AgsVertex *outline, AgsRect area)
{
  region->first_vertex = findings->vertices->len;
  g_array_set_size (findings->vertices, region->first_vertex + region->n_vertices);
  for (guint i = 0; i < region->n_vertices; i++)
    g_array_index (findings->vertices, AgsPoint, region->first_vertex + i) =
        (AgsPoint){ area.x + outline[i].x / 2.0, area.y + outline[i].y / 2.0 };
}

void
ags_describe_regions (const AgsJob *job, const AgsScale *scale, const AgsComponents *blobs,
    const int *ids, AgsFindings *findings)
{
  AgsContext *context = job->context;
  AgsRegion *regions = (AgsRegion *) findings->regions->data;
  int count = (int) findings->regions->len;
  ags_autofree int *starts = ags_new0 (context, int, count + 2);
  ags_autofree AgsRun *runs = sort_runs (context, blobs, ids, count, starts);
  gsize n_runs = starts[count];
  ags_autofree AgsNeighbours *neighbours = ags_new (context, AgsNeighbours, n_runs);
  ags_autofree AgsVertex *outlines = ags_new (context, AgsVertex, n_runs * AGS_VERTICES_PER_RUN);
  Description description = { job, scale, ags_frame_colour_matrix (job->frame), regions, starts,
    runs, neighbours, outlines };

  ags_parallel_for (context, count, n_runs < RUNS_WORTH_THREADS ? count + 1 : REGIONS_PER_PIECE,
      measure_regions, &description);
  for (int i = 0; i < count; i++)
    add_outline (findings, &regions[i], outlines + (gsize) starts[i] * AGS_VERTICES_PER_RUN,
        job->analysis->area);
}
