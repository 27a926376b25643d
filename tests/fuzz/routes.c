/* Reads the input as a GPX route, and looks up places along it. */
#include "fuzzer.h"
#include "place/route.h"

/* 2024-05-01T10:00:00Z, where the seed starts. */
#define START (G_GINT64_CONSTANT (1714557600) * G_USEC_PER_SEC)

static void
follow (const char *path, size_t size)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) route = route_load (path, &error);

  g_assert (!route != !error);
  for (gint64 second = -1; route && second < 70; second++) {
    AgsLocation place = route_locate (route, START + second * G_USEC_PER_SEC);

    g_assert (!(fabs (place.latitude) > 90.001) && !(fabs (place.longitude) > 180.001));
    g_assert (!isnan (place.latitude) == !isnan (place.longitude));
  }
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  return fuzz_as_file (data, size, follow);
}
