#include "learn/metrics/metrics.h"

static AgsDetection
found (double x0, double y0, double x1, double y1, double confidence)
{
  return (AgsDetection){ { x0, y0, x1, y1 }, { (x0 + x1) / 2, (y0 + y1) / 2 }, confidence };
}

static void
assert_counts (AgsCounts counts, int hits, int extras, int misses)
{
  g_assert_cmpint (counts.hits, ==, hits);
  g_assert_cmpint (counts.extras, ==, extras);
  g_assert_cmpint (counts.misses, ==, misses);
}

static void
test_overlap (void)
{
  const AgsBox boxes[] = { { 0, 0, 10, 10, 1 }, { 2, 0, 12, 10, 1 }, { 50, 0, 60, 10, 1 },
    { 70, 0, 80, 10, 1 } };
  AgsDetection detections[] = { found (2, 0, 12, 10, 0.3), found (2, 0, 12, 9, 0.9),
    found (2, 0, 12, 10, 0.2), found (50, 0, 55, 10, 0.5), found (70, 0, 74.9, 10, 0.5) };
  const int matches[] = { 0, 1, AGS_UNMATCHED, 2, AGS_UNMATCHED };

  assert_counts (ags_match_detections (AGS_MATCH_OVERLAP, detections, 5, boxes, 4), 3, 2, 1);
  for (int i = 0; i < 5; i++)
    g_assert_cmpint (detections[i].match, ==, matches[i]);
}

static void
test_centroid (void)
{
  const AgsBox boxes[] = { { 0, 0, 9, 9, 1 }, { 8, 0, 17, 9, 1 }, { 50, 0, 59, 9, 1 } };
  AgsDetection detections[] = { found (9, 4, 11, 6, 0.9), found (10, 4, 12, 6, 0.8),
    found (61, 4, 62, 6, 0.7) };

  assert_counts (ags_match_detections (AGS_MATCH_CENTROID, detections, 3, boxes, 3), 2, 1, 1);
  g_assert_cmpint (detections[0].match, ==, 1);
  g_assert_cmpint (detections[1].match, ==, 0);
}

static void
test_crowd (void)
{
  const AgsBox boxes[] = { { 0, 0, 100, 100, AGS_UNLABELLED }, { 0, 0, 10, 10, 1 } };
  AgsDetection detections[] = { found (0, 0, 10, 10, 1), found (20, 20, 30, 30, 1),
    found (40, 20, 50, 30, 1), found (99, 20, 109, 30, 1) };

  for (AgsMatchRule rule = AGS_MATCH_OVERLAP; rule <= AGS_MATCH_CENTROID; rule++) {
    assert_counts (ags_match_detections (rule, detections, 4, boxes, 2), 1, 1, 0);
    assert_counts (ags_match_detections (rule, NULL, 0, boxes, 1), 0, 0, 0);
  }
}

/* Ranked: right, wrong, right, right. Precision is 1 to a recall of 1/4, then 3/4 to 3/4. */
static void
test_average_precision (void)
{
  const AgsDetection detections[] = { { .confidence = 0.6, .match = 2 },
    { .confidence = 0.9, .match = 0 }, { .confidence = 0.8, .match = AGS_UNMATCHED },
    { .confidence = 0.95, .match = AGS_IGNORED }, { .confidence = 0.7, .match = 1 } };

  g_assert_cmpfloat_with_epsilon (
      ags_average_precision (detections, 5, 4), (26 + 50 * 0.75) / 101, 1e-12);
  g_assert_cmpfloat (ags_average_precision (NULL, 0, 4), ==, 0);
  g_assert_true (isnan (ags_average_precision (NULL, 0, 0)));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/metrics/overlap", test_overlap);
  g_test_add_func ("/metrics/centroid", test_centroid);
  g_test_add_func ("/metrics/crowd", test_crowd);
  g_test_add_func ("/metrics/average-precision", test_average_precision);
  return g_test_run ();
}
